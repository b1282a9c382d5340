import assert from "node:assert/strict";
import { test } from "node:test";
import { Library, RepriseError } from "@reprise/client";

const library = await Library.load();
const MINE = { start: { activity: "copper-vein" } };

// The example of docs/ring.md.
const BOUT = {
  seed: 42,
  setup: {
    caller: { attack: 15, strength: 9, defence: 8, swingTicks: 30, maxHp: 10 },
    called: { attack: 13, strength: 11, defence: 7, swingTicks: 36, maxHp: 11 },
  },
};

function fails(code, message, call) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof RepriseError, error);
    assert.equal(error.code, code);
    assert.match(error.message, message);
    return true;
  });
}

function miner(ticks, from = library) {
  const play = from.start("idle", { seed: 7 });
  play.record("ticks");
  play.send(MINE);
  play.advance(ticks);
  return play;
}

test("a bout goes as the manual says", () => {
  const play = library.start("ring", BOUT);
  play.game.listen("all");
  play.advance(6000);
  const blows = play.game.takeEvents().events.map(({ event }) => event.blow);
  assert.deepEqual(blows.slice(0, 2), [
    { tick: 30, side: "SIDE_CALLER", damage: 0 },
    { tick: 36, side: "SIDE_CALLED", damage: 0 },
  ]);
  const { caller, called, ended } = play.game.state();
  assert.deepEqual([caller.hp, called.hp, ended, play.game.finished], [0, 5, 216, true]);
  assert.deepEqual(play.game.scores()[0], { name: "caller-won", value: "0" });
  assert.deepEqual(play.game.takeEvents().events, []);
  assert.match(play.game.picture(), /called/);
});

test("a refusal is a value and changes nothing, and a malformed command throws", () => {
  const play = library.start("idle", { seed: 1 });
  const before = play.game.stateHash();
  const outcome = play.send({ sell: { item: "copper-ore", qty: 1 } });
  assert.equal(outcome.ok, false);
  assert.match(outcome.reason, /copper.ore/i);
  fails("invalid", /dance/, () => play.send({ dance: {} }));
  assert.deepEqual([play.game.stateHash(), play.logCount], [before, 0]);
  assert.deepEqual(play.send(MINE), { ok: true });
});

test("a command may be protobuf bytes", () => {
  const [typed, wired] = [miner(0), library.start("idle", { seed: 7 })];
  const start = Uint8Array.of(0x0a, 13, 0x0a, 11, ...Buffer.from("copper-vein"));
  assert.deepEqual(wired.send(start), { ok: true });
  assert.deepEqual(wired.logBytes(), typed.logBytes());
});

test("a save opens from bytes, text or an object, and text keeps its letters", () => {
  const { game } = library.start("idle", { seed: 2n ** 64n - 1n, setup: { name: "Жанна" } });
  for (const save of [game.saveBytes(), JSON.stringify(game.save()), game.save()]) {
    const opened = library.openSave(save).as("idle").game;
    assert.deepEqual(opened.stateBytes(), game.stateBytes());
    assert.equal(opened.state().name, "Жанна");
    assert.equal(opened.envelope().seed, "18446744073709551615");
  }
});

test("rolling back restores the state and the log", () => {
  const play = miner(100);
  const snapshot = play.snapshot();
  play.send({ stop: {} });
  play.advance(50);
  play.rollBack(snapshot);
  assert.deepEqual([play.game.tick, play.game.stateHash()], [100, miner(100).game.stateHash()]);
  assert.deepEqual(play.log().commands, [
    { tick: "0", command: { start: { activity: "copper-vein", count: "0" } } },
  ]);
});

test("a rebase drops what the server's save no longer allows", () => {
  const play = miner(600);
  const server = play.snapshot();
  server.send({ sell: { item: "copper-ore", qty: server.game.state().bank["copper-ore"] } });
  play.send({ sell: { item: "copper-ore", qty: 1 } });
  play.advance(100);
  const { refusals } = play.rebase(server.game.saveBytes(), 1);
  assert.deepEqual(
    refusals.map(({ tick }) => tick),
    ["600"],
  );
  server.advance(100);
  assert.equal(play.game.stateHash(), server.game.stateHash());
});

test("ticks fall due by the server's clock", () => {
  const epoch = Date.UTC(2030, 0, 1);
  const play = library.start("idle", { seed: 1, epoch });
  play.setClock(epoch + 1000, 50.5);
  assert.equal(play.ticksDue(2050.5), 30);
});

test("keys become the game's own commands", () => {
  const play = library.start("platformer", { seed: 1 });
  assert.deepEqual(play.press("d", "d"), { ok: true });
  assert.equal(play.logCount, 1);
});

test("a question is answered about the save", () => {
  const { game } = library.start("idle", { seed: 1 });
  assert.deepEqual(game.ask("fighter"), {
    attack: 5,
    strength: 5,
    defence: 5,
    swingTicks: 30,
    maxHp: 10,
  });
  assert.deepEqual(
    [...game.ask("fighter", new Uint8Array())],
    [8, 10, 16, 10, 24, 10, 32, 60, 40, 20],
  );
});

test("two recordings part at the command that differs", () => {
  const [left, right] = [miner(200), miner(120)];
  right.send({ stop: {} });
  right.advance(80);
  const [a, b] = [left, right].map((play) => library.openReplay(play.recording()));
  const diff = a.diff(b);
  assert.deepEqual([diff.cause, diff.rightCommand.tick], ["CAUSE_COMMAND", "120"]);
  assert.deepEqual(b.commands(1, 200), [diff.rightCommand]);
  assert.equal(a.diff(a).cause, "CAUSE_NONE");
});

test("a replay that is cut short opens, and says so", () => {
  const file = miner(200).recording();
  assert.equal(library.openReplay(file).outline().damage, "");
  assert.notEqual(library.openReplay(file.subarray(0, -1)).outline().damage, "");
  assert.throws(() => library.openReplay(file.subarray(0, 12)), RepriseError);
});

test("a pack's text is given as UTF-8, and its other files as they are", async () => {
  const library = await Library.load();
  const { game } = library.start("platformer", { seed: 1 });
  const names = ["level.txt", "enemies.json", "tuning.json"];
  const files = names.map((name) => ({
    name,
    data: Buffer.from(`\ufeff${game.file(name).replaceAll("\n", "\r\n")}`, "utf16le"),
  }));
  const font = { name: "font.ttf", data: "\0\x01\0\0\r\n" };
  assert.equal(library.addContent("", [...files, font]), game.envelope().contentHash);
  const next = library.start("platformer", { seed: 1 }).game;
  assert.equal(next.file(font.name), font.data);
  for (const name of names) assert.equal(next.file(name), game.file(name));
  assert.throws(() => library.addContent("", [font]), { code: "not-found" });
});

test("a replay needs its content, which can be added", async () => {
  const [studio, player] = [await Library.load(), await Library.load()];
  const { game } = studio.start("platformer", { seed: 1 });
  const files = ["level.txt", "enemies.json", "tuning.json"].map((name) => ({
    name,
    data: game.file(name),
  }));
  files[2].data = files[2].data.replace(/: (\d\d+)/, (_, figure) => `: ${Number(figure) + 1}`);
  const hash = studio.addContent("platformer", files);
  const play = studio.start("platformer", { seed: 1 });
  play.record("sparse");
  play.bot(1, 100);

  fails("not-found", new RegExp(hash), () => player.openReplay(play.recording()));
  player.addContent("platformer", files);
  assert.equal(player.openReplay(play.recording()).check().stateHash, play.game.stateHash());
  fails("invalid", /different libraries/, () =>
    play.rollBack(player.start("platformer", { seed: 1 })),
  );
});

test("what has been freed throws, and may be freed again", async () => {
  const own = await Library.load();
  const [first, second] = [miner(1, own), miner(1, own)];
  first.free();
  first.free();
  fails("invalid", /freed/, () => first.game.state());
  assert.equal(second.game.tick, 1);
  own.free();
  fails("invalid", /freed/, () => second.advance(1));
});

test("a result outlives the call, and the growth of memory", () => {
  const play = miner(10);
  const save = play.game.saveBytes();
  assert.throws(() => library.openSave(new Uint8Array(32 << 20)), RepriseError);
  assert.deepEqual(play.game.saveBytes(), save);
});

test("bad arguments are named", async () => {
  const play = miner(0);
  fails("not-found", /chess/, () => library.start("chess", { seed: 1 }));
  fails("not-found", /nothing\.json/, () => play.game.file("nothing.json"));
  fails("invalid", /seed/, () => library.start("idle", { seed: -1 }));
  fails("invalid", /whole number/, () => play.advance(1.5));
  fails("invalid", /negative/, () => play.advance(-1));
  fails("invalid", /sparse/, () => play.record("everything"));
  fails("invalid", /not ring/, () => play.as("ring"));
  fails("invalid", /Uint8Array/, () => library.openReplay(new ArrayBuffer(8)));
  const emptyModule = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  for (const bytes of [emptyModule, Uint8Array.of(1, 2, 3)]) {
    await assert.rejects(Library.load(bytes), { code: "invalid", message: /not a Reprise module/ });
  }
});
