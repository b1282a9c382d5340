import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createCipheriv } from "node:crypto";
import { test } from "node:test";
import { Dice } from "@reprise/sdk";
import { TestGame, TestRoom } from "@reprise/sdk/testing";
import { xxh3 } from "../dist/math/xxh3.js";
import { buildGame, caller, served } from "./support.mjs";

// Each command is the body of a function of the context and the state.
const { rules, code } = await buildGame(
  `start: (c) => ({ coins: 0, log: [], first: c.secretDice("first").draw() }),
  apply: (c, s, body) => (() => {}).constructor("c", "s", body)(c, s),
  advance(c, s, ticks) {
    if (!(c.tick < s.due && s.due <= c.tick + ticks)) return;
    c.tick = s.due + (s.slip ?? 0);
    c.tell("everyone", ["rang", c.seat]);
  },
  bot: (c) => ({ command: "s.log.push(" + c.seat + ")", wait: 5 }),
  room: {
    seats: 2, ticksPerSecond: 4, sharedDice: "week", spectators: true,
    brings: { game: "friend", question: "purse", answer: coins },
    join(c, s, brought) {
      c.tell("everyone", ["joined", c.seat]);
      s.coins += brought.coins;
      if (brought.coins > 9) return "too rich";
    },
    leave: (c, s) => (s.log.push("left " + c.seat), s.stubborn),
    close: (c, s) => c.post({ seat: 1 }, { coins: s.coins }),
    view: (c, s, seat) => ({ seat, coins: s.coins++, context: Object.keys(c) }),
    deadline: (c, s) => s.due,
    results: (c, s, seat) => ({ coins: { value: s.coins * seat, total: true }, none: undefined }),
    picture: (c, view, told) => view.coins + " after " + told.map((one) => one.event).join(" "),
  },
  mail: {
    body: coins,
    accepts(c, s, body, from) {
      s.coins = body.coins = 1000;
      if (from.game !== "friend") return "a stranger";
    },
    receive(c, s, body, from) { s.coins += body.coins; s.log.push({ ...from }); },
    takeBack(c, s, body) { s.coins -= body.coins; },
  },`,
  `import * as v from "valibot"; const coins = v.object({ coins: v.number() });`,
);

function seated(options) {
  const room = TestRoom.start(rules, options);
  assert.deepEqual([room.join({ coins: 1 }), room.join({ coins: 2 })], [1, 2]);
  return room;
}
const toldTo = (room, seat) => room.told(seat).map(({ event }) => event);

/** OpenSSL's IV is the cipher's last four words: in its first form, the block and then the nonce. */
function keyStream(key, name, words) {
  const iv = Buffer.alloc(16);
  iv.writeBigUInt64LE(xxh3(name), 8);
  const bytes = createCipheriv("chacha20", key, iv).update(Buffer.alloc(4 * words));
  return Array.from({ length: words }, (_, index) => bytes.readUInt32LE(4 * index));
}

test("secret dice are the ChaCha20 key stream, as OpenSSL makes it", () => {
  const key = Buffer.from(Array.from({ length: 32 }, (_, index) => (index * 151 + 251) % 256));
  const room = seated({ seed: `0x${Buffer.from(key).reverse().toString("hex")}` });
  assert.equal(room.state.first, keyStream(key, "first/", 1)[0]);
  room.send(
    1,
    `const dice = c.secretDice("pile", 7);
    s.log = Array.from({ length: 40 }, () => dice.draw());
    dice.drawn = 17;
    s.again = [dice.draw(), dice.drawn];`,
  );
  const expected = keyStream(key, "pile/7", 40);
  assert.deepEqual(room.state.log, expected);
  assert.deepEqual(room.state.again, [expected[17], 18]);
});

test("a shuffle swaps from the last place down, with a draw for each but the first", () => {
  const dice = new Dice(1, "cards");
  // Of 4, 3 and 2 places these pick 1, 2 and 0: abcd, adcb, adcb, dacb.
  const draws = [2 ** 30, 2 ** 32 - 1, 0];
  dice.draw = () => draws.shift();
  assert.deepEqual(dice.shuffle([..."abcd"]), [..."dacb"]);
  assert.deepEqual([draws, dice.shuffle([]), dice.shuffle([1])], [[], [], [1]]);
});

test("secret dice can be neither kept nor sent, and show no key", () => {
  const room = seated();
  for (const use of [
    "s.dice = D",
    'c.tell("everyone", [D])',
    "c.post({ seat: 1 }, { coins: D })",
  ]) {
    const command = use.replace("D", 'c.secretDice("x")');
    assert.throws(() => room.send(1, command), /it is secret dice/);
  }
  room.send(1, 's.log = [{ ...c.secretDice("x") }, JSON.stringify(c)]');
  assert.deepEqual(room.state.log, [{ drawn: 0 }, '{"tick":0,"seat":1,"inRoom":true}']);
});

test("outside a room there are no seats and no secret dice", async () => {
  assert.throws(() => TestGame.start(rules), /^Error: g is played only in a room;/);
  const { rules: alone } = await buildGame(`room: { seats: 1, alsoAlone: true },
    apply(c, s, roll) { c.tell("everyone", 1); s.at = [c.seat, c.inRoom]; if (roll) c.secretDice("x"); },`);
  const game = TestGame.start(alone);
  assert.throws(() => game.send(true), /game\.ts:4: in apply.*no secret dice outside a room/);
  assert.deepEqual(caller(alone)({ call: "play", commands: [{ command: "false" }] }, "{}"), {
    applied: 1,
    state: '{"at":[0,false]}',
  });
});

test("a game with no rooms has no cipher, and can still be played in a room", async () => {
  const plain = await buildGame(
    `apply(c, s, roll) { s.seat = c.seat; if (roll) c.secretDice("x"); }`,
  );
  assert.deepEqual([/noble/.test(code), /noble-ciphers/.test(plain.code)], [true, false]);
  const room = TestRoom.start(plain.rules);
  assert.deepEqual([room.join(), room.join()], [1, "the room is full"]);
  room.send(1, false);
  assert.deepEqual([room.state, room.view(1), room.deadline], [{ seat: 1 }, undefined, undefined]);
  assert.throws(() => room.send(1, true), /only a game that has `room`/);
  assert.equal(room.deliver({}, { game: "g" }), "g takes no mail");
});

test("a room is described, and a game with no step can skip its ticks", async () => {
  const described = caller(rules)({ call: "describe" });
  assert.deepEqual(described, {
    ...described,
    has: ["advance", "room", "mail", "view"],
    seats: 2,
    roomTicksPerSecond: 4,
    brings: "friend/purse",
    sharedDice: "week",
    spectators: true,
  });
  assert.deepEqual((await served(""))({ call: "describe" }).has, ["advance"]);
  assert.deepEqual((await served("step() {}"))({ call: "describe" }).has, []);
});

test("each event reaches its audience, and a slip in one reaches nobody", () => {
  const room = seated();
  room.send(2, 'c.tell({ only: c.seat }, "a"); c.tell({ allBut: c.seat }, "b"); c.emit("c")');
  assert.deepEqual(
    [0, 1, 2].map((seat) => toldTo(room, seat).slice(2)),
    [["b"], ["b"], ["a"]],
  );
  for (const slip of [
    "{ only: undefined }",
    "{}",
    "1",
    '{ only: "1" }',
    "{ only: 1, allBut: 2 }",
  ]) {
    assert.throws(() => room.send(1, `c.tell(${slip}, "d")`), /an audience is/);
  }
});

test("a command that is refused, or throws, tells and posts nothing", () => {
  const sends = (n) =>
    `c.tell({ only: 1 }, ${n}); c.post({ room: "r" }, { coins: ${n} }); s.coins++;`;
  for (const end of ['return "no"', "null.x"]) {
    const commands = [sends(1), sends(2) + end, sends(3)].map((body, tick) => ({
      tick,
      seat: 1,
      command: JSON.stringify(body),
    }));
    const key = Buffer.alloc(32).toString("base64");
    const reply = caller(rules)({ call: "play", until: 9, key, commands }, '{"coins":0}');
    assert.deepEqual([reply.applied, reply.state], [1, '{"coins":1}']);
    assert.deepEqual(reply.told, [{ tick: 0, event: "1", only: 1 }]);
    assert.deepEqual(reply.posted, [{ room: "r", body: '{"coins":1}' }]);
  }
});

test("a join may be refused, and a leave may not", () => {
  const room = TestRoom.start(rules);
  assert.equal(room.join({ coins: 10 }), "too rich");
  assert.match(room.join({ coins: "1" }), /^what they bring does not fit: coins: /);
  assert.equal(room.join(), "what they bring is not JSON");
  assert.deepEqual([room.state.coins, room.told(1), room.join({ coins: 3 })], [0, [], 1]);
  assert.equal(room.send(2, ""), "nobody is in seat 2");
  room.send(1, 's.stubborn = "no"');
  assert.throws(() => room.leave(1), /in room\.leave.*a leave cannot be refused/);
  room.send(1, "delete s.stubborn");
  room.leave(1);
  assert.deepEqual(room.state.log, ["left 1"]);
  assert.deepEqual(room.posted, [{ to: { seat: 1 }, body: { coins: 3 } }]);
  assert.equal(room.join({ coins: 1 }), "the room has been closed");
});

test("a view has no tick, and what it changes reaches no other seat", () => {
  const room = seated();
  const reply = caller(rules)({ call: "look", seats: [0, 1, 2] }, room.text);
  const view = (seat) => JSON.stringify({ seat, coins: 3, context: ["content"] });
  assert.deepEqual(reply, {
    seats: [
      { view: view(0) },
      { view: view(1), results: [["coins", "3", { total: true }]] },
      { view: view(2), results: [["coins", "6", { total: true }]] },
    ],
  });
  assert.deepEqual(room.results(2), { coins: 6n });
  assert.equal(room.picture(1), "3 after joined,1 joined,2\n");
});

test("a deadline is a tick, and what is told on it is from no seat", () => {
  const room = seated();
  room.send(2, "s.due = 6.5");
  assert.equal(room.deadline, 7);
  room.send(2, "s.due = 7");
  assert.deepEqual(room.advance(20).told(1).at(-1), { tick: 7, event: ["rang", 0] });
  room.send(2, "s.due = 25; s.slip = 100");
  assert.throws(() => room.advance(10), /it told on tick 125, which is not from 20 to 30/);
});

test("a bot plays each seat", () => {
  assert.deepEqual(seated().bot(10).state.log, [1, 2, 1, 2]);
});

test("accepts may refuse, changes nothing, and is asked only of mail that can be refused", () => {
  const room = seated();
  assert.equal(room.deliver({ coins: 5 }, { game: "foe" }), "a stranger");
  assert.equal(room.deliver({ coins: 5 }, { game: "friend", seat: 2 }), undefined);
  assert.equal(room.deliver({ coins: 10 }, { game: "foe", room: "r", isReturn: true }), undefined);
  assert.equal(room.state.coins, 18);
  assert.deepEqual(room.state.log, [
    { game: "friend", room: "", seat: 2, isReturn: false },
    { game: "foe", room: "r", seat: 0, isReturn: true },
  ]);
  room.takeBack({ coins: 20 });
  assert.equal(room.state.coins, -2);

  const commands = [{ notice: "assuredMail", body: '{"coins":4}', fromGame: "foe" }];
  assert.equal(JSON.parse(caller(rules)({ call: "play", commands }, room.text).state).coins, 2);
});

test("a game that only sends takes no mail, and lets its own come back", async () => {
  const sender = await buildGame(
    `mail: { body: any }, apply: (c, s, n) => c.post({ player: "bo" }, n)`,
  );
  const game = TestGame.start(sender.rules);
  game.send(5);
  assert.deepEqual(game.posted, [{ to: { player: "bo" }, body: 5 }]);
  assert.equal(game.deliver(5, { game: "g" }), "g takes no mail");
  assert.equal(game.deliver(5, { game: "g", isReturn: true }), undefined);
});

test("a body that does not fit is refused, and cannot be posted", () => {
  for (const notice of ["mail", "assuredMail", "return", "takeBack"]) {
    for (const body of ['{"coins":"1"}', "null", "{", "[".repeat(40) + "]".repeat(40)]) {
      const commands = [{ notice, body, fromGame: "friend" }];
      const { refusal, ...rest } = caller(rules)({ call: "play", commands }, "{}");
      assert.match(refusal, /does not fit|not JSON|nested/);
      assert.deepEqual(rest, { applied: 0, state: "{}" });
    }
  }
  const room = seated();
  assert.throws(() => room.send(1, "c.post({ seat: 1 }, {})"), /the mail does not fit: coins/);
  for (const to of ['"bob"', "{ player: 1 }", "{ seat: -1 }", '{ guild: "g" }']) {
    assert.throws(() => room.send(1, `c.post(${to}, { coins: 1 })`), /an address is/);
  }
});

test("a definition's room and mail are checked", async () => {
  for (const [members, message] of [
    ["room: { seats: 101 }", /`room.seats` must be a whole number from 1 to 100/],
    ["room: { seats: 2, alsoAlone: true }", /`room.seats` must be 1/],
    ["room: { seats: 2, veiw() {} }", /did you mean `view`/],
    ["room: { seats: 1, brings: { question: 'q', answer: any } }", /`room.join` is missing/],
    ["mail: { body: any, receive() {} }", /`mail.takeBack` is missing/],
    ["mail: { body: any, receive() {}, takeBack() {} }", /`mail.accepts` is missing.*from.game/],
    [
      "room: { seats: 1, brings: { question: 'q', answer: any }, join() {} }",
      /`room.brings.game` is missing/,
    ],
  ]) {
    await assert.rejects(buildGame(members), message);
  }
});
