import assert from "node:assert/strict";
import test from "node:test";
import { buildGame, caller, served } from "./support.mjs";

test("whatever JSON would change is a fault that names its path", async () => {
  const faults = {
    "s.a = { b: [0, NaN] }": "state.a.b[1]: it is NaN",
    "s['a b'] = -1 / 0": 'state["a b"]: it is -Infinity',
    "s.a = undefined": "state.a: it is undefined",
    "s.a = [undefined]": "state.a[0]: it is undefined",
    "s.a = 1n": "state.a: it is a BigInt",
    "s.toJSON = () => 1": "state.toJSON: it is a function",
    "s.a = Symbol()": "state.a: it is a symbol",
    "s.a = { [Symbol()]: 1 }": "state.a: it has a symbol",
    "Object.defineProperty(s, 'a', { value: 1 })": "state: it has a symbol or a hidden property",
    "s.a = new Map()": "state.a: it is an instance of Map",
    "s.a = new Date(0)": "state.a: it is an instance of Date",
    "s.a = new (class Hero {})()": "state.a: it is an instance of Hero",
    "s.a = Object.create(null)": "state.a: it has no prototype",
    "s.a = [1, , 2]": "state.a[1]: it is a hole",
    "s.a = 'x'.match(/x/)": "state.a.index: it is a key on an array",
    "s.a = { get b() { return 1; } }": "state.a.b: it is a getter",
    "s.a = ['\\ud800']": "state.a[0]: it holds half of a character",
    "s.a = { '\\udc00': 1 }": 'state.a["\\udc00"]: it holds half of a character',
    "s.a = [{}]; s.b = s.a[0]": "state.b: it is the same object as state.a[0]",
    "s.a = { s }": "state.a.s: it is the same object as state,",
    "s.a = s.b = new Dice(1, 'a')": "state.a: it is the same object as state.b",
    "s.a = content.items[0]": "state.a: it is frozen, as a piece of the content is",
    "s.a = { $Dice: 1 }": "state.a: its only key is $Dice",
    "for (let i = 0; i < 56; i++) s = s.a = {}": `state${".a".repeat(56)}: it is nested more than 56`,
    "s.a = Array(1e6).fill(0)": "state.a: it makes over 1000000 values",
    "s.a = Decimal.pow(1.15, 5000).div(1e300)": "state.a: this Decimal is written as",
  };
  const cases = Object.keys(faults).map((text) => `(s) => { ${text} }`);
  const call = await served(
    `content: () => ({ items: [{ id: 1 }] }),
    classes: { Decimal: savedClass(Decimal, { write: (d) => d.toFixed(2), read: (t) => new Decimal(t) }) },
    apply({ content }, state, index) { [${cases}][index](state); }`,
    'import Decimal from "break_infinity.js";',
  );
  Object.values(faults).forEach((fault, index) => {
    const { failed } = call({ call: "play", files: {}, commands: [{ command: `${index}` }] }, "{}");
    assert.ok(failed?.startsWith(`after play, on tick 0: ${fault}`), `${fault}\n${failed}`);
  });
});

test("a state keeps its keys, their order and its instances", async () => {
  const { rules } = await buildGame(
    `classes: { Bag: savedClass(Map, { write: (map) => [...map], read: (pairs) => new Map(pairs) }) },
    start() {
      const half = Fixed.ratio(1, 2);
      const bag = new Map([["x", half]]);
      return { z: -0, a: half, b: half, bag, $gold: { $ref: "\\\\ud😀" }, s: new Stream(10, 255n) };
    }`,
  );
  const call = caller(rules);
  const { state } = call({ call: "start" });
  assert.equal(
    state,
    '{"z":0,"a":{"$Fixed":"0.5"},"b":{"$Fixed":"0.5"},"bag":{"$Bag":[["x",{"$Fixed":"0.5"}]]},' +
      '"$gold":{"$ref":"\\\\ud😀"},"s":{"$Stream":"000000000000000a:00000000000000ff"}}',
  );
  assert.equal(rules.parse(state).bag.get("x").toNumber(), 0.5);
  for (const text of [state, '{"__proto__":{"$Fixed":"1"},"b":1,"a":2}']) {
    assert.equal(call({ call: "play" }, text).state, text);
  }

  const refusals = {
    "{": "the state is not JSON",
    5: "the state is not an object",
    '{"a":[{"$Big":1}]}': "state.a[0]: it is a Big, and these rules have no such class",
    '{"a":{"$Dice":["x",0]}}':
      "state.a: it cannot be read as a Dice: SyntaxError: it is not a stream",
    '{"a":[1e999]}': "state.a[0]: the number is too large",
    '{"a":"\\ud800"}': "state.a: it holds half of a character, a lone surrogate",
  };
  for (const [text, refused] of Object.entries(refusals)) {
    assert.deepEqual(call({ call: "open" }, text), { refused });
  }
});

test("what only reads a state cannot change play, even if it writes", async () => {
  const call = await served(
    `validate(_, state) { if (state.sorts) state.list.sort(); },
    scores: (_, state) => ({ luck: state.rolls ? state.dice.draw() : 0, top: state.list.sort()[0] }),
    step(_, state) { state.first = state.list[0]; }`,
  );
  const dice = '{"$Dice":["0000000000000000:0000000000000000",0]}';
  for (const [fields, want] of [
    ['"sorts":true,"list":[2,1]', []],
    [`"rolls":true,"list":[2],"dice":${dice}`, ["scores"]],
    ['"list":[2,1]', []],
  ]) {
    const text = `{${fields}}`;
    const play = () => call({ call: "play", until: 1, want: ["scores"] }, text).state;
    call({ call: "open", want }, text);
    assert.deepEqual([play(), play()], Array(2).fill(`{${fields},"first":2}`));
  }
});
