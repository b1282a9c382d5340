import assert from "node:assert/strict";
import test from "node:test";
import { Dice } from "@reprise/sdk";
import { TestGame } from "@reprise/sdk/testing";
import { xxh3 } from "../dist/math/xxh3.js";
import { buildGame, buildSample, caller, root, served } from "./support.mjs";

const { rules: mine } = await buildSample("mine/game.ts");
const call = caller(mine);
const { files, ...description } = call({ call: "describe" });
const fresh = call({ call: "start", seed: "7", files }).state;
const order = (tick, command, server) => ({ tick, command: JSON.stringify(command), server });

test("describe", () => {
  assert.deepEqual(Object.keys(mine), ["serve", "locate", "parse"]);
  assert.deepEqual(Object.keys(files), ["ores.json"]);
  assert.deepEqual(description, {
    protocol: 1,
    name: "mine",
    summary: "Dig, and sell.",
    rulesVersion: 2,
    clock: "always-on",
    ticksPerSecond: 10,
    keyframeTicks: 3600,
    keys: "h hires",
    has: ["recap", "importSave"],
    questions: [
      { name: "price", summary: "What an ore sells for.", saves: 0, long: false },
      { name: "lead", summary: "How many more miners the first has.", saves: 2, long: false },
    ],
  });
});

test("packs load with their problems, and the 16 used last are kept", () => {
  const other = caller(mine);
  const load = (pack, files) => other({ call: "load", pack, files });
  assert.deepEqual(load(1, { ...files, "x.txt": "" }), { problems: [], read: ["ores.json"] });
  assert.deepEqual(load(2, {}).problems, [
    { file: "ores.json", path: "", message: "the pack has no such file" },
  ]);
  assert.equal(load(2, { "ores.json": '[{"id":"a","price":0}]' }).problems[0].path, "[0].price");
  assert.deepEqual(other({ call: "audit", pack: 2 }), { needsFiles: true });
  for (let pack = 2; pack <= 17; pack++) {
    load(pack, files);
    assert.equal(other({ call: "audit", pack: 1 }).problems[0].message, "too dear");
  }
  assert.deepEqual(other({ call: "audit", pack: 2 }), { needsFiles: true });
  assert.ok(other({ call: "audit", pack: 3 }).problems);
});

test("start, open and read", () => {
  const { setup, state } = call({ call: "start", seed: "1", setup: '{ "miners": 3.0 }' });
  assert.equal(setup, '{"miners":3}');
  assert.match(call({ call: "start", setup: '{"miners":"3"}' }).refused, /^miners: /);
  const want = ["cap", "finished", "scores", "picture"];
  assert.deepEqual(call({ call: "open", tick: 9, want }, state), {
    cap: 3001,
    finished: false,
    scores: [
      ["coins", "0"],
      ["miners", "3"],
    ],
    picture: "3 at 9",
  });
  const idle = fresh.replace('"miners":1', '"miners":0');
  assert.deepEqual(call({ call: "open" }, idle), { refused: "miners: there must be one" });
  const coins = (pair) =>
    call({ call: "read", want: ["scores"] }, fresh.replace("[0,0]", pair)).scores[0][1];
  assert.deepEqual(["[-1.5,0]", "[1,400]", "[-1,30]"].map(coins), [
    "-2",
    "9223372036854775807",
    "-9223372036854775808",
  ]);
});

test("play gives one result wherever it is cut", () => {
  const commands = [order(5, { hire: 1 }), order(5, { grant: 9 }, true), order(150, { hire: 2 })];
  const whole = call({ call: "play", until: 200, commands, listen: "all" }, fresh);
  let [state, events] = [fresh, []];
  for (let tick = 0; tick < 200; tick++) {
    const due = commands.filter((command) => command.tick === tick);
    call({ call: "open", tick }, state);
    const reply = call(
      { call: "play", tick, until: tick + 1, commands: due, listen: "all" },
      state,
    );
    [state, events] = [reply.state, [...events, ...reply.events]];
  }
  assert.deepEqual(whole, { applied: 3, events, state });
  assert.deepEqual(events[5], [5, '{"hired":1}']);
  assert.equal(mine.parse(state).dice.drawn, 200);
  const notable = call({ call: "play", until: 200, commands, listen: "notable" }, fresh);
  assert.deepEqual(
    notable.events,
    events.filter(([, event]) => !event.includes("tin")),
  );
});

test("a refused command changes nothing and emits nothing", () => {
  const first = { tick: 5, command: '{ "hire": 1e0, "more": 1 }' };
  const before = call({ call: "play", until: 8, commands: [first], listen: "all" }, fresh);
  assert.deepEqual(before.rewritten, [[0, '{"hire":1,"more":1}']]);
  const commands = [first, order(8, { hire: 1e6 }), order(9, { hire: 1 })];
  assert.deepEqual(
    call({ call: "play", until: 20, commands, listen: "all", want: ["cap"] }, fresh),
    { ...before, refusal: "not enough coins" },
  );
});

test("a command is hostile input", () => {
  const refusal = (command, server) => {
    const { refusal, ...rest } = call({ call: "play", commands: [{ command, server }] }, fresh);
    assert.deepEqual(rest, { applied: 0, state: fresh });
    return refusal;
  };
  assert.equal(refusal("{"), "the command is not JSON");
  assert.equal(refusal(""), "the command is not JSON");
  assert.equal(refusal('{"hire":1e999}'), "hire: the number is too large");
  assert.match(refusal('{"hire":1,"a":["\\udead"]}'), /^a\[0\]: it holds half of a character/);
  assert.match(refusal("[".repeat(1e5) + "]".repeat(1e5)), /nested more than 32 deep$/);
  assert.match(refusal('{"hire":0.5}'), /^hire: /);
  assert.ok(refusal(`{"hire":"x${"😀".repeat(1e4)}"}`).length < 400);
  assert.equal(refusal('{"grant":1}'), "only the server may give this command");
  assert.match(refusal('{"hire":1}', true), /^this is not a server command: grant: /);
  const issuers = ['{"grant":1}', '{"hire":1}', '{"grant":1,"hire":1}'].map(
    (command) => call({ call: "issuer", command }).server,
  );
  assert.deepEqual(issuers, [true, false, false]);
  const misfit = (command) => call({ call: "issuer", command }).refused;
  assert.match(misfit('{"grant":"1"}'), /^it is not a server command: grant: /);
  assert.equal(misfit("{"), "it is not a server command: the command is not JSON");
});

test("the bot, the keys, questions, the recap and the importer", () => {
  const dice = new Dice("18446744073709551615", xxh3("bot/") + 65537n);
  assert.deepEqual(call({ call: "bot", seed: "18446744073709551615", move: "65537" }, fresh), {
    wait: dice.between(0, 30),
  });
  assert.deepEqual(call({ call: "press", pressed: "h" }, fresh), { command: '{"hire":1}' });
  const price = (request) => call({ call: "ask", question: "price", request });
  assert.deepEqual(price('{"id":"tin"}'), { answer: '{"id":"tin","price":2}' });
  assert.deepEqual(price('{"id":"x"}'), { refused: "no such ore" });
  assert.match(price("").refused, /^id: /);

  const { state, ...report } = call({ call: "import", seed: "1", file: '{"men":4}' });
  assert.deepEqual(report, { tick: 7, timeMs: 0, notes: ["coins were dropped"] });
  assert.deepEqual(call({ call: "import", file: "{}" }), { refused: "it has no men" });
  const before = { tick: 2, state: fresh };
  assert.deepEqual(
    call({ call: "recap", tick: 9, before, events: [[3, '{"found":"a"}']] }, state),
    {
      data: '{"finds":1}',
      text: "3 hired in 7 ticks",
    },
  );
});

test("adopt migrates only for a change of rules, and then settles and validates", () => {
  const old = (men) => fresh.replace('"miners":1', `"men":${men},"pet":{"$Gone":1}`);
  const miners = (count) => fresh.replace('"miners":1', `"miners":${count}`);
  assert.equal(call({ call: "adopt", fromVersion: 1 }, old(4)).state, miners(5));
  assert.equal(call({ call: "adopt", fromVersion: 1 }, old(400)).state, miners(100));
  assert.equal(call({ call: "adopt" }, miners(400)).state, miners(100));
  assert.deepEqual(call({ call: "adopt", fromVersion: 1 }, old(13)), { refused: "unlucky" });
  assert.match(call({ call: "adopt", fromVersion: 1 }, old(-1)).refused, /^miners: /);
});

test("advance is sliced, is not used when stepping is asked for, and shows progress", async () => {
  const { rules } = await buildGame(
    `step(_, state) { state.steps++; },
    advance(context, state, ticks) {
      state.slices.push([context.tick, ticks]);
      context.tick += state.slip ?? ticks;
      context.emit("end", "notable");
    }`,
  );
  let beats = 0;
  const play = (more, state = '{"steps":0,"slices":[]}') =>
    caller(rules, () => beats++)({ call: "play", tick: 10, until: 20_010, ...more }, state);
  assert.deepEqual(play({ listen: "notable" }), {
    applied: 0,
    events: [
      [16_394, '"end"'],
      [20_010, '"end"'],
    ],
    state: '{"steps":0,"slices":[[10,16384],[16394,3616]]}',
  });
  assert.equal(beats, 2);
  assert.equal(play({ plain: true }).state, '{"steps":20000,"slices":[]}');
  assert.equal(beats, 2 + Math.ceil(20_000 / 64));
  assert.equal(play({ listen: "all" }).state, '{"steps":20000,"slices":[]}');
  assert.match(play({ listen: "notable" }, '{"slices":[],"slip":-1}').failed, /emitted on tick 9/);
  assert.ok(caller(rules)({ call: "bot" }, "{}").wait > 1e6);
});

test("a throw in apply is a refusal, and any other fault is a failure", async () => {
  const faulty = await served(
    `command: z.any().refine((command) => command !== "schema" || command.a.b),
    apply(context, state, command) {
      state.changed = true;
      if (command === "throw") deep(300, () => JSON.parse("{"));
      if (command === "library") deep(1e9);
      if (command === "text") throw "oops";
      if (command === "forged") throw new Error(String(new Error().stack).replace(/:\\d+:/g, ":300:"));
      if (command === "event") context.emit({ n: NaN });
      if (command === "false") return false;
      if (command === "promise") return Promise.reject(new Error());
    },
    step({ tick, content }) { if (tick === 57) content.n++; },
    content: () => ({ n: 1 }),
    scores: () => ({ gold: NaN }),
    bot: () => ({ plant: 1 })`,
    `import * as z from ${JSON.stringify(`${root}node_modules/zod`)}; import { deep } from "deep";`,
    {
      "node_modules/deep/index.js": "export const deep = (n, f) => (n ? deep(n - 1, f) + 1 : f());",
    },
  );
  const send = (command) =>
    faulty({ call: "play", files: {}, listen: "all", commands: [order(2, command)] }, "{}");
  const refusals = {
    schema: /^game.ts:3: in the command's schema, on tick 2: TypeError: /,
    throw: /^game.ts:6: in apply, on tick 2: SyntaxError: [^(]*($|\(line)/,
    library: /^game.ts:7: in apply, on tick 2: RangeError: .* \(thrown in deep\)$/,
    text: /^in apply, on tick 2: it threw "oops", which is not an Error/,
    forged: /^game.ts:9: in apply/,
  };
  for (const [command, why] of Object.entries(refusals)) {
    const { refusal, ...rest } = send(command);
    assert.match(refusal, why);
    assert.deepEqual(rest, { applied: 0, threw: true, state: "{}" });
  }
  assert.match(send("event").failed, /^game.ts:10: in apply, on tick 2: event.n: it is NaN/);
  assert.match(send("false").failed, /^in apply, on tick 2: it returned false, and must return/);
  assert.match(send("promise").failed, /rules cannot be async/);
  assert.match(
    faulty({ call: "play", until: 99 }, "{}").failed,
    /^game.ts:14: in step, on tick 57: TypeError: .* read only/,
  );
  assert.match(faulty({ call: "read", want: ["scores"] }, "{}").failed, /score "gold" is NaN/);
  assert.match(faulty({ call: "bot" }, "{}").failed, /"plant", not { command, wait }/);
});

test("a score may say how it is ranked", async () => {
  const ranked = await served(
    `command: z.any(), apply() {}, step() {}, scores: (_, state) => state`,
    `import * as z from ${JSON.stringify(`${root}node_modules/zod`)};`,
  );
  const read = (lap) =>
    ranked({ call: "read", files: {}, want: ["scores"] }, JSON.stringify({ lap }));
  assert.deepEqual(read({ value: 7.5, period: "week", lowestFirst: true, attempt: 3 }).scores, [
    ["lap", "7", { period: "week", lowestFirst: true, attempt: "3" }],
  ]);
  assert.deepEqual(read({ value: 7 }).scores, [["lap", "7", {}]]);
  assert.match(read({ value: 7, period: "daily" }).failed, /"lap" has the period "daily"/);
  assert.match(read({ value: 7, lowest: true }).failed, /"lap" has "lowest", and may have/);
  assert.match(read({ value: 7, lowestFirst: 1 }).failed, /must be true or false/);
  assert.match(read({ value: 7, attempt: "a" }).failed, /the attempt at "lap" is "a"/);
  assert.match(read({ period: "day" }).failed, /"lap" is an object, and must be a number/);
});

test("a key or a want that a later host may send is passed over, and a new call fails", async () => {
  const call = await served("finished: () => true");
  assert.deepEqual(call({ call: "read", later: 1, want: ["later", "finished"] }, "{}"), {
    finished: true,
  });
  assert.match(call({ call: "later" }).failed, /there is no call "later"/);
});

test("an async schema fails at its first use", async () => {
  const slow = await served(
    "command: z.any().refine(() => Promise.resolve(true))",
    'import * as z from "zod";',
  );
  assert.match(slow({ call: "play", commands: [order(0, 1)] }, "{}").failed, /schema is async/);
});

test("a studio's tests can play a bundle", async () => {
  const files = { "ores.json": [{ id: "gold", price: 50 }] };
  const game = TestGame.start(mine, { seed: 7, files }).advance(2);
  assert.equal(game.send({ hire: 1000 }), "not enough coins");
  assert.equal(game.sendAsServer({ grant: 10 }), undefined);
  assert.deepEqual(
    [game.tick, game.scores, game.picture],
    [2, { coins: 110n, miners: 1n }, "1 at 2"],
  );
  assert.deepEqual(game.events.at(-1), { tick: 2, event: { found: "gold" } });
  const copy = TestGame.open(mine, game.text, { tick: 2 });
  assert.equal(game.bot(300).tick, 302);
  assert.ok(game.state.miners > 5);
  assert.deepEqual(game.ask("lead", undefined, game, copy), { by: game.state.miners - 1 });
  assert.throws(() => TestGame.start(mine, { files: { "ores.json": 1 } }), /^Error: ores.json: /);

  const { rules: next } = await buildGame(
    "rulesVersion: 4, migrate: (old, from, { tick }) => ({ from, tick, coins: old.coins.$Decimal })",
  );
  assert.deepEqual(copy.migrate(next).state, { from: 2, tick: 2, coins: [1.1, 2] });
  assert.equal(copy.migrate(mine).text, copy.text);
});

test("chances are sent when asked for, rounded up, and never from a refused command", async () => {
  const raffle = await served(`
    apply({ reportChance }, _, { odds, refuse }) { reportChance("prize", odds, 1); return refuse; },
    step: ({ reportChance }) => reportChance("step", 0.5, false),`);
  const { state } = raffle({ call: "start", files: {} });
  const commands = [1 / 3, 1.5, -1, "1", null].map((odds) => order(1, { odds }));
  commands.push(order(2, { odds: 0.25, refuse: "no" }));
  const request = { call: "play", until: 3, commands };
  const { chances, ...rest } = raffle({ ...request, chances: true }, state);
  assert.deepEqual(chances, [
    [1, "step", 2 ** 30, 2 ** 31, false],
    [1, "prize", 715_827_883, 2 ** 31, true],
    [2, "step", 2 ** 30, 2 ** 31, false],
  ]);
  assert.deepEqual(rest, raffle(request, state));
  const many = raffle({ call: "play", until: 70_000, chances: true }, state);
  assert.equal(many.chances.length, 65_536);
});
