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

let world, browser, page, cable;
const faults = [];

const click = (name, on = page) => on.getByRole("button", { name }).first().click();

const stateIs = (state) => page.locator(`#status[data-state=${state}]`).waitFor();
const activity = async () => (await world.stored(MARKUP)).state.action?.activity;

/** Waits for the page to have dealt with the reply to the call that `act` leads to. */
async function answered(call, act) {
  const replied = page.waitForResponse(`**/api/${call}`);
  await act();
  await (await replied).finished();
  // A quiet save leaves the status as it was, so there is nothing to see.
  await setTimeout(200);
  await stateIs("saved");
}

/** Moves both clocks. */
async function pass(millis, call) {
  await answered(call, () => {
    world.now += millis;
    return page.clock.fastForward(millis);
  });
  world.now += 100;
  await page.clock.runFor(100);
}

async function orderOffline(skill, name, cut) {
  await pass(10_000, "CommitSave");
  cut();
  await click(/^Work$/);
  await click(skill);
  await click(name);
  await page.getByText("Offline, 1 kept here").waitFor();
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
  page.on("console", (message) => {
    // The browser itself tells of each request that a cut cable fails.
    if (message.type() === "error" && !message.text().includes("net::ERR"))
      faults.push(message.text());
  });

  cable = await world.cable();
  await page.goto(cable.origin);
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
  await answered("CommitSave", () => click("Copper vein"));
  assert.equal(await activity(), "copper-vein");
  await pass(30_000, "CommitSave");
  assert.deepEqual(await world.verdicts(MARKUP), ["ACCEPTED", "ACCEPTED"]);
  assert.ok(Number((await world.stored(MARKUP)).state.bank["copper-ore"]) > 0);
});

test("a tampered run is rejected, its recording is uploaded, and the page recovers", async () => {
  await world.reprise.call(register.SendServerCommand, {
    player: MARKUP,
    command: { json: '{"grant": {"coins": 123456789}}' },
    actor: "test",
    reason: "a purse that is easy to find",
  });
  await pass(10_000, "CommitSave");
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
  await pass(10_000, "CommitSave");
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
  await pass(9 * HOUR, "CatchUp");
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
  await second.goto(cable.origin);
  await second.locator("#status[data-state=saved]").waitFor();
  world.now += 10_000;
  await page.clock.fastForward(10_000);
  await page.getByText("Playing elsewhere").waitFor();

  await click("Play here");
  await stateIs("saved");
  world.now += 10_000;
  await page.clock.fastForward(10_000);
  await second.getByText("Playing elsewhere").waitFor();
  await second.close();
});

test("an order outlives leaving the page during an outage", async () => {
  await orderOffline("Woodcutting", "Pine stand", () => cable.cut());
  await page.goto("about:blank");
  assert.notEqual(await activity(), "pine-stand");
  cable.mend();
  await page.goto(cable.origin);
  await stateIs("saved");
  assert.equal(await activity(), "pine-stand");
});

test("an order that is in flight when the tab closes is applied once", async () => {
  const applied = async () => JSON.parse((await world.stored(MARKUP)).save.json).commandsApplied;
  const before = Number(await applied());
  await orderOffline("Mining", "Copper vein", () => cable.cutAtReply());
  await page.goto("about:blank");
  cable.mend();
  await page.goto(cable.origin);
  await stateIs("saved");
  assert.equal(Number(await applied()), before + 1);
  assert.equal(await page.locator("#undone").innerText(), "");
});

test("an order that another device has overtaken is handed back", async () => {
  await orderOffline("Woodcutting", "Pine stand", () => cable.cut());
  const phone = world.visitor();
  await phone.call("sign-in", { name: MARKUP, password: PASSWORD });
  await Device.open(world, phone);
  await page.goto("about:blank");
  cable.mend();
  await page.goto(cable.origin);
  await stateIs("saved");
  assert.match(await page.locator("#undone").innerText(), /undone.*taken over.*pine-stand/s);
  await click("Dismiss");
});

test("signing out after a failed save warns, and the order is sent at the next sign-in", async () => {
  await orderOffline("Woodcutting", "Pine stand", () => cable.cut());
  await click("Sign out");
  await page.getByText("One order has not reached the server").waitFor();
  await page.route("**/api/CommitSave", (route) => route.abort());
  cable.mend();
  await click("Sign out anyway");
  await page.getByLabel("Name").fill(MARKUP);
  await page.unroute("**/api/CommitSave");
  assert.equal(await activity(), "copper-vein");
  await page.getByLabel("Password").fill(PASSWORD);
  await click("Sign in");
  await stateIs("saved");
  assert.equal(await activity(), "pine-stand");
});
