// stdlib has these in JavaScript alone. Of the engine's Math they use only what is exact.
import acos from "@stdlib/math-base-special-acos";
import acosh from "@stdlib/math-base-special-acosh";
import asin from "@stdlib/math-base-special-asin";
import asinh from "@stdlib/math-base-special-asinh";
import atan from "@stdlib/math-base-special-atan";
import atan2 from "@stdlib/math-base-special-atan2";
import atanh from "@stdlib/math-base-special-atanh";
import cbrt from "@stdlib/math-base-special-cbrt";
import cos from "@stdlib/math-base-special-cos";
import cosh from "@stdlib/math-base-special-cosh";
import exp from "@stdlib/math-base-special-exp";
import expm1 from "@stdlib/math-base-special-expm1";
import hypot from "@stdlib/math-base-special-hypot";
import ln from "@stdlib/math-base-special-ln";
import log10 from "@stdlib/math-base-special-log10";
import log1p from "@stdlib/math-base-special-log1p";
import log2 from "@stdlib/math-base-special-log2";
import pow from "@stdlib/math-base-special-pow";
import sin from "@stdlib/math-base-special-sin";
import sinh from "@stdlib/math-base-special-sinh";
import tan from "@stdlib/math-base-special-tan";
import tanh from "@stdlib/math-base-special-tanh";

type Unary = (x: number) => number;

// In every argument, `+x` coerces as the language's own functions do, and adding 0 turns -0 into 0,
// as saving does. The functions below also mend the cases where stdlib and the language differ.

function power(base: number, exponent: number): number {
  const x = +base + 0;
  const y = +exponent + 0;
  if (y === 0) return 1;
  if (Math.abs(x) === 1 && !Number.isFinite(y)) return NaN;
  if (!(x < 0)) return pow(x, y);
  if (x !== -Infinity && Math.floor(y) !== y) return NaN;
  return Math.abs(y % 2) === 1 ? -pow(-x, y) : pow(-x, y);
}

function angle(rise: number, run: number): number {
  const y = +rise + 0;
  const size = atan2(Math.abs(y), +run + 0);
  return y < 0 ? -size : size;
}

/** Beyond this, e^x overflows a little before half of it does. */
const NEAR_OVERFLOW = 709;

function halfExp(x: number): number {
  const root = exp(x / 2);
  return (root / 2) * root;
}

function hyperbolicCosine(value: number): number {
  const x = Math.abs(value);
  return x > NEAR_OVERFLOW ? halfExp(x) : cosh(x);
}

function hyperbolicSine(value: number): number {
  const x = +value + 0;
  return Math.abs(x) > NEAR_OVERFLOW ? Math.sign(x) * halfExp(Math.abs(x)) : sinh(x);
}

function length(...values: number[]): number {
  const sides = values.map(Math.abs);
  // Where it can neither overflow nor underflow, this is quicker, and exact for whole answers.
  const squares = sides.reduce((sum, side) => sum + side * side, 0);
  if (squares > 1e-280 && squares < Infinity) return Math.sqrt(squares);
  return sides.includes(Infinity) ? Infinity : sides.reduce((sum, side) => hypot(sum, side), 0);
}

/** The `**` operator. */
export function raise(base: unknown, exponent: unknown): unknown {
  if (typeof base === "bigint" && typeof exponent === "bigint") return base ** exponent;
  return power(base as number, exponent as number);
}

/** A `Math` that gives the same bits in every engine. Each name is spelt out, to be inlined. */
export function portableMath(random: () => never): Record<string, number | Unary | typeof power> {
  return {
    E: Math.E,
    LN10: Math.LN10,
    LN2: Math.LN2,
    LOG10E: Math.LOG10E,
    LOG2E: Math.LOG2E,
    PI: Math.PI,
    SQRT1_2: Math.SQRT1_2,
    SQRT2: Math.SQRT2,
    abs: Math.abs,
    ceil: Math.ceil,
    clz32: Math.clz32,
    floor: Math.floor,
    fround: Math.fround,
    imul: Math.imul,
    max: Math.max,
    min: Math.min,
    round: Math.round,
    sign: Math.sign,
    sqrt: Math.sqrt,
    trunc: Math.trunc,
    acos: (x: number) => acos(+x + 0),
    acosh: (x: number) => acosh(+x + 0),
    asin: (x: number) => asin(+x + 0),
    asinh: (x: number) => asinh(+x + 0),
    atan: (x: number) => atan(+x + 0),
    atanh: (x: number) => atanh(+x + 0),
    cbrt: (x: number) => cbrt(+x + 0),
    cos: (x: number) => cos(+x + 0),
    cosh: hyperbolicCosine,
    exp: (x: number) => (x === 1 ? Math.E : exp(+x)),
    expm1: (x: number) => expm1(+x + 0),
    log10: (x: number) => log10(+x + 0),
    log1p: (x: number) => log1p(+x + 0),
    log2: (x: number) => log2(+x + 0),
    sin: (x: number) => sin(+x + 0),
    sinh: hyperbolicSine,
    tan: (x: number) => tan(+x + 0),
    tanh: (x: number) => tanh(+x + 0),
    log: (x: number) => ln(+x + 0),
    atan2: angle,
    hypot: length,
    pow: power,
    random,
  };
}
