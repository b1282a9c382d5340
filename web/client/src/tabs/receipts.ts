// How far each tab's orders have been taken. It is stored in one step with the record, so whichever
// tab leads next knows which of the orders that it is offered are new.
import type { Order } from "./messages.js";

const MOST_TABS = 32;
const RECENT_MS = 60_000;

export interface Receipt {
  tab: string;
  /** Of the last order that was applied or refused. */
  number: number;
  givenAt: number;
  /** Those that the tab may not have heard of. */
  refusals: { number: number; reason: string }[];
}

/** It is never changed, so that one which is being stored stays as it was. */
export interface Receipts {
  /** The tab that gave an order last is last. */
  readonly tabs: readonly Receipt[];
  /** An order given by then may have been taken, though there is no receipt for it. */
  readonly forgottenUntil: number;
}

export const NO_RECEIPTS: Receipts = { tabs: [], forgottenUntil: -Infinity };

export function receiptOf({ tabs }: Receipts, tab: string): Receipt {
  return tabs.find((one) => one.tab === tab) ?? { tab, number: 0, givenAt: 0, refusals: [] };
}

/** The order may have been taken, and its receipt dropped. */
export function isInDoubt({ forgottenUntil }: Receipts, { givenAt }: Order, now: number): boolean {
  // Or a clock that was once a year ahead would put a year's orders in doubt.
  const isClockSetBack = forgottenUntil > now + RECENT_MS;
  return isClockSetBack ? Math.abs(now - givenAt) > RECENT_MS : givenAt <= forgottenUntil;
}

/** Notes that `order` was taken. Its tab has heard the fate of all before `oldest`. */
export function withReceipt(
  receipts: Receipts,
  tab: string,
  { number, givenAt }: Order,
  oldest: number,
  reason?: string,
): Receipts {
  const refusals = receiptOf(receipts, tab).refusals.filter((one) => one.number >= oldest);
  if (reason !== undefined) refusals.push({ number, reason });
  const tabs = receipts.tabs.filter((one) => one.tab !== tab);
  tabs.push({ tab, number, givenAt, refusals });
  const forgotten = tabs.length > MOST_TABS ? tabs.shift() : undefined;
  const forgottenUntil = Math.max(receipts.forgottenUntil, forgotten?.givenAt ?? -Infinity);
  return { tabs, forgottenUntil };
}
