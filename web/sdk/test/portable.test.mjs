import assert from "node:assert/strict";
import test from "node:test";
import { Dice } from "@reprise/sdk";
import { inEveryEngine } from "./engines.mjs";
import { buildGame, buildSample, caller } from "./support.mjs";

// Those that the language lets an engine approximate.
const APPROXIMATED = (
  "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 " +
  "pow sin sinh tan tanh"
).split(" ");

/** A digest of each function's results. Its text is run in every engine, bundled and bare. */
function mathDigests(names) {
  let seed = 1;
  const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const any = (i) => (next() - (i % 3 ? 0 : 0.5)) * [1, 2, 20, 700, 1e9, 1e-5, 1e200][i % 7];
  const digest = (compute) => {
    let hash = 0;
    for (let i = 0; i < 1500; i++) {
      const text = String(compute(any(i), any(i >> 3)));
      for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
    }
    return hash;
  };
  return Object.fromEntries([
    ...names.map((name) => [name, digest(Math[name])]),
    ["**", digest((x, y) => x ** y)],
    ["**=", digest((x) => (x **= 1.15))],
    ["1.15 ** n", digest((x) => 1.15 ** Math.floor(x))],
    ["globalThis", digest(globalThis.Math.tan)],
  ]);
}

/** Builds a game that answers with the value of any of these expressions. */
async function evaluator(expressions, imports) {
  const cases = expressions.map((text) => `() => (${text})`).join(",\n");
  const { rules } = await buildGame(
    `questions: { q: { summary: "", request: any, answer: (_, i) => [String([${cases}][i]())] } }`,
    imports,
  );
  const call = caller(rules);
  return (text) => {
    const reply = call({ call: "ask", question: "q", request: `${expressions.indexOf(text)}` });
    return reply.failed ?? JSON.parse(reply.answer)[0];
  };
}

test("in every engine", async (t) => {
  const digests = `(${mathDigests})(${JSON.stringify(APPROXIMATED)})`;
  const maths = await buildGame(
    `step(context) {
      const list = [1, 2].map((n) =>
        context.tick.missing.member + n);
    },
    picture() { const deeper = (n) => deeper(n + 1) + 1; return deeper(0) + ""; },
    start: () => ${digests}`,
  );
  const samples = await Promise.all(["mine/game.ts", "chess.ts", "orchard.ts"].map(buildSample));
  const cards = await buildGame(`room: { seats: 1 },
    start: (context) => context.secretDice("pile").shuffle([...Array(52).keys()])`);
  const results = await inEveryEngine({
    "maths.mjs": maths.code,
    "cards.mjs": cards.code,
    ...Object.fromEntries(samples.map(({ name, code }) => [`${name}.mjs`, code])),
    "main.mjs": `
      import maths from "./maths.mjs";
      import cards from "./cards.mjs";
      import mine from "./mine.mjs";
      import chess from "./chess.mjs";
      import orchard from "./orchard.mjs";
      function play(rules, until, command) {
        const serve = rules.serve();
        const { files } = JSON.parse(serve('{"call":"describe"}'));
        const state = serve(JSON.stringify({ call: "start", seed: "7", files })).split("\\n")[1];
        const commands = [{ tick: until, command: JSON.stringify(command) }];
        return serve(JSON.stringify({ call: "play", until, commands }) + "\\n" + state);
      }
      const failure = (request) => JSON.parse(maths.serve()(request + "\\n{}")).failed;
      export default () => ({
        bare: ${digests},
        bundled: JSON.parse(maths.serve()('{"call":"start"}').split("\\n")[1]),
        games: [
          play(mine, 500, { hire: 3 }),
          play(chess, 0, { move: "e4" }),
          play(orchard, 900, { plant: 7 }),
          play(orchard, 0, { plant: 0 }),
        ],
        pile: cards.serve()('{"call":"start","key":"${"Az9+/".repeat(8)}AAA="}').split("\\n")[1],
        illegal: JSON.parse(play(chess, 0, { move: "e5" }).split("\\n")[0]).refusal,
        thrown: failure('{"call":"play","until":1}'),
        overflow: failure('{"call":"read","want":["picture"]}'),
      });`,
  });
  const { node, ...others } = results;

  await t.test("every Math function and ** give one result, where the engines' own do not", () => {
    assert.equal(Object.keys(node.bundled).length, APPROXIMATED.length + 4);
    for (const other of Object.values(others)) assert.deepEqual(other.bundled, node.bundled);
    assert.notDeepEqual(others.javascriptcore.bare, node.bare);
    assert.notDeepEqual(others.spidermonkey.bare, node.bare);
  });
  await t.test("zod 3 and 4, valibot, break_infinity.js and chess.js play alike", () => {
    assert.deepEqual(
      node.games.map((reply) => JSON.parse(reply.split("\n")[0]).applied),
      [1, 1, 1, 0],
    );
    for (const other of Object.values(others)) assert.deepEqual(other.games, node.games);
  });
  await t.test("secret dice shuffle alike", () => {
    assert.equal(new Set(JSON.parse(node.pile)).size, 52);
    for (const other of Object.values(others)) assert.equal(other.pile, node.pile);
  });
  await t.test("a throw names its line", () => {
    for (const { thrown, overflow, illegal } of Object.values(results)) {
      assert.match(thrown, /^game.ts:5: in step, on tick 1: TypeError: /);
      assert.match(overflow, /^game.ts:7: in picture, on tick 0: /);
      assert.equal(
        illegal,
        "chess.ts:12: in apply, on tick 0: Error: Invalid move: e5 (thrown in chess.js)",
      );
    }
  });
});

test("Math is within a few units in the last place of Node's, special cases too", async () => {
  const { rules } = await buildGame(
    `classes: { M: savedClass(Map, { write: () => 0, read: () => Math }) }`,
  );
  const portable = rules.parse('{"$M":0}');
  const special = [NaN, 0, 0.5, 1, 2, 3, 10, 709.9, 710.3, 745, 5e-324, 1e-200, 1e22, 1e308];
  special.push(Infinity, 1 - 2 ** -53, 2 ** 31 + 1, 2 ** 53 - 1, 2 ** 64, Math.PI / 2);
  special.push(...special.map((x) => 0 - x), "2", null, undefined);
  const dice = new Dice(1, "accuracy");
  const any = () =>
    (dice.fraction() - 0.4) * 10 ** [0, 1, 3, dice.between(-300, 300)][dice.pick(4)];
  const cases = special.flatMap((x) => special.map((y) => [x, y]));
  for (let i = 0; i < 3000; i++) cases.push([any(), any()]);
  cases.push([], [3], [2, 3, 6], [NaN, 1, Infinity], [1e200, 1e200, 1e200]);

  for (const name of APPROXIMATED) {
    assert.notEqual(portable[name], Math[name]);
    for (const given of cases) {
      const [ours, theirs] = [portable[name](...given), Math[name](...given)];
      const close = Math.abs(ours - theirs) <= Math.abs(theirs) * 2 ** -50 + 5e-324;
      if (Number.isFinite(theirs) ? close : Object.is(ours, theirs)) continue;
      assert.fail(`${name}(${given}) is ${ours}, not ${theirs}`);
    }
  }
  for (let n = 0; n <= 22; n++) {
    assert.equal(portable.pow(10, n), Number(`1e${n}`));
    assert.equal(portable.log10(Number(`1e${n}`)), n);
  }
  assert.equal(portable.hypot(20, 99), 101);
  assert.throws(() => portable.pow(2n, 2n), TypeError);
  // An engine's newer members, such as f16round, are not everywhere.
  const missing = Object.getOwnPropertyNames(Math).filter((name) => !(name in portable));
  assert.deepEqual(
    missing.filter((name) => !/^(f16round|sumPrecise)$/.test(name)),
    [],
  );
});

test("rewriting keeps the language's meaning, but for -0", async () => {
  const expected = {
    "2n ** 70n": "1180591620717411303424",
    "((o, i) => { o[i++] **= 3n; return o[0] + BigInt(i); })([2n], 0)": "9",
    "2 ** 3 ** 2": "512",
    "(-2) ** 3": "-8",
    "Math.pow(1.15, 77.7) === 1.15 ** 77.7 && 1.15 ** 77.7 === FOLDED": "true",
    "7n / (1n + 1n)": "3",
    "12 / (id(1), 6) / id(4 / id(2))": "1",
    "1 / -0": "Infinity",
    "((x) => (x /= Math.round(-0.2)))(1)": "Infinity",
    "(-0) ** -1": "Infinity",
    "Math.atan2(-0, -1)": String(Math.PI),
    "Object.is(id(-0), 0) && Object.is(NaN, NaN)": "true",
    "[globalThis, window, self, global].every((g) => g.Math === Math && g.Map === Map)": "true",
    "1 / new (class { toLocaleString() { return 4; } })().toLocaleString()": "0.25",
    "id(undefined)?.name.localeCompare('a').length": "undefined",
    "new Date(Date.UTC(2030, 0, 31)).toISOString()": "2030-01-31T00:00:00.000Z",
    "new Date('2030-01-31T01:00+01:00').getUTCHours()": "0",
    "typeof process + typeof document": "undefinedundefined",
    "Function('return this')() === globalThis && id instanceof Function": "true",
    "Object.keys({ eval })": "eval",
  };
  const value = await evaluator(
    Object.keys(expected),
    "const FOLDED = 1.15 ** 77.7; const id = (x) => x;",
  );
  for (const [text, result] of Object.entries(expected)) assert.equal(value(text), result, text);
});

test("what differs between machines throws, and the host's globals are untouched", async () => {
  const remedies = {
    "Math.random()": /new Dice/,
    "window.Math.random()": /new Dice/,
    "crypto.getRandomValues(new Uint8Array(1))": /new Dice/,
    "Date.now()": /context.tick/,
    "new Date()": /context.tick/,
    "Date()": /context.tick/,
    "globalThis.performance.now()": /context.tick/,
    "setTimeout(() => {})": /context.tick/,
    "Function('return this')().Date.now()": /context.tick/,
    "new Function('return Math.random()')()": /in the source/,
    "(0, eval)('Math.random()')": /in the source/,
    "eval('1')": /in the source/,
    "new Date(0).getHours()": /UTC/,
    "new Date(2030, 1)": /UTC/,
    "new Date('2030-01-31T12:00')": /with a zone/,
    "new Intl.NumberFormat()": /format them in the page/,
    "'a'.localeCompare('b')": /compare texts with </,
    "String.prototype.localeCompare.call('a', 'b')": /compare texts with </,
    "[1000]?.[0]['toLocaleString']()": /format them in the page/,
  };
  const host = () => [Object.keys(globalThis), Math.pow, Date.now, Error.stackTraceLimit];
  const before = host();
  const value = await evaluator(Object.keys(remedies), 'import * as z from "zod"; z.string();');
  Object.entries(remedies).forEach(([text, remedy], index) => {
    assert.match(value(text), remedy, text);
    assert.ok(value(text).startsWith(`game.ts:${3 + index}: `), value(text));
  });
  assert.deepEqual(host(), before);
});
