import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, mock, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { HOUR, PASSWORD, World } from "./world.mjs";

const FIRE = { room: "fire" };
const WHEEL = { room: "wheel" };

let world, sweep;
before(async () => {
  const { mock: intervals } = mock.method(globalThis, "setInterval");
  world = await World.start();
  [sweep] = intervals.calls.findLast((call) => call.arguments[1] === 60_000).arguments;
  mock.restoreAll();
});
after(async () => {
  await world.stop();
  assert.deepEqual(world.logged, []);
});

/** New names, on a hill where nothing has been said. */
function meet(...names) {
  world.now += 31 * 24 * HOUR;
  sweep();
  return Promise.all(names.map((name) => world.signUp(name)));
}

const say = ({ call }, place, text, requestId = randomUUID()) =>
  call("say", { requestId, place, text });
const heard = async ({ call }, place) =>
  (await call("words", { place })).words.map(({ speaker, text }) => `${speaker}: ${text}`);
const unread = async ({ call }) => {
  const { talks } = await call("listen", {});
  return Object.fromEntries(talks.map(({ place, unread }) => [place.room ?? place.name, unread]));
};

/** Fills an account's allowance of polls. The refusal of one more shows that the rest are held. */
async function hold({ call }, signal) {
  const { stamp } = await call("listen", {});
  const polls = Array.from({ length: 5 }, () => call("listen", { stamp }, signal).catch((e) => e));
  const refused = await Promise.race(polls);
  assert.equal(refused.status, 429);
  return { stamp, replies: Promise.all(polls).then((all) => all.filter((one) => one !== refused)) };
}

test("a room is heard by all, and a word with a name by those two", async () => {
  const [ada, bob, cyd] = await meet("Ada", "Bob", "Cyd");
  await say(ada, FIRE, "evening");
  await say(bob, WHEEL, "red again");
  await say(ada, { name: "bob" }, "between us");
  await say(bob, { name: "Ada" }, "of course");
  assert.deepEqual(await heard(cyd, FIRE), ["Ada: evening"]);
  assert.deepEqual(await heard(cyd, WHEEL), ["Bob: red again"]);
  assert.deepEqual(await heard(bob, { name: "Ada" }), ["Ada: between us", "Bob: of course"]);
  assert.deepEqual(await heard(cyd, { name: "Ada" }), []);
  assert.deepEqual(await unread(cyd), { fire: 1, wheel: 1 });
  assert.deepEqual(await unread(bob), { fire: 1, wheel: 0, Ada: 1 });

  await bob.call("mark-read", { place: { name: "Ada" }, upTo: 1e9 });
  await bob.call("mark-read", { place: { name: "Ada" }, upTo: 0 });
  assert.deepEqual(await unread(bob), { fire: 1, wheel: 0, Ada: 0 });
  await say(ada, { name: "Bob" }, "one more");
  assert.equal((await unread(bob)).Ada, 1);

  await assert.rejects(say(ada, { name: "Nobody" }, "hello"), { status: 404 });
  await assert.rejects(say(ada, { name: "ADA" }, "hello"), { status: 400 });
  await assert.rejects(say(ada, { room: "cellar" }, "hello"), { status: 400 });
  await assert.rejects(heard(world.visitor(), FIRE), { status: 401 });
});

test("the words of a name turned away from go unheard and unsent", async () => {
  const [dee, eve] = await meet("Dee", "Eve");
  await say(eve, { name: "Dee" }, "psst");
  await dee.call("turn", { name: "eve", away: true });
  await say(eve, FIRE, "hear me");
  await assert.rejects(say(eve, { name: "Dee" }, "unsent"), { status: 403 });
  await assert.rejects(say(dee, { name: "Eve" }, "unsent"), { status: 403 });
  assert.deepEqual(await heard(dee, FIRE), []);
  assert.deepEqual(await unread(dee), { fire: 0, wheel: 0, Eve: 0 });
  assert.deepEqual((await dee.call("listen", {})).turnedFrom, ["Eve"]);

  await dee.call("turn", { name: "Eve", away: false });
  await say(eve, { name: "Dee" }, "sent");
  assert.deepEqual(await heard(dee, { name: "Eve" }), ["Eve: psst", "Eve: sent"]);
});

test("a name says 20 words in any minute, and a retry is not one more", async () => {
  const [fay, gus] = await meet("Fay", "Gus");
  world.now += 50_000 - (world.now % 60_000);
  await say(fay, WHEEL, "first", "same");
  world.now += 5000;
  for (let i = 0; i < 19; ++i) await say(fay, i % 2 ? FIRE : { name: "Gus" }, `word ${i}`);
  // The clock's minute has turned, but not hers.
  world.now += 54_999;
  await assert.rejects(say(fay, FIRE, "too many"), { status: 429 });
  await say(fay, WHEEL, "first", "same");
  await say(gus, WHEEL, "mine", "same");
  world.now += 1;
  await say(fay, WHEEL, "room for one");
  await assert.rejects(say(fay, FIRE, "too many"), { status: 429 });
  assert.deepEqual(await heard(gus, WHEEL), ["Fay: first", "Gus: mine", "Fay: room for one"]);
});

test("a word is one line of up to 500 characters, and controls nothing", async () => {
  const [hal] = await meet("Hal");
  for (const text of ["", " \n\u200b\u202e", "x".repeat(501)])
    await assert.rejects(say(hal, FIRE, text), { status: 400, message: /1 to 500/ });
  await say(hal, FIRE, "🙂".repeat(500));
  await say(hal, FIRE, " a\u202eb\u2066\r\n\0c\x1b[2J\ud800 '); 👩‍🌾");
  assert.deepEqual(await heard(hal, FIRE), [`Hal: ${"🙂".repeat(500)}`, "Hal: ab c [2J '); 👩‍🌾"]);
});

test("words are read a page at a time, and a room's are dropped after a month", async () => {
  const [ida] = await meet("Ida", "Ike");
  await say(ida, { name: "Ike" }, "for good");
  world.now += 60_000;
  const began = world.now;
  for (let i = 0; i < 52; ++i, world.now += 4000) await say(ida, FIRE, String(i));
  const { words, more } = await ida.call("words", { place: FIRE });
  assert.deepEqual([words.length, words[0].text, more], [50, "2", true]);
  const earlier = await ida.call("words", { place: FIRE, before: words[0].id });
  assert.deepEqual([earlier.words.map(({ text }) => text), earlier.more], [["0", "1"], false]);

  world.now = began + 30 * 24 * HOUR + 50 * 4000 - 1;
  sweep();
  assert.deepEqual(await heard(await world.signUp("Ivo"), FIRE), ["Ida: 50", "Ida: 51"]);
  await ida.call("sign-in", { name: "Ida", password: PASSWORD });
  assert.deepEqual(await heard(ida, { name: "Ike" }), ["Ida: for good"]);
});

test("a poll is held until there is news for that name, or for 25 s", async () => {
  const [jan, kit, lou] = await meet("Jan", "Kit", "Lou");
  const first = await hold(jan);
  await say(kit, { name: "Lou" }, "not for Jan");
  await say(lou, FIRE, "for all");
  for (const { talks } of await first.replies) assert.equal(talks[0].unread, 1);

  const { stamp, replies } = await hold(jan);
  world.now += 25_000;
  for (const reply of await replies) assert.equal(reply.stamp, stamp);
});

test("a poll ends with its connection, its session or the server", async () => {
  const [max, ned] = await meet("Max", "Ned");
  const leaving = new AbortController();
  await hold(max, leaving.signal);
  leaving.abort();
  await setTimeout(100);

  const { replies } = await hold(max);
  await max.call("sign-out", {});
  await say(ned, { name: "Max" }, "too late");
  assert.deepEqual(
    (await replies).map(({ status }) => status),
    [401, 401, 401, 401],
  );

  const last = await hold(ned);
  await world.restart();
  assert.deepEqual(
    (await last.replies).map(({ status }) => status),
    [0, 0, 0, 0],
  );
});
