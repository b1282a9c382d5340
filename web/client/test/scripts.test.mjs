import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Library } from "@reprise/client";
import { first, second } from "./grove.mjs";

const fails = (code, message, call) =>
  assert.throws(call, { name: "RepriseError", code, message: RegExp(message) });

async function start(rules = first.rules) {
  const library = await Library.load();
  const play = library.start(rules, { seed: 1, setup: { trees: 3 } });
  return { library, play, game: play.game };
}

test("a bundle's game is played, and its state has its classes", async () => {
  const { library, play, game } = await start();
  assert.equal(library.addRules(first.rules).name, "grove");
  game.listen("all");
  assert.deepEqual(play.send("sell"), { ok: false, reason: "there are no apples" });
  assert.equal(play.send({ plant: 0 }).ok, false);
  play.advance(10);
  const worth = game.ask("worth", 5);
  assert.deepEqual([worth.coins, worth.constructor], [150, game.state().jar.constructor]);
  assert.deepEqual(play.send("sell"), { ok: true });
  assert.deepEqual(play.press("p", "p"), { ok: true });
  play.advance(2);

  assert.deepEqual([game.state().apples, game.state().jar.coins], [8, 60]);
  assert.deepEqual(game.save().state.jar, { $Jar: 60 });
  assert.deepEqual(game.scores(), [{ name: "coins", value: "60" }]);
  assert.equal(game.picture().trimEnd(), "Ann\nY Y Y Y \n8 apples");
  const [sold, planted] = game.takeEvents().events;
  assert.deepEqual([sold.tick, sold.event.sold.coins, planted.event], ["10", 60, "planted"]);
  assert.deepEqual(
    play.log().commands.map(({ command }) => command),
    ["sell", { plant: 1 }],
  );
  assert.equal(game.finished, false);
  play.send({ plant: 96 });
  assert.equal(game.finished, true);
  fails("invalid", "must be JSON", () => play.send(undefined));
  fails("invalid", "must be JSON", () => play.send({ plant: 1n }));
});

test("saves, snapshots, recordings and packs work as for any game", async () => {
  const { library, play, game } = await start();
  play.record("fields");
  play.bot(1, 25);
  assert.equal(game.state().jar.coins, 20 * 3 * 2);
  const [snapshot, hash] = [play.snapshot(), game.stateHash()];
  play.advance(50);
  play.rollBack(snapshot);
  for (const save of [game.save(), game.saveBytes()])
    assert.equal(library.openSave(save).game.stateHash(), hash);
  const replay = library.openReplay(play.recording());
  assert.equal(replay.check().stateHash, hash);
  replay.seek(5);
  assert.equal(replay.game.as(first.rules).state().apples, 15);

  library.addContent("grove", [{ name: "price.json", data: "7" }]);
  const dearer = library.start("grove", { seed: 1 });
  dearer.advance(10);
  dearer.send("sell");
  assert.equal(dearer.game.state().jar.coins, 70);
});

test("each save keeps to its own version, and new games take the newest", async () => {
  const { library, game } = await start();
  library.addRules(second.rules);
  const [old, fresh] = [library.openSave(game.saveBytes()), library.start("grove", { seed: 1 })];
  for (const play of [old, fresh]) play.advance(10);
  assert.deepEqual([old.game.state().apples, fresh.game.state().fruit], [30, 20]);
  assert.notEqual(old.game.state().jar.constructor, fresh.game.state().jar.constructor);
  fails("invalid", "version 1 of grove", () => old.as(second.rules));
  fails("invalid", "newest", () => library.start(first.rules, { seed: 1 }));
  fails("invalid", "loaded already", () => library.addRules({ ...first.rules }));
  fails("invalid", "default export", () => library.addRules({ default: first.rules }));
});

test("a fault names its line, and changes nothing", async () => {
  const { library, play, game } = await start();
  play.record("ticks");
  play.send({ blightOn: 20 });
  const before = [game.saveBytes(), play.logBytes(), play.recording()];
  fails("rules-failed", `${first.placeOf("on a root")}.*tripped`, () => play.send("trip"));
  fails("rules-failed", `${first.placeOf('"blight"')}.*blight`, () => play.advance(30));
  fails("rules-failed", "blight", () => play.bot(1, 30));
  assert.deepEqual([game.saveBytes(), play.logBytes(), play.recording()], before);

  play.send({ blightOn: 0 });
  play.advance(30);
  assert.equal(game.state().apples, 90);
  assert.equal(library.openReplay(play.recording()).check().stateHash, game.stateHash());
});

test("a rebase hands back a command at which the new rules throw", async () => {
  const { library, play, game } = await start();
  library.addRules(second.rules);
  for (const command of ["wassail", { plant: 4 }]) play.send(command);
  const { refusals } = play.rebase(library.start("grove", { seed: 1 }).game.saveBytes(), 0);
  assert.deepEqual(
    refusals.map(({ command }) => command),
    ['"wassail"'],
  );
  assert.match(refusals[0].reason, RegExp(second.placeOf("out of season")));
  assert.deepEqual([game.state().trees, game.state().fruit], [5, 0]);
  fails("rules-failed", "out of season", () => play.send("wassail"));
});

test("the module outlives a bundle that throws, overflows or calls back in", async () => {
  let mischief;
  const answer = first.rules.serve();
  const serve = () => (request) => (mischief ? mischief() : answer(request));
  const { library, play, game } = await start({ ...first.rules, serve });
  const overflow = () => overflow() + 1;
  const raise = (value) => () => {
    throw value;
  };
  for (const [act, message] of [
    [raise("a string"), "a string"],
    [raise(Object.create(null)), "cannot be shown"],
    [overflow, "call stack"],
    [() => 7, "not text"],
    [() => "<html>", "malformed"],
    [() => play.advance(1), "inside a game's rules"],
    [() => game.state(), "inside a game's rules"],
    [() => library.free(), "inside a game's rules"],
  ]) {
    mischief = act;
    fails("rules-failed", message, () => play.advance(1));
    fails("rules-failed", message, () => game.finished);
    mischief = undefined;
    play.advance(1);
  }
  assert.equal(game.state().apples, 8 * 3);
});

test("a bundle's types reach its play and its sync", () => {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const project = fileURLToPath(new URL("games", import.meta.url));
  const flags = ["--project", project, "--skipLibCheck"];
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags], { encoding: "utf8" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});
