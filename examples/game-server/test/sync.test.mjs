import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { register, toTimestamp } from "../dist/server/reprise.js";
import { Device } from "./device.mjs";
import { HOUR, PASSWORD, World } from "./world.mjs";

const MINE = { start: { activity: "copper-vein" } };
const CHOP = { start: { activity: "pine-stand" } };

let world;
before(async () => (world = await World.start()));
after(() => world.stop());

async function miner(name) {
  const visitor = await world.signUp(name);
  const device = await Device.open(world, visitor);
  device.send(MINE);
  await device.sync.settled();
  return [device, visitor];
}

/** The device and the register agree, and the register never rejected a save. */
async function assertInStep(device, name) {
  device.cable.mend();
  assert.equal(await device.sync.save(), true);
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

test("an order is saved at once, and quiet play every ten seconds", async () => {
  const [device] = await miner("steady");
  assert.equal((await world.stored("steady")).state.action.activity, "copper-vein");
  await device.play(35);
  assert.equal((await world.verdicts("steady")).length, 4);
  assert.equal((await world.stored("steady")).tick, "300");
  assert.equal(device.game.tick, 350);

  device.send(CHOP);
  assert.deepEqual(device.sync.status, {
    state: "saving",
    playable: true,
    unsent: 1,
    unstored: 1,
    mirror: false,
  });
  await device.sync.settled();
  assert.deepEqual(device.sync.status, {
    state: "saved",
    playable: true,
    unsent: 0,
    unstored: 0,
    mirror: false,
  });
});

test("an accepted state travels neither way", async () => {
  const [device] = await miner("frugal");
  let seen;
  device.onReply.CommitSave = (request, reply) => (seen = { request, reply });
  await device.play(10);
  const { claim } = register.CommitSave.requestDeserialize(Buffer.from(seen.request));
  const { head } = register.CommitSave.responseDeserialize(Buffer.from(seen.reply));
  // Two hashes of 16 digits, a tick and a version.
  assert.ok(claim.data.length < 50);
  assert.equal(head.stateOmitted, true);
  await assertInStep(device, "frugal");
});

test("a second device takes the game, and the first stops for good", async () => {
  const [laptop, visitor] = await miner("twice");
  await laptop.play(10);
  const phone = await Device.open(world, visitor);
  assert.equal(phone.game.state().action.activity, "copper-vein");
  phone.send(CHOP);
  laptop.send({ stop: {} });
  await laptop.play(30);
  assert.deepEqual(
    laptop.handedBack.map(({ command, reason }) => [command, reason]),
    [["stop{}", "another device has taken over"]],
  );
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
  await laptop.play(1);
  world.now += HOUR;
  // The worst moment: after the laptop's last commit, and before its catch-up.
  let writer;
  laptop.onReply.CommitSave = async () => {
    await Device.open(world, visitor);
    ({ writer } = await world.stored("waker"));
  };
  await laptop.update();
  assert.equal(laptop.heard("stopped")[0].why, "superseded");
  assert.equal((await world.stored("waker")).writer, writer);
});

test("a socket cut as the reply sets out neither doubles nor drops a command", async () => {
  const [device] = await miner("patient");
  await device.play(20);
  device.cable.cutAtReply();
  device.send({ sell: { item: "copper-ore", qty: 1 } });
  await device.play(10);
  assert.equal((await world.stored("patient")).state.stats.sold, "1");

  device.send({ sell: { item: "copper-ore", qty: 2 } });
  await device.play(3);
  assert.deepEqual(device.sync.status, {
    state: "offline",
    playable: true,
    unsent: 2,
    unstored: 0,
    mirror: false,
  });
  await device.reload();
  await assertInStep(device, "patient");
  assert.equal((await world.stored("patient")).state.stats.sold, "3");
  assert.equal(device.game.tick, 330);
});

test("a lost reply to a catch-up does not lose the recap", async () => {
  const [device] = await miner("returner");
  world.now += HOUR;
  device.cable.cutAtReply();
  await device.reload();
  assert.equal(device.heard("caught-up").at(-1).recaps[0].ticks, "36000");
  await device.play(4);
  await assertInStep(device, "returner");
  assert.equal(device.game.tick, 36_040);
});

test("a flight of ten hours is kept whole", async () => {
  const [device] = await miner("flier");
  device.cable.cut();
  await device.play(5 * 3600, 100);
  device.send(CHOP);
  await device.play(5 * 3600, 100);
  await assertInStep(device, "flier");
  const { tick, state } = await world.stored("flier");
  assert.deepEqual([tick, state.action.activity], ["360000", "pine-stand"]);
});

test("closing keeps what is unsent, and otherwise leaves nothing on the device", async () => {
  const [device] = await miner("leaver");
  device.cable.cut();
  device.send(CHOP);
  assert.equal(await device.sync.close(), false);
  device.cable.mend();
  await device.call("sign-out", {});
  await device.sync.save();
  assert.equal(device.heard("stopped")[0].why, "signed-out");

  await device.call("sign-in", { name: "leaver", password: PASSWORD });
  await device.reload();
  assert.equal((await world.stored("leaver")).state.action.activity, "pine-stand");
  assert.equal(await device.sync.close(), true);
  assert.deepEqual(await device.storage.take("anyone"), {});
});

for (const [name, steadyClockStops] of [
  ["sleeper", false],
  ["hibernator", true],
]) {
  test(`a night asleep pays one cap, ${steadyClockStops ? "though the steady clock stops" : "to the last command given"}`, async () => {
    const [device] = await miner(name);
    await device.play(12);
    device.send(CHOP);
    await device.sync.settled();
    world.now += 9 * HOUR;
    if (steadyClockStops) device.slept += 9 * HOUR;
    assert.equal(device.sync.send({ stop: {} }).ok, false, "an order must not predate the night");
    await device.update();

    const { recaps, lostToCapMs } = device.heard("caught-up").at(-1);
    assert.equal(recaps[0].ticks, String(4 * 36_000));
    assert.equal(lostToCapMs, 5 * HOUR);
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
  device.send(CHOP);
  await device.sync.settled();
  // The service tolerates 5 s.
  assert.equal(device.game.tick, 50);
  assert.equal(device.game.state().action.activity, "pine-stand");
  await device.play(10);
  assert.deepEqual(await world.verdicts("hasty"), ["ACCEPTED", "AHEAD_OF_CLOCK", "ACCEPTED"]);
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
  device.onReply.CommitSave = () => {
    world.now += 500;
    device.send({ unequip: { slot: "SLOT_WEAPON" } });
    device.send(MINE);
  };
  await device.play(10);
  assert.equal(device.heard("landed").at(-1).command.settleBout.won, false);
  assert.equal(device.handedBack.length, 1);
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
  device.onReply.GetContent = () => Promise.reject(new Error("lost"));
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
  device.cable.cut();
  device.send(CHOP);
  await device.sync.settled();
  const hash = await patchOre(6);
  world.now += 48 * HOUR;
  device.cable.mend();
  await device.update();
  assert.equal(device.game.envelope().contentHash, hash);
  assert.equal(device.heard("caught-up").at(-1).lostToCapMs, 44 * HOUR);
  assert.equal(device.game.state().action.activity, "pine-stand");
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
