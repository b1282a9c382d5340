// The sync of a script's game, against a real service, across a change of season.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Library, memoryStorage } from "@reprise/client";
import { first, folder, second } from "./grove.mjs";
import { Service } from "./service.mjs";

let service;
const devices = {};

class Device {
  news = [];
  asked = [];
  storage = memoryStorage();
  isConnected = true;
  /** What its site serves, by version. */
  bundles = { 1: first.rules, 2: second.rules };

  loadRules = async (wanted) => {
    this.asked.push(wanted);
    await this.loading;
    if (!this.bundles[wanted.rulesVersion]) throw new TypeError("Failed to fetch");
    return this.bundles[wanted.rulesVersion];
  };

  constructor(player) {
    this.player = player;
  }

  /** All is lost but its storage. */
  async reload(rules, options = {}) {
    this.library?.free();
    this.library = await Library.load();
    const transport = service.transport(this.player);
    this.sync = await this.library.openSync({
      rules,
      storage: this.storage,
      loadRules: this.loadRules,
      clock: { steady: () => service.now - 1e12, wall: () => service.now },
      transport: (...call) => (this.isConnected ? transport(...call) : Promise.reject(new Error())),
      tell: (news) => {
        if (news.kind === "opened") this.game = news.play.game;
        this.news.push(news);
      },
      ...options,
    });
    await this.update();
  }

  async update() {
    this.sync.update();
    await this.sync.settled();
  }

  async send(command) {
    assert.deepEqual(this.sync.send(command), { ok: true });
    await this.sync.settled();
  }

  heard(kind) {
    return this.news.filter((news) => news.kind === kind);
  }

  get handedBack() {
    return this.heard("handed-back").flatMap(({ refusals }) => refusals.map((r) => r.command));
  }

  async assertInSecondSeason(trees) {
    service.now += 1000;
    assert.equal(await this.sync.save(), true);
    const head = await service.stored(this.player);
    assert.deepEqual([head.rulesVersion, head.state.trees], [2, trees]);
    assert.equal(this.game.stateHash(), head.stateHash);
    assert.equal(this.game.state().fruit, head.state.fruit);
    const verdicts = await service.verdicts(this.player);
    assert.ok(!verdicts.includes("MISMATCH") && !verdicts.includes("ILLEGAL_COMMAND"), verdicts);
  }
}

// Every player begins in the first season. All but the idle plant 2 and then 4 trees offline.
before(async () => {
  service = await Service.start(join(folder, "seasons.db"), [first.path, second.path]);
  await service.call("ActivateContent", { game: "grove", rulesVersion: 1 });
  const idle = ["live", "absent", "fussy"];
  for (const player of [
    ...idle,
    "seller",
    "unread",
    "reloaded",
    "late",
    "bereft",
    "unaided",
    "blighted",
    "shaken",
  ]) {
    await service.call("CreatePlayer", { player, game: "grove" });
    const device = (devices[player] = new Device(player));
    if (player === "unaided" || player === "absent") device.loadRules = undefined;
    await device.reload(player === "live" ? undefined : first.rules);
    device.isConnected = idle.includes(player);
  }
  for (const plant of [2, 4]) {
    service.now += 2000;
    for (const device of Object.values(devices))
      if (!device.isConnected) await device.send({ plant });
  }
  await devices.blighted.send({ blightOn: 45 });
  for (const device of [devices.seller, devices.unread]) await device.send("sell");
  await service.call("ActivateContent", { game: "grove", rulesVersion: 2 });
});
after(() => service.stop());

test("a season begins in the middle of play, which goes on while its rules load", async () => {
  const { live } = devices;
  let finishLoading;
  live.loading = new Promise((resolve) => (finishLoading = resolve));
  service.now += 1000;
  live.sync.send({ plant: 1 });
  while (live.asked.length < 2) await new Promise((resolve) => setTimeout(resolve, 5));
  service.now += 1000;
  for (const command of [{ plant: 10 }, "wassail", "sell"])
    assert.deepEqual(live.sync.send(command), { ok: true });
  finishLoading();
  await live.sync.settled();

  await live.assertInSecondSeason(12);
  assert.deepEqual(live.handedBack, ['"wassail"', '"sell"']);
  assert.equal(live.heard("patched").length, 1);
  const hashOf = ({ path }) => String(execFileSync("b2sum", ["-l", "256", path])).slice(0, 64);
  assert.deepEqual(live.asked, [
    { game: "grove", rulesVersion: 1, bundleHash: hashOf(first) },
    { game: "grove", rulesVersion: 2, bundleHash: hashOf(second) },
  ]);
});

test("a reload sends the old season's log, and then joins the new", async () => {
  const { reloaded } = devices;
  reloaded.isConnected = true;
  await reloaded.reload(second.rules);
  await reloaded.assertInSecondSeason(7);
  assert.deepEqual(reloaded.handedBack, []);
  assert.deepEqual(
    reloaded.asked.map(({ rulesVersion }) => rulesVersion),
    [1],
  );
});

for (const player of ["seller", "unread"]) {
  const how = player === "seller" ? "played" : "unplayed";
  test(`all the log behind an unanswered commit has the old rules, ${how}`, async () => {
    const device = devices[player];
    const { coins } = device.game.state().jar;
    assert.ok(coins > 0);
    device.isConnected = true;
    if (player === "unread") await device.reload(second.rules, { loadRules: undefined });
    await device.assertInSecondSeason(7);
    assert.deepEqual([device.game.state().jar.coins, device.handedBack], [coins, []]);
  });
}

test("with no way to load rules it stops, and a newer page loses nothing", async () => {
  const { unaided } = devices;
  unaided.isConnected = true;
  await unaided.sync.save();
  const [{ why, detail }] = unaided.heard("stopped");
  assert.equal(why, "outdated");
  assert.match(detail, /version 2 of the rules of grove.*loadRules/);
  await unaided.reload(second.rules);
  await unaided.assertInSecondSeason(7);
  assert.deepEqual(unaided.handedBack, []);
});

test("a fault stops it with the line, and its commands are kept", async () => {
  const { blighted } = devices;
  await blighted.update();
  const [{ why, detail }] = blighted.heard("stopped");
  assert.equal(why, "failed");
  assert.match(detail, RegExp(first.placeOf('"blight"')));
  assert.deepEqual([blighted.game.tick, blighted.sync.status.unsent], [40, 3]);
  // As a page does whose copy of the old rules fails at everything.
  const answer = first.rules.serve();
  const broken = (request) => (request.includes('"play"') ? '{"failed":"no"}' : answer(request));
  blighted.isConnected = true;
  await blighted.reload({ ...first.rules, serve: () => broken });
  assert.equal((await service.stored("blighted")).state.trees, 7);
});

test("a reply at which the new rules fail is got past", async () => {
  const { shaken } = devices;
  const answer = second.rules.serve();
  let failures = 0;
  const once = (request) =>
    request.includes('"open"') && failures++ === 0 ? '{"failed":"no"}' : answer(request);
  shaken.bundles[2] = { ...second.rules, serve: () => once };
  shaken.isConnected = true;
  await shaken.sync.save();
  await shaken.assertInSecondSeason(7);
  assert.ok(failures > 1);
  assert.deepEqual([shaken.handedBack, shaken.heard("stopped")], [[], []]);
});

test("a command at which only the server throws is handed back", async () => {
  const { reloaded } = devices;
  const answer = second.rules.serve();
  const lax = (request) => answer(request.replace('\\"wassail\\"', '{\\"plant\\":50}'));
  await reloaded.reload({ ...second.rules, serve: () => lax });
  await reloaded.send("wassail");
  await reloaded.send({ plant: 1 });
  await reloaded.assertInSecondSeason(8);
  assert.deepEqual(reloaded.handedBack, ['"wassail"']);
});

test("a log whose bundle is out of reach waits, and is sent without it", async () => {
  const { bereft } = devices;
  delete bereft.bundles[1];
  await bereft.reload(second.rules);
  for (let i = 0; i < 3; i++) await bereft.update();
  assert.deepEqual(bereft.sync.status, {
    state: "offline",
    playable: false,
    unsent: 2,
    unstored: 0,
    mirror: false,
  });
  assert.equal(bereft.asked.length, 1);
  bereft.isConnected = true;
  service.now += 1000;
  await bereft.update();
  await bereft.assertInSecondSeason(7);
  assert.deepEqual(bereft.handedBack, []);
});

test("so it is days later, and a bundle that comes at the second try is played", async () => {
  const { late } = devices;
  service.now += 3 * 86_400_000;
  late.bundles = {};
  late.isConnected = true;
  await late.reload();
  assert.equal((await service.stored("late")).state.trees, 7);
  assert.equal(late.sync.status.state, "offline");
  late.bundles[2] = second.rules;
  service.now += 1000;
  await late.update();
  await late.assertInSecondSeason(7);
});

test("a stored pack waits for its rules, so that a reload plays offline", async () => {
  const { late } = devices;
  const files = [{ name: "note.txt", data: Buffer.from("spring") }];
  const { contentHash } = await service.call("PutContent", { game: "grove", files });
  await service.call("ActivateContent", { game: "grove", contentHash });
  await late.assertInSecondSeason(7);
  late.isConnected = false;
  await late.reload();
  assert.deepEqual([late.sync.status.playable, late.game.file("note.txt")], [true, "spring"]);
});

test("a page that stopped at a catch-up is let in by one with only the new bundle", async () => {
  const { absent } = devices;
  await absent.update();
  assert.equal(absent.heard("stopped")[0].why, "outdated");
  await absent.reload(second.rules);
  await absent.assertInSecondSeason(1);
});

test("the old season's rules are not asked to load the new one's pack", async () => {
  const { fussy } = devices;
  const answer = first.rules.serve();
  const fails = (request) => (request.includes("note.txt") ? '{"failed":"no"}' : answer(request));
  await fussy.reload({ ...first.rules, serve: () => fails });
  await fussy.assertInSecondSeason(1);
  assert.deepEqual([fussy.heard("stopped"), fussy.game.file("note.txt")], [[], "spring"]);
});

for (const wholeClaims of [false, true]) {
  test(`a script's head is put together after a lost reply, with ${wholeClaims ? "whole claims" : "claims by hash"}`, async () => {
    const device = new Device(`frugal-${wholeClaims}`);
    await service.call("CreatePlayer", { player: device.player, game: "grove" });
    const relay = service.transport(device.player);
    const commits = [];
    let losesReplies = true;
    async function transport(name, request) {
      const reply = await relay(name, request);
      if (name !== "CommitSave") return reply;
      commits.push([request, reply].map((bytes) => Buffer.from(bytes).includes('"trees"')));
      if (losesReplies) throw new Error("the reply was lost");
      return reply;
    }
    await device.reload(second.rules, { transport, wholeClaims });
    await device.send({ plant: 2 });
    service.now += 500;
    await device.send({ plant: 4 });
    losesReplies = false;
    await device.reload(second.rules, { transport, wholeClaims });
    await device.assertInSecondSeason(7);
    assert.ok(commits.length >= 3);
    for (const holdsState of commits) assert.deepEqual(holdsState, [wholeClaims, false]);
  });
}
