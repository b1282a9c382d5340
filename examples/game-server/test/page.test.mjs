// The page in Chromium. Its clock and the server's move only when a test moves them.
import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { launch, repriseJson } from "../../../web/viewer/test/browser.mjs";
import { register, ring, services } from "../dist/server/reprise.js";
import { Device } from "./device.mjs";
import { HOUR, PASSWORD, World } from "./world.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";

let world, browser, page;
const faults = [];

const click = (name, on = page) => on.getByRole("button", { name }).first().click();

/** Moves both clocks, and waits for the page to have dealt with the reply to that call. */
async function pass(millis, call) {
  await page.evaluate(() => delete document.getElementById("status").dataset.state);
  const replied = page.waitForResponse(`**/api/${call}`);
  world.now += millis;
  await page.clock.fastForward(millis);
  await (await replied).finished();
  await page.locator("#status[data-state=saved]").waitFor();
  await page.clock.runFor(100);
  world.now += 100;
}

before(async () => {
  [world, browser] = await Promise.all([World.start(), launch()]);
  const context = await browser.newContext();
  context.setDefaultTimeout(10_000);
  await context.clock.install({ time: 0 });
  await context.clock.pauseAt(HOUR);
  // A cheat's way in: keep hold of the module's memory.
  await context.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (module) => {
      const instance = await instantiate(module);
      window.gameMemory = instance.exports.memory;
      return instance;
    };
  });
  page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));

  await page.goto(world.origin);
  await page.getByLabel("Name").fill(MARKUP);
  await page.getByLabel("Password").fill(PASSWORD);
  await click("Create an account");
  await page.locator("#status[data-state=saved]").waitFor();
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
  await browser.close();
  await world.stop();
});

test("a run played in the page is accepted", async () => {
  await click("Copper vein");
  await pass(30_000, "commit");
  assert.deepEqual(await world.verdicts(MARKUP), ["ACCEPTED"]);
  assert.ok(Number((await world.stored(MARKUP)).state.bank["copper-ore"]) > 0);
});

test("a tampered run is rejected, its recording is uploaded, and the page recovers", async () => {
  await world.reprise.call(register.SendServerCommand, {
    player: MARKUP,
    command: { json: '{"grant": {"coins": 123456789}}' },
    actor: "test",
    reason: "a purse that is easy to find",
  });
  await pass(10_000, "commit");
  const { coins } = (await world.stored(MARKUP)).state;
  await page.evaluate((coins) => {
    const words = new BigInt64Array(window.gameMemory.buffer);
    for (let at; (at = words.indexOf(BigInt(coins))) >= 0;) words[at] = 987_654_321n;
  }, coins);
  await page.clock.runFor(100);
  world.now += 100;
  assert.match(await page.locator("#scene").innerText(), /987,654/);

  await pass(10_000, "recording");
  assert.equal((await world.verdicts(MARKUP)).at(-1), "MISMATCH");
  assert.doesNotMatch(await page.locator("#scene").innerText(), /987,654/);
  await pass(10_000, "commit");
  assert.equal((await world.verdicts(MARKUP)).at(-1), "ACCEPTED");

  const [name] = await readdir(join(world.folder, "desyncs"));
  const sides = ["server", "client"].map((side) =>
    join(world.folder, "desyncs", name, `${side}.replay`),
  );
  const { cause, divergence } = repriseJson("diff", ...sides);
  assert.equal(cause, "CAUSE_STATE");
  assert.deepEqual(
    divergence.fields.map(({ path }) => path),
    ["coins"],
  );
});

test("the recap is shown after a night asleep", async () => {
  await pass(9 * HOUR, "catch-up");
  assert.match(
    await page.getByRole("dialog").innerText(),
    /away for 9 h\..*at most 4 h.*Copper ore/s,
  );
  await click("Carry on");
});

test("a bout is drawn with the service's blows, and names that are markup stay text", async () => {
  const rival = "<b>Bold</b> & <i>co";
  await Device.fighter(world, rival);
  await click(/^Bank$/);
  await click("Wear", page.locator("#panel .row", { hasText: "Copper sword" }));
  await click(/^Ring$/);
  await click("Step in");
  await click(rival);
  await click("Fight for it");
  await click("Skip to the end");

  const drawn = await page.locator(".ring-blows li").evaluateAll((items) =>
    items.reverse().map(({ dataset: { tick, side, damage } }) => ({
      tick: Number(tick),
      side: `SIDE_${side.toUpperCase()}`,
      damage: Number(damage),
    })),
  );
  const { bout } = await world.reprise.call(ring.GetBout, { number: 1 });
  const { seed, caller, called } = bout.fight;
  const { blows } = await world.reprise.call(services["reprise.v1.Simulator"].ResolveBout, {
    seed,
    caller,
    called,
  });
  assert.ok(blows.length > 0);
  assert.deepEqual(drawn, blows);

  assert.equal(await page.locator("dialog h2").innerText(), `${MARKUP} calls out ${rival}`);
  await click("Close");
  await page.locator("#notices").getByText(rival).waitFor();
  assert.equal(await page.locator("#who").innerText(), MARKUP);
  assert.equal(await page.locator("img[onerror]").count(), 0);
});

test("a second tab pauses the first, until the player asks to play there", async () => {
  const second = await page.context().newPage();
  await second.goto(world.origin);
  await second.locator("#status[data-state=saved]").waitFor();
  const { writer } = await world.stored(MARKUP);
  world.now += 10_000;
  await page.clock.fastForward(10_000);
  await page.getByText("Playing elsewhere").waitFor();
  assert.equal((await world.stored(MARKUP)).writer, writer);

  await click("Play here");
  await page.locator("#status[data-state=saved]").waitFor();
  assert.notEqual((await world.stored(MARKUP)).writer, writer);
  await second.close();
});

test(
  "an order given just before the page is left is saved",
  { timeout: 20_000 },
  async ({ signal }) => {
    await click("Woodcutting");
    await click("Pine stand");
    await page.goto("about:blank");
    while ((await world.stored(MARKUP)).state.action.activity !== "pine-stand")
      await setTimeout(20, undefined, { signal });
  },
);
