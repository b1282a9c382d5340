// The page's saving, when things go wrong. The tests are one player's story, in order.
import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { repriseJson } from "../../../web/viewer/test/browser.mjs";
import { Device } from "./device.mjs";
import { DESKTOP, eventually, grant, hill, Visit } from "./visit.mjs";
import { PASSWORD } from "./world.mjs";

const made = hill();
let world, cable, visit, page;

const activity = async () => (await world.stored("Ada")).state.action?.activity;
const lastVerdictIs = (verdict) =>
  eventually(async () => assert.equal((await world.verdicts("Ada")).at(-1), verdict));

/** A cheat's way in: keep hold of the module's memory. */
function keepMemory() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (module) => {
    const instance = await instantiate(module);
    window.gameMemory = instance.exports.memory;
    return instance;
  };
}

async function orderOffline(skill, name, cut) {
  await visit.go(skill);
  await visit.saved();
  await cut();
  await visit.press(`Start ${name}`);
  await page.getByText("Offline, 1 kept here").waitFor();
}

async function comeBack() {
  await page.goto("about:blank");
  cable.mend();
  await page.goto(cable.origin);
  await visit.saved();
}

test("a run played in the page is accepted", async () => {
  ({ world } = made);
  cable = await world.cable();
  const { cookie } = await world.signUp("Ada");
  await grant(world, "Ada", { coins: 123_456_789 });
  const prepare = (context) => context.addInitScript(keepMemory);
  visit = await Visit.begin(made, DESKTOP, { name: "Ada", cookie, origin: cable.origin, prepare });
  ({ page } = visit);
  for (const button of [/^Tharok/, "Swear to Tharok", "Begin", "Start Copper vein"])
    await visit.press(button);
  await visit.pass(15_000);
  await visit.stored(({ bank }) => assert.ok(Number(bank["copper-ore"]) > 0));
  await visit.press("Stop");
  await visit.stored(({ action }) => assert.equal(action, undefined));
  assert.deepEqual(new Set(await world.verdicts("Ada")), new Set(["ACCEPTED"]));
});

test("a tampered run is rejected, its recording is uploaded, and the page recovers", async () => {
  await visit.saved();
  const { coins } = (await world.stored("Ada")).state;
  await page.evaluate((coins) => {
    const words = new BigInt64Array(window.gameMemory.buffer);
    for (let at; (at = words.indexOf(BigInt(coins))) >= 0;) words[at] = 987_654_321n;
  }, coins);
  await visit.pass(10_000);
  await visit.notice("out of step");
  await lastVerdictIs("MISMATCH");
  assert.match(await page.locator("#purse").innerText(), /^123,456,/);
  await visit.pass(10_000);
  await lastVerdictIs("ACCEPTED");

  const [name] = await readdir(join(world.folder, "desyncs"));
  const sides = ["server", "client"].map((side) =>
    join(world.folder, "desyncs", name, `${side}.replay`),
  );
  const { cause, divergence } = await eventually(() => repriseJson("diff", ...sides));
  assert.equal(cause, "CAUSE_STATE");
  assert.deepEqual(
    divergence.fields.map(({ path }) => path),
    ["coins"],
  );
});

test("an order outlives leaving the page during an outage", async () => {
  await orderOffline("Woodcutting", "Pine stand", () => cable.cut());
  assert.equal(await activity(), undefined);
  await comeBack();
  assert.equal(await activity(), "pine-stand");
});

test("an order whose reply is lost as the tab closes is applied once", async () => {
  const applied = async () => JSON.parse((await world.stored("Ada")).save.json).commandsApplied;
  const before = Number(await applied());
  const loseReply = async (route) => {
    await route.fetch();
    await route.abort();
  };
  await orderOffline("Mining", "Copper vein", () => page.route("**/api/CommitSave", loseReply));
  await page.goto("about:blank");
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await comeBack();
  assert.equal(Number(await applied()), before + 1);
  assert.equal(await page.locator("#undone").count(), 0);
});

test("an order that another device has overtaken is handed back, in words", async () => {
  await orderOffline("Woodcutting", "Pine stand", () => cable.cut());
  const phone = world.visitor();
  await phone.call("sign-in", { name: "Ada", password: PASSWORD });
  await Device.open(world, phone);
  await comeBack();
  assert.match(await page.locator("#undone").innerText(), /undone.*Start Pine stand.*taken over/is);
  await visit.press("Dismiss");
});

test("signing out after a failed save warns, and the order is sent at the next sign-in", async () => {
  await orderOffline("Woodcutting", "Pine stand", () => cable.cut());
  await visit.go("Settings");
  await visit.press("Sign out");
  await page.getByText("One order has not reached the server").waitFor();
  await page.route("**/api/CommitSave", (route) => route.abort());
  cable.mend();
  await visit.press("Sign out anyway");
  await visit.type("Name", "Ada");
  await page.unrouteAll();
  assert.equal(await activity(), "copper-vein");
  await visit.type("Password", PASSWORD);
  await visit.press("Sign in");
  await visit.saved();
  assert.equal(await activity(), "pine-stand");
});

test("the page has thrown nothing", () => visit.close());
