// What every season shares: the content's shape, the arithmetic, and how big numbers are kept.
import { savedClass } from "@reprise/sdk";
import Decimal from "break_infinity.js";
import * as z from "zod";

export const Tree = z.strictObject({
  id: z.string().regex(/^[a-z-]+$/),
  name: z.string(),
  price: z.number().positive(),
  applesPerSecond: z.number().positive(),
});
export type Tree = z.infer<typeof Tree>;

/** How many of each tree there are, by id. */
export type Planted = Record<string, number>;

export const priceOf = (tree: Tree, planted: Planted): Decimal =>
  Decimal.pow(1.15, planted[tree.id] ?? 0).mul(tree.price);

/** Trees of a kind pollinate each other, so four bear as much as eight alone. */
export const applesPerSecond = (trees: Tree[], planted: Planted): number =>
  trees.reduce((sum, tree) => sum + tree.applesPerSecond * (planted[tree.id] ?? 0) ** 1.5, 0);

export const format = (n: Decimal): string =>
  n.lt(1e6) ? String(Math.floor(n.toNumber())) : `${n.mantissa.toFixed(2)}e${n.exponent}`;

export const drawTrees = (trees: Tree[], planted: Planted): string[] =>
  trees.map(({ id, name }) => {
    const count = planted[id] ?? 0;
    return `${name.padEnd(11)}${String(count).padStart(3)} ${"♣".repeat(Math.min(count, 30))}`;
  });

export const savedDecimal = savedClass(Decimal, {
  write: (n) => [n.mantissa, n.exponent] as const,
  read: ([mantissa, exponent]) => Decimal.fromMantissaExponent_noNormalize(mantissa, exponent),
  immutable: true, // None is changed in place, so one may be in two places.
});
