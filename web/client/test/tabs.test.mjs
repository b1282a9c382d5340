// Tabs that share a game, against a real service.
import assert from "node:assert/strict";
import { join } from "node:path";
import process from "node:process";
import { after, before, test } from "node:test";
import { CallError, Library } from "@reprise/client";
import { Browser, dice, Page } from "./browser.mjs";
import { built, first, folder, second } from "./grove.mjs";
import { Service } from "./service.mjs";

const tally = await built("tally");
let service;
let library;
let players = 0;

before(async () => {
  service = await Service.start(join(folder, "tabs.db"), [tally.path, first.path, second.path]);
  library = await Library.load();
  library.addRules(tally.rules);
});
after(() => service.stop());

async function newBrowser(game = "tally", roll) {
  const player = `player-${++players}`;
  await service.call("CreatePlayer", { player, game });
  return new Browser(service, player, roll);
}

async function openTab(browser, options = {}) {
  const page = await Page.open(browser, options.library ?? library, options);
  await browser.run();
  return page;
}

/** A leader and a mirror, both in sight. */
async function twoTabs(game) {
  const browser = await newBrowser(game);
  return [browser, await openTab(browser), await openTab(browser)];
}

async function answerOf(browser, promise) {
  await browser.run();
  return Promise.race([promise, "no answer"]);
}

const storedNames = async ({ player }) => (await service.stored(player)).state.names;
const eventsOf = (page) => page.play.game.takeEvents().events.map(({ event }) => event);
const stopsOf = (page) => page.heard("stopped").map(({ why }) => why);
const SAVED = { state: "saved", playable: true, unsent: 0, unstored: 0 };

test("a mirror shows each tick and event, and gives orders through the leader", async () => {
  const [browser, leader, mirror] = await twoTabs();
  assert.deepEqual(leader.sync.status, { ...SAVED, mirror: false });
  assert.deepEqual(mirror.sync.status, { ...SAVED, mirror: true });

  leader.sync.send({ name: "a" });
  await browser.pass(1500);
  assert.deepEqual(mirror.play.send({ name: "b", prize: 1 }), { ok: true });
  assert.deepEqual(mirror.play.game.state().names, ["a", "b"]);
  const refused = { ok: false, reason: "it has been claimed" };
  assert.deepEqual(mirror.sync.send({ name: "c", prize: 1 }), refused);
  const waiting = { state: "saving", playable: true, unsent: 1, unstored: 1, mirror: true };
  assert.deepEqual(mirror.sync.status, waiting);
  assert.equal(await answerOf(browser, mirror.sync.save()), true);
  assert.deepEqual(await storedNames(browser), ["a", "b"]);

  for (let tick = 16; tick <= 25; ++tick) {
    await browser.pass(100);
    assert.equal(mirror.play.game.tick, tick);
  }
  const events = eventsOf(leader);
  assert.deepEqual(
    events.filter((event) => event !== "tick 0"),
    ["a", "tick 10", "b", "tick 20"],
  );
  assert.deepEqual(eventsOf(mirror), events);
  assert.deepEqual(mirror.calls, []);
});

test("an order that the leader refuses is handed back in the tab that gave it", async () => {
  const [browser, leader, mirror] = await twoTabs();
  leader.sync.send({ name: "a", prize: 1 });
  assert.deepEqual(mirror.sync.send({ name: "b", prize: 1 }), { ok: true });
  await browser.run();
  const [{ command, reason }, ...more] = mirror.handedBack;
  assert.deepEqual([command, reason, more], ['{"name":"b","prize":1}', "it has been claimed", []]);
  assert.deepEqual(leader.handedBack, []);
  assert.deepEqual(mirror.play.game.state().names, ["a"]);
});

test("a mirror takes over from a leader that closes, and its page sees no seam", async () => {
  const [browser, leader, mirror] = await twoTabs();
  await browser.pass(2500);
  eventsOf(mirror);
  mirror.news = [];
  mirror.play.record("sparse");
  mirror.sync.send({ name: "a" });
  leader.close();
  await browser.run();
  await browser.pass(2000);
  assert.deepEqual(mirror.sync.status, { ...SAVED, mirror: false });
  assert.ok(mirror.news.every(({ kind, status }) => kind === "status" && status.playable));
  assert.deepEqual(eventsOf(mirror), ["a", "tick 30", "tick 40"]);
  assert.deepEqual(await storedNames(browser), ["a"]);
  const recorded = library.openReplay(mirror.play.recording());
  assert.equal(recorded.check().stateHash, mirror.play.game.stateHash());
});

test("the lead goes to the tab in sight, and is taken from one that is frozen", async () => {
  const [browser, one, other] = await twoTabs();
  one.turn("hidden");
  await browser.run();
  assert.equal(browser.leader, other);

  other.isFrozen = true;
  one.turn("visible");
  one.sync.send({ name: "a" });
  await browser.pass(2500);
  assert.deepEqual(await storedNames(browser), ["a"]);
  other.isFrozen = false;
  await browser.pass(5000);
  assert.deepEqual(one.sync.status, { ...SAVED, mirror: false });
  assert.deepEqual(other.sync.status, { ...SAVED, mirror: true });
  assert.deepEqual(other.play.game.state().names, ["a"]);
  assert.deepEqual([stopsOf(one), stopsOf(other)], [[], []]);
});

test("a page in the back/forward cache holds nothing, and comes back as a mirror", async () => {
  const [browser, cached, other] = await twoTabs();
  cached.turn("suspended");
  await browser.run();
  assert.deepEqual([browser.leader, cached.hear], [other, undefined]);
  other.sync.send({ name: "a" });
  await browser.pass(600_000, 60_000);
  cached.turn("visible");
  await browser.run();
  assert.equal(cached.play.game.stateHash(), other.play.game.stateHash());
  assert.deepEqual(cached.sync.status, { ...SAVED, mirror: true });
});

test("two tabs that are only slow stop taking the lead from each other", async () => {
  const [browser] = await twoTabs();
  const leaders = [];
  for (let round = 0; round < 8; ++round) {
    const slow = browser.leader;
    slow.isFrozen = true;
    await browser.pass(5000, 500);
    slow.isFrozen = false;
    await browser.run();
    leaders.push(browser.leader);
  }
  assert.equal(new Set(leaders.slice(-3)).size, 1);
});

test("a throttled leader that cannot store keeps the lead, and the mirror stays live", async () => {
  const [browser, leader, mirror] = await twoTabs();
  browser.isFull = true;
  browser.trouble = new Error("there is no connection");
  mirror.sync.send({ name: "a" });
  await browser.run();
  leader.turn("hidden");
  leader.isThrottled = true;
  await browser.pass(3000);
  assert.ok(mirror.play.game.tick >= 28);
  const offline = { state: "offline", playable: true, unsent: 1, unstored: 1, mirror: true };
  assert.deepEqual(mirror.sync.status, offline);
  assert.equal(await answerOf(browser, mirror.sync.close()), false);
  browser.trouble = undefined;
  assert.equal(await answerOf(browser, mirror.sync.save()), true);
  assert.deepEqual(await storedNames(browser), ["a"]);
});

test("signing out in a mirror saves, clears the device and ends every tab", async () => {
  const [browser, leader, mirror] = await twoTabs();
  const third = await openTab(browser);
  mirror.sync.send({ name: "a" });
  assert.equal(await answerOf(browser, mirror.sync.close()), true);
  await browser.pass(11_000, 1000);
  assert.deepEqual(await storedNames(browser), ["a"]);
  assert.deepEqual([browser.kept.record, browser.leader], [undefined, undefined]);
  assert.deepEqual([leader, mirror, third].map(stopsOf), [["signed-out"], [], ["signed-out"]]);
  for (const page of browser.pages) assert.equal(page.sync.send({ name: "b" }).ok, false);
});

for (const closer of [1, 2]) {
  test(`signing out in tab ${closer} ends the tab that gets the lock before it hears`, async () => {
    const [browser, leader, next] = await twoTabs();
    await openTab(browser);
    const { owner } = browser;
    leader.sync.send({ name: "a" });
    const closing = browser.pages[closer].sync.close();
    await browser.run(() => browser.kept.record === undefined);
    next.unheard = leader;
    await browser.run();
    assert.notEqual(browser.owner, owner);
    assert.equal(await answerOf(browser, closing), true);
    assert.equal(browser.kept.record, undefined);
    assert.ok(!browser.leader);
    const stops = browser.pages.map((_, tab) => (tab === closer ? [] : ["signed-out"]));
    assert.deepEqual(browser.pages.map(stopsOf), stops);
    assert.deepEqual(await storedNames(browser), ["a"]);
  });
}

for (const doesLeaderClose of [false, true]) {
  test(`another device stops every tab${doesLeaderClose ? ", though the lead moves" : ""}`, async () => {
    const [browser, leader, mirror] = await twoTabs();
    const phone = await openTab(new Browser(service, browser.player));
    if (doesLeaderClose) leader.close();
    mirror.sync.send({ name: "a" });
    await browser.pass(1000);
    assert.deepEqual(stopsOf(mirror), ["superseded"]);
    assert.deepEqual(stopsOf(leader), doesLeaderClose ? [] : ["superseded"]);
    assert.match(mirror.handedBack.map(({ reason }) => reason).join(), /^another device[^,]*$/);
    assert.equal(await answerOf(phone.browser, phone.sync.save()), true);

    const reloaded = await openTab(browser);
    assert.deepEqual(reloaded.sync.status, { ...SAVED, mirror: false });
  });
}

test("a new tab takes the game back from a device, though a hidden one has yet to hear", async () => {
  const browser = await newBrowser();
  const hidden = await openTab(browser, { state: "hidden" });
  await openTab(new Browser(service, browser.player));
  const opened = await openTab(browser);
  await browser.pass(11_000, 1000);
  assert.deepEqual([stopsOf(hidden), stopsOf(opened)], [[], []]);
  assert.deepEqual(opened.sync.status, { ...SAVED, mirror: false });
});

test("a page that knows nothing of tabs supersedes them", async () => {
  const [browser, leader, mirror] = await twoTabs();
  const older = await openTab(browser, { older: true });
  mirror.sync.send({ name: "a" });
  await browser.pass(11_000, 1000);
  assert.deepEqual([leader, mirror, older].map(stopsOf), [["superseded"], ["superseded"], []]);
  assert.equal(mirror.handedBack.length, 1);
});

test("a game that its page advances is played in the last tab to open it", async () => {
  const [browser, one, other] = await twoTabs("platformer");
  other.play.advance(1);
  assert.equal(await answerOf(browser, one.sync.save()), false);
  assert.equal(await answerOf(browser, other.sync.save()), true);
  assert.deepEqual([stopsOf(one), other.sync.status.mirror], [["superseded"], false]);
});

test("an order whose receipt has been dropped is handed back, and not given again", async () => {
  const [browser, , sleeper] = await twoTabs();
  sleeper.sync.send({ name: "a" });
  sleeper.turn("suspended");
  for (let tabs = 0; tabs < 32; ++tabs) {
    await browser.pass(100);
    const page = await openTab(browser);
    page.sync.send({ name: "other" });
    page.close();
  }
  await browser.run();
  sleeper.turn("visible");
  await browser.pass(1000);
  assert.match(sleeper.handedBack[0].reason, /may not have been given/);
  assert.deepEqual(await storedNames(browser), ["a", ...Array(32).fill("other")]);
});

test("a clock that was once ahead puts no order in doubt", async () => {
  const browser = await newBrowser();
  browser.kept.receipts = { tabs: [], forgottenUntil: service.now + 365 * 86_400_000 };
  await openTab(browser);
  const mirror = await openTab(browser);
  mirror.sync.send({ name: "a" });
  await browser.pass(1000);
  assert.deepEqual(await storedNames(browser), ["a"]);
});

test("a hidden leader keeps the lead until it has told of the absence", async () => {
  const browser = await newBrowser();
  service.now += 600_000;
  const one = await Page.open(browser, library);
  const other = await Page.open(browser, library);
  await browser.run(() => one.calls.includes("CatchUp"));
  one.turn("hidden");
  // The reply is slow, so the tabs have their say first.
  one.isDeaf = true;
  await browser.run();
  assert.equal(browser.leader, one);
  one.isDeaf = false;
  await browser.pass(1000);
  assert.equal(browser.leader, other);
  assert.deepEqual(other.heard("caught-up"), one.heard("caught-up"));
  assert.notDeepEqual(other.heard("caught-up"), []);
});

test("mirrors follow a new pack and new rules, with the news", async () => {
  await service.call("ActivateContent", { game: "grove", rulesVersion: 1 });
  const browser = await newBrowser("grove");
  const asked = [];
  const open = async (loadRules) =>
    openTab(browser, { library: await Library.load(), rules: first.rules, loadRules });
  const loader = async (wanted) => (asked.push(wanted), second.rules);
  const [leader, mirror] = [await open(loader), await open(loader)];
  const bereft = await open(() => Promise.reject(new CallError("refused", "it is gone")));

  const files = [{ name: "price.json", data: Buffer.from("5") }];
  const { contentHash } = await service.call("PutContent", { game: "grove", files });
  await service.call("ActivateContent", { game: "grove", contentHash, rulesVersion: 1 });
  await browser.pass(11_000, 1000);
  assert.equal(mirror.play.game.file("price.json"), "5");

  await service.call("ActivateContent", { game: "grove", rulesVersion: 2 });
  await browser.pass(11_000, 1000);
  assert.deepEqual(stopsOf(bereft), ["outdated"]);
  assert.deepEqual(asked, [asked[0], asked[0]]);
  for (const page of [leader, mirror]) {
    const kinds = page.news.map(({ kind }) => kind).filter((kind) => /opened|patched/.test(kind));
    assert.deepEqual(kinds, ["opened", "opened", "patched", "opened", "patched"]);
    page.sync.send({ plant: 1 });
  }
  await browser.pass(2000);
  assert.equal((await service.stored(browser.player)).state.trees, 3);
  assert.equal(mirror.play.as(second.rules).game.stateHash(), leader.play.game.stateHash());
});

/** Does one thing to a tab that is not frozen, or wakes one that is. */
async function disturb(browser, orders) {
  const { roll } = browser;
  const pages = browser.pages.filter((page) => !page.hasEnded);
  if (pages.length < 3)
    return Page.open(browser, library, { state: ["visible", "hidden"][roll(2)] });
  const page = pages[roll(3)];
  const choice = roll(24);
  if (choice === 0) page.crash();
  else if (page.isFrozen) page.isFrozen = choice > 8;
  else if (page.state === "suspended") page.turn("visible");
  else if (choice === 1) page.close();
  else if (choice <= 3) page.isFrozen = true;
  else if (choice === 4) page.turn("suspended");
  else if (choice <= 7) page.turn(page.state === "hidden" ? "visible" : "hidden");
  else if (choice === 8) browser.trouble = roll(3) === 0 ? new Error("offline") : undefined;
  else if (choice <= 12) {
    service.now += roll(1500);
    for (const each of pages) if (each.isRunning) each.sync.update();
  } else {
    const prize = roll(2) === 0 ? Math.floor(orders.length / 3) : undefined;
    const command = { name: `order ${orders.length}`, prize };
    if (page.sync.send(command).ok) orders.push({ page, name: command.name });
  }
}

test("however tabs close and freeze, each order is applied once or handed back", async () => {
  const totals = { applied: 0, handedBack: 0 };
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 12); ++seed) {
    const browser = await newBrowser("tally", dice(seed));
    const orders = [];
    await openTab(browser);
    for (let turn = 0; turn < 120; ++turn) {
      await disturb(browser, orders);
      for (let steps = browser.roll(6) ** 2; steps > 0; --steps) await browser.step();
      for (const order of orders) order.isPromised ||= order.page.sync.status.unstored === 0;
    }

    browser.trouble = undefined;
    const living = browser.pages.filter((page) => !page.hasEnded);
    for (const page of living) {
      page.isFrozen = false;
      page.turn("visible");
    }
    await browser.pass(60_000, 20_000);
    const names = await storedNames(browser);
    for (const { page, name, isPromised } of orders) {
      const applied = names.filter((one) => one === name).length;
      const handedBack = page.handedBack.filter(({ command }) => command.includes(`"${name}"`));
      const fates = applied + handedBack.length;
      // A tab that ends while its status says "unstored" has been warned.
      const mayBeLost = page.hasEnded && !isPromised;
      assert.ok(fates === 1 || (fates === 0 && mayBeLost), `seed ${seed}: ${name}: ${fates} fates`);
      totals.applied += applied;
      totals.handedBack += handedBack.length;
    }
    for (const page of living) {
      const status = { ...SAVED, mirror: page !== browser.leader };
      assert.deepEqual(page.sync.status, status, `seed ${seed}`);
      assert.deepEqual(page.play.game.state().names, names, `seed ${seed}`);
    }
    for (const page of browser.pages) page.sync.free();
  }
  assert.ok(totals.applied > 100 && totals.handedBack > 3, JSON.stringify(totals));
});
