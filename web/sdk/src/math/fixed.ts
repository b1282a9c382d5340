import { atan2, cos, magnitude, PI, sin, sqrt } from "./fixed-math.js";

const ONE = 1n << 32n;
const HALF = 1n << 31n;
const MOST = (1n << 63n) - 1n;
const LEAST = -MOST;

/** To the nearest, halves away from zero. x / 0 is the most there is, and 0 / 0 is 0. */
function divide(n: bigint, divisor: bigint): bigint {
  if (n === 0n) return 0n;
  const by = magnitude(divisor);
  const size = by === 0n ? MOST : (magnitude(n) + by / 2n) / by;
  return n < 0n !== divisor < 0n ? -size : size;
}

function whole(n: number | bigint): bigint {
  if (typeof n === "bigint" || Number.isInteger(n)) return BigInt(n);
  throw new RangeError(`${n} is not a whole number; make a Fixed of it with Fixed.from`);
}

const rawOf = (n: Fixed | number) => (n instanceof Fixed ? n.raw : whole(n) << 32n);

/**
 * 32 whole bits and 32 fraction bits, equal to the C++ `Fixed`. Products and quotients round to the
 * nearest, halves away from zero, and everything saturates at `±Fixed.MAX`. One never changes, and
 * a state may hold it. A `number` given to its arithmetic must be whole.
 */
export class Fixed {
  static readonly ZERO = new Fixed(0n);
  static readonly ONE = new Fixed(ONE);
  static readonly MAX = new Fixed(MOST);
  static readonly PI = new Fixed(PI);

  /** In units of 2^-32. */
  readonly raw: bigint;

  private constructor(raw: bigint) {
    this.raw = raw > MOST ? MOST : raw < LEAST ? LEAST : raw;
  }

  static fromRaw(raw: bigint): Fixed {
    return new Fixed(whole(raw));
  }

  static whole(n: number | bigint): Fixed {
    return new Fixed(whole(n) << 32n);
  }

  static ratio(numerator: number | bigint, denominator: number | bigint): Fixed {
    return new Fixed(divide(whole(numerator) << 32n, whole(denominator)));
  }

  /** The nearest to a number. */
  static from(n: number): Fixed {
    if (Number.isNaN(n)) throw new RangeError("NaN is not a Fixed");
    const size = BigInt(Math.round(Math.min(Math.abs(n), 0x1_0000_0000) * 0x1_0000_0000));
    return new Fixed(n < 0 ? -size : size);
  }

  /** The nearest to a decimal, such as `"-1.25"`. */
  static parse(text: string): Fixed {
    const parts = /^(-?\d{1,40})(?:\.(\d{1,40}))?$/.exec(text);
    if (!parts) throw new SyntaxError('a Fixed is written as a decimal, such as "-1.25"');
    const places = parts[2] ?? "";
    return Fixed.ratio(BigInt(parts[1] + places), BigInt(`1${"0".repeat(places.length)}`));
  }

  /** The angle from the x axis to (x, y), in radians. (0, 0) gives 0. */
  static atan2(y: Fixed, x: Fixed): Fixed {
    return new Fixed(atan2(y.raw, x.raw));
  }

  add(other: Fixed | number): Fixed {
    return new Fixed(this.raw + rawOf(other));
  }

  sub(other: Fixed | number): Fixed {
    return new Fixed(this.raw - rawOf(other));
  }

  mul(other: Fixed | number): Fixed {
    const product = this.raw * rawOf(other);
    return new Fixed(product < 0n ? -((HALF - product) >> 32n) : (product + HALF) >> 32n);
  }

  div(other: Fixed | number): Fixed {
    return new Fixed(divide(this.raw << 32n, rawOf(other)));
  }

  neg(): Fixed {
    return new Fixed(-this.raw);
  }

  abs(): Fixed {
    return new Fixed(magnitude(this.raw));
  }

  /** A negative number gives 0. */
  sqrt(): Fixed {
    return new Fixed(sqrt(this.raw));
  }

  sin(): Fixed {
    return new Fixed(sin(this.raw));
  }

  cos(): Fixed {
    return new Fixed(cos(this.raw));
  }

  floor(): number {
    return Number(this.raw >> 32n);
  }

  ceil(): number {
    return Number(-(-this.raw >> 32n));
  }

  /** Halves go away from zero. */
  round(): number {
    return Number(divide(this.raw, ONE));
  }

  sign(): -1 | 0 | 1 {
    return this.compare(Fixed.ZERO);
  }

  /** -1 if this is the lesser, 1 if it is the greater, and otherwise 0. */
  compare(other: Fixed | number): -1 | 0 | 1 {
    const raw = rawOf(other);
    return this.raw < raw ? -1 : this.raw > raw ? 1 : 0;
  }

  equals(other: Fixed | number): boolean {
    return this.raw === rawOf(other);
  }

  toNumber(): number {
    return Number(this.raw) / 0x1_0000_0000;
  }

  /** The shortest decimal that `parse` reads back exactly. It has at most 10 places. */
  toString(): string {
    const size = magnitude(this.raw);
    for (let places = 0, scale = 1n; ; places++, scale *= 10n) {
      const scaled = (size * scale + HALF) >> 32n;
      if (divide(scaled << 32n, scale) !== size) continue;
      const fraction = places === 0 ? "" : `.${String(scaled % scale).padStart(places, "0")}`;
      return `${this.raw < 0n ? "-" : ""}${scaled / scale}${fraction}`;
    }
  }

  /** Without this, `a < b` and `a + b` would work on texts. */
  valueOf(): never {
    throw new TypeError("operators do not work on a Fixed; use add, compare or toNumber");
  }
}
