import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { below, Dice, Fixed, Stream } from "@reprise/sdk";
import { xxh3 } from "../dist/math/xxh3.js";
import { root } from "./support.mjs";

// The twin of tests/kernel/math/vectors_test.cc.
test("Fixed and the dice give the digests that the C++ ones do", () => {
  const results = {};
  const note = (name, ...values) => (results[name] = `${results[name] ?? ""}${values.join(" ")} `);
  const addFixed = (...raws) => {
    const [a, b] = raws.map(Fixed.fromRaw);
    note("add", a.add(b).raw, a.sub(b).raw);
    note("mul", a.mul(b).raw, a.mul(b.floor()).raw);
    note("div", a.div(b).raw, a.div(b.floor()).raw);
    note("round", a.floor(), a.ceil(), a.round());
    note("text", a.toString());
    note("sqrt", a.sqrt().raw);
    note("sin", a.sin().raw, a.cos().raw);
    note("atan2", Fixed.atan2(a, b).raw);
    assert.equal(Fixed.parse(a.toString()).raw, a.raw);
  };
  const sizes = [0n, 1n, 1n << 31n, 1n << 32n, 3n << 32n, Fixed.PI.raw, Fixed.MAX.raw];
  for (const a of sizes) {
    for (const b of sizes) for (const x of [a, -a]) for (const y of [b, -b]) addFixed(x, y);
  }
  const dice = new Dice(1, "vectors");
  const draw64 = () => (BigInt(dice.draw()) << 32n) | BigInt(dice.draw());
  const anySize = () => (draw64() >> BigInt(1 + dice.pick(63))) * (dice.oneIn(2) ? -1n : 1n);
  for (let i = 0; i < 5000; i++) addFixed(anySize(), anySize());
  for (let source = ""; Buffer.byteLength(source) < 1100;) {
    const stream = new Stream(draw64(), "", source);
    note("stream", stream.draw(Number(draw64() >> 11n)));
    note("pick", dice.pick(stream.draw(0)));
    note("between", dice.between(-5, stream.draw(1) >>> 1));
    source += source.length === 300 ? "é" : String.fromCharCode(97 + dice.pick(26));
  }

  const digests = Object.keys(results)
    .sort()
    .map((name) => `${name} ${xxh3(results[name]).toString(16).padStart(16, "0")}\n`);
  assert.equal(digests.join(""), readFileSync(join(root, "tests/kernel/math/vectors.txt"), "utf8"));
});

test("a stream gives Random123's published Philox block", () => {
  const draws = [0, 1, 2, 3].map((index) => new Stream(0, 0n).draw(index));
  assert.deepEqual(draws, [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
  assert.equal(Dice.of(new Stream(0, 0n), 1).fraction(), 0xe169c58d / 2 ** 32);
  assert.deepEqual(
    [0.39, 0.4].map((p) => new Dice(0, 0n).chance(p)),
    [false, true],
  );
});

test("a bounded draw reaches both ends of its range and no further", () => {
  const draws = [0, 0x7fffffff, 0x80000000, 0xffffffff];
  assert.deepEqual(
    draws.map((draw) => below(draw, 6)),
    [0, 2, 3, 5],
  );
  assert.equal(below(0xffffffff, 0xffffffff), 0xfffffffe);
});

test("misuse is refused", () => {
  const dice = new Dice(1, "a");
  assert.throws(() => new Dice(1), /a seed and then a purpose/);
  assert.throws(() => dice.pick(2.5), /not 2.5/);
  assert.throws(() => dice.between(3, 2), /in order/);
  assert.throws(() => dice.stream.draw(-1), /index/);
  assert.throws(() => Fixed.ONE.mul(0.5), /Fixed.from/);
  assert.throws(() => Fixed.ONE < Fixed.PI, /operators do not work/);
  assert.equal(Fixed.from(-1.25).toString(), "-1.25");
  assert.ok(Fixed.from(Infinity).equals(Fixed.MAX));
});
