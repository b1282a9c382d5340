import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { register, toTimestamp } from "../dist/server/reprise.js";
import { Device, loseReply } from "./device.mjs";
import { HOUR, World } from "./world.mjs";

const MINE = { start: { activity: "copper-vein" } };
const CHOP = { start: { activity: "pine-stand" } };

let world;
before(async () => (world = await World.start()));
after(() => world.stop());

async function miner(name) {
  const visitor = await world.signUp(name);
  const device = await Device.open(world, visitor);
  device.send(MINE);
  return [device, visitor];
}

/** The device and the register agree, and the register never rejected a save. */
async function assertInStep(device, name) {
  await device.sync.save();
  assert.equal(device.game.stateHash(), (await world.stored(name)).stateHash);
  assert.deepEqual([...new Set(await world.verdicts(name))], ["ACCEPTED"]);
  assert.deepEqual(device.heard("corrected"), []);
}

/** Activates the active pack again, with this value for copper ore. */
async function patchOre(value) {
  const { files } = await world.reprise.call(register.GetContent, { game: "idle" });
  const file = files.find(({ name }) => name === "items.json");
  const items = JSON.parse(file.data);
  items.find(({ id }) => id === "copper-ore").value = value;
  file.data = Buffer.from(JSON.stringify(items));
  const { contentHash } = await world.reprise.call(register.PutContent, { game: "idle", files });
  const now = toTimestamp(world.now);
  await world.reprise.call(register.ActivateContent, { game: "idle", contentHash, now });
  return contentHash;
}

test("play is saved every ten seconds", async () => {
  const [device] = await miner("steady");
  await device.play(35);
  assert.deepEqual(await world.verdicts("steady"), ["ACCEPTED", "ACCEPTED", "ACCEPTED"]);
  assert.equal((await world.stored("steady")).tick, "300");
  assert.equal(device.game.tick, 350);
});

test("a second device takes the game, and the first stops for good", async () => {
  const [laptop, visitor] = await miner("twice");
  await laptop.play(10);
  const phone = await Device.open(world, visitor);
  assert.equal(phone.game.state().action.activity, "copper-vein");
  phone.send(CHOP);
  await laptop.play(30);
  assert.deepEqual(
    laptop.heard("stopped").map(({ why }) => why),
    ["superseded"],
  );
  assert.equal(laptop.sync.send(MINE).ok, false);
  await assertInStep(phone, "twice");
  assert.equal((await world.stored("twice")).state.action.activity, "pine-stand");
});

test("a device that wakes does not take the game back", async () => {
  const [laptop, visitor] = await miner("waker");
  world.now += HOUR;
  let phone;
  // The worst moment: after the laptop's last commit, and before its catch-up.
  laptop.onReply.commit = async () => (phone = await Device.open(world, visitor));
  await laptop.sync.update();
  assert.equal(laptop.heard("stopped")[0].why, "superseded");
  assert.equal((await world.stored("waker")).writer, phone.id);
});

test("a lost reply neither doubles nor drops a command", async () => {
  const [device] = await miner("patient");
  await device.play(20);
  device.send({ sell: { item: "copper-ore", qty: 1 } });
  device.onReply.commit = loseReply;
  await device.play(10);
  assert.equal(device.heard("offline").length, 1);
  assert.equal((await world.stored("patient")).state.stats.sold, "1");

  device.send({ sell: { item: "copper-ore", qty: 2 } });
  await device.play(3);
  await assertInStep(device, "patient");
  assert.equal((await world.stored("patient")).state.stats.sold, "3");
  assert.equal(device.game.tick, 330);
});

test("a lost reply to a catch-up does not lose the recap", async () => {
  const [first, visitor] = await miner("returner");
  await first.sync.save();
  world.now += HOUR;
  const device = await Device.open(world, visitor, { "catch-up": loseReply });
  await device.play(4);
  assert.equal(device.heard("returned")[0].recaps[0].ticks, "36000");
  assert.equal(device.game.tick, 36_040);
});

for (const [name, steadyClockStops] of [
  ["sleeper", false],
  ["hibernator", true],
]) {
  test(`a night asleep pays one cap, ${steadyClockStops ? "though the steady clock stops" : "to the last command given"}`, async () => {
    const [device] = await miner(name);
    await device.play(12);
    device.send(CHOP);
    world.now += 9 * HOUR;
    if (steadyClockStops) device.slept += 9 * HOUR;
    assert.equal(device.sync.send({ stop: {} }).ok, false, "an order must not predate the night");
    await device.sync.update();

    // The cap is 4 hours from the last save, and 2 s of them had been played awake.
    const { recaps, lostMs } = device.heard("returned").at(-1);
    assert.equal(recaps[0].ticks, String(4 * 36_000 - 20));
    assert.equal(lostMs, 5 * HOUR + 2000);
    assert.deepEqual(
      recaps[0].work.map(({ activity }) => activity),
      ["pine-stand"],
    );
    await device.play(10);
    await assertInStep(device, name);
  });
}

test("a page that runs ahead of the clock gains nothing, and plays on", async () => {
  const [device] = await miner("hasty");
  device.slept -= 60_000;
  await device.sync.update();
  // The service tolerates 5 s.
  assert.equal(device.game.tick, 50);
  await device.play(10);
  assert.deepEqual(await world.verdicts("hasty"), ["AHEAD_OF_CLOCK", "ACCEPTED"]);
});

test("a settlement lands mid-play, and undoes only the order that it makes impossible", async () => {
  const fighters = {
    ann: await Device.fighter(world, "ann"),
    ben: await Device.fighter(world, "ben"),
  };
  const challenge = { requestId: "1", opponent: "ben", prize: "copper-sword" };
  const bout = await fighters.ann.visitor.call("call-out", challenge);
  assert.deepEqual(await fighters.ann.visitor.call("call-out", challenge), bout);
  const [winner, loser] = bout.callerWon ? ["ann", "ben"] : ["ben", "ann"];

  const device = fighters[loser];
  device.onReply.commit = () => {
    world.now += 500;
    device.send({ unequip: { slot: "SLOT_WEAPON" } });
    device.send(MINE);
  };
  await device.play(10);
  assert.equal(device.heard("landed").at(-1).command.settleBout.won, false);
  assert.equal(device.heard("dropped").length, 1);
  await assertInStep(device, loser);
  const { worn, bank, action } = device.game.state();
  assert.deepEqual(
    [worn.weapon, bank["copper-sword"], action.activity],
    ["", undefined, "copper-vein"],
  );

  await assertInStep(fighters[winner], winner);
  assert.equal(fighters[winner].game.state().bank["copper-sword"], "1");
});

test("a patch arrives mid-play, even if its files fail to at first", async () => {
  const [device] = await miner("patched");
  await device.play(15);
  const hash = await patchOre(5);
  device.onReply.content = loseReply;
  await device.play(10);
  assert.equal(device.heard("patched").length, 1);
  assert.equal(device.game.envelope().contentHash, hash);

  const coins = Number(device.game.state().coins);
  device.send({ sell: { item: "copper-ore", qty: 1 } });
  assert.equal(Number(device.game.state().coins), coins + 5);
  await assertInStep(device, "patched");
});

test("a device that sleeps past a patch's grace catches up under the new pack", async () => {
  const [device] = await miner("outdated");
  await device.play(10);
  const hash = await patchOre(6);
  device.send(CHOP);
  world.now += 48 * HOUR;
  await device.sync.update();
  assert.equal(device.game.envelope().contentHash, hash);
  assert.equal(device.heard("returned").at(-1).lostMs, 44 * HOUR);
  assert.equal(device.heard("dropped").length, 1);
  await device.play(10);
  await assertInStep(device, "outdated");
});

test("a restore by support is followed", async () => {
  const [device] = await miner("restored");
  await device.play(20);
  const restore = { player: "restored", counter: 1, actor: "support", reason: "a test" };
  await world.reprise.call(register.RestorePlayer, { ...restore, now: toTimestamp(world.now) });
  await device.play(20);
  assert.equal(device.heard("corrected").length, 1);
  assert.deepEqual(device.game.state().bank, { "copper-sword": "1" });
  assert.equal(device.game.stateHash(), (await world.stored("restored")).stateHash);
});
