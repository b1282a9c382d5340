// The chances that rules report to an investigation.
import type { Chance } from "./protocol.js";

const MOST_CHANCES = 65_536;
const LONGEST_KIND = 64;
const OF = 0x8000_0000;

/** A faulty report is dropped, and not thrown at, since listening never changes a result. */
export function addChance(
  chances: Chance[],
  tick: number,
  kind: unknown,
  probability: unknown,
  lucky: unknown,
): void {
  if (chances.length === MOST_CHANCES || !Number.isSafeInteger(tick)) return;
  if (typeof kind !== "string" || typeof probability !== "number") return;
  if (!(probability >= 0 && probability <= 1)) return;
  // Rounded up, so that no luck seems rarer than it was.
  const ways = Math.ceil(probability * OF);
  chances.push([tick, kind.slice(0, LONGEST_KIND), ways, OF, Boolean(lucky)]);
}
