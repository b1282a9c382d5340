// Roots and trigonometry on a Fixed's raw units, step for step as in sim/kernel/math/fixed_math.cc,
// which explains them. "Qn" is an unsigned number with n fraction bits.

export const PI = 13_493_037_704n;
const QUARTER_TURN = 1n << 62n;
const HALF_TURN = 1n << 63n;
const TURNS_PER_RADIAN = 0x28be60db9391054a7f09d5f4n; // Q96.
const QUARTER_PI = 0xc90fdaa22168c234n; // Q64.

const SINE_TERMS = [1n << 63n];
for (let k = 1n; k < 8n; k++) SINE_TERMS.push((SINE_TERMS.at(-1)! / (k * (2n * k + 1n))) * 2n);
const ARCTANGENT_TERMS = [1n, 3n, 5n, 7n].map((odd) => (1n << 63n) / odd);

// atan(k / 16) in Q64.
// prettier-ignore
const ARCTANGENTS = [
  0x0000000000000000n, 0x0ffaaddb967ef4e3n, 0x1fd5ba9aac2f6dc6n, 0x2f72f6979cb6044dn,
  0x3eb6ebf25901bac5n, 0x4d89dcdc1faf2f34n, 0x5bd86507937bc239n, 0x6993bb0f308ff2dbn,
  0x76b19c1586ed3da2n, 0x832bf4a6d9867e2an, 0x8f005d5ef7f59f9bn, 0x9a2f80e671bdda20n,
  0xa4bc7d1934f70924n, 0xaeac4c38b4d8c080n, 0xb8053e2bc2319e73n, 0xc0ce85b8ac526640n,
  0xc90fdaa22168c234n,
];

export const magnitude = (n: bigint): bigint => (n < 0n ? -n : n);
const times = (n: bigint, fraction: bigint) => (n * fraction) >> 64n;
const alternatingSeries = (terms: bigint[], x: bigint) =>
  terms.reduceRight((sum, term) => term - times(sum, x), 0n);
const turnOf = (angle: bigint) => times(magnitude(angle), TURNS_PER_RADIAN);

function sineOfTurn(turns: bigint): bigint {
  const turn = BigInt.asUintN(64, turns);
  const withinHalf = turn % HALF_TURN;
  const acute = withinHalf > QUARTER_TURN ? HALF_TURN - withinHalf : withinHalf;
  const halfAngle = times(acute, QUARTER_PI) * 4n;
  const series = alternatingSeries(SINE_TERMS, times(halfAngle, halfAngle));
  const sine = (times(series, halfAngle) + (1n << 29n)) >> 30n;
  return turn >= HALF_TURN ? -sine : sine;
}

function arctangent(rise: bigint, run: bigint): bigint {
  const shift = BigInt(58 - run.toString(2).length);
  rise <<= shift;
  run <<= shift;
  const k = (16n * rise) / run;
  const slope = ((16n * rise - k * run) << 64n) / (16n * run + k * rise);
  const rest = times(alternatingSeries(ARCTANGENT_TERMS, times(slope, slope)), slope);
  return (ARCTANGENTS[Number(k)]! + 2n * rest + (1n << 31n)) >> 32n;
}

export function sqrt(raw: bigint): bigint {
  if (raw <= 0n) return 0n;
  const n = raw << 32n;
  // The root has at most 48 bits, so the float's is within one of it.
  let root = BigInt(Math.floor(Math.sqrt(Number(n)))) + 1n;
  while (root * root > n) root--;
  return root * root + root < n ? root + 1n : root;
}

export function sin(angle: bigint): bigint {
  const sine = sineOfTurn(turnOf(angle));
  return angle < 0n ? -sine : sine;
}

export function cos(angle: bigint): bigint {
  return sineOfTurn(turnOf(angle) + QUARTER_TURN);
}

export function atan2(y: bigint, x: bigint): bigint {
  const [rise, run] = [magnitude(y), magnitude(x)];
  if (rise === 0n && run === 0n) return 0n;
  const acute = rise <= run ? arctangent(rise, run) : PI / 2n - arctangent(run, rise);
  const angle = x < 0n ? PI - acute : acute;
  return y < 0n ? -angle : angle;
}
