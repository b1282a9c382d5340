// A tab's orders, each of which it offers to one leader after another until its fate is stored.
import * as checked from "../arguments.js";
import type { News } from "../sync-report.js";
import type { Command, Order } from "./messages.js";
import { receiptOf, type Receipt, type Receipts } from "./receipts.js";

export class Outbox {
  #orders: (Order & { tick: number })[] = [];
  #count = 0;
  /** The present leader's. */
  #receipt?: Receipt;

  constructor(readonly tab: string) {}

  get orders(): Order[] {
    return [...this.#orders];
  }

  /** The number of the first whose fate is not yet known. */
  get oldest(): number {
    return this.#orders[0]?.number ?? this.#count + 1;
  }

  get untaken(): Order[] {
    return this.#orders.filter(({ number }) => number > (this.#receipt?.number ?? 0));
  }

  /** Those that the leader's own counts leave out, as it has not taken them or has refused them. */
  get unloggedCount(): number {
    const refused = this.#receipt?.refusals.filter(({ number }) => number >= this.oldest);
    return this.untaken.length + (refused?.length ?? 0);
  }

  add(command: Command, tick: number, givenAt: number): Order {
    // A copy, as the rules will see it, since the page may change its own.
    const [, body] = checked.message(command);
    const copy = typeof body === "string" ? (JSON.parse(body) as Command) : body.slice();
    const order = { number: ++this.#count, givenAt, tick, command: copy };
    this.#orders.push(order);
    return order;
  }

  /** Lets go of those that are secured, and hands back any of them that were refused. */
  settle(taken: Receipts, secured: Receipts): News[] {
    this.#receipt = receiptOf(taken, this.tab);
    const { number, refusals } = receiptOf(secured, this.tab);
    return this.#letGo(number, (order) => refusals.find((one) => one.number === order)?.reason);
  }

  /** Hands back all that are left. */
  abandon(reason: string): News[] {
    return this.#letGo(Infinity, () => reason);
  }

  #letGo(last: number, reasonOf: (number: number) => string | undefined): News[] {
    const done = this.#orders.filter(({ number }) => number <= last);
    this.#orders = this.#orders.slice(done.length);
    const refusals = done.flatMap(({ number, tick, command }, index) => {
      const reason = reasonOf(number);
      if (reason === undefined) return [];
      const text = command instanceof Uint8Array ? "a command in bytes" : JSON.stringify(command);
      return { index: `${index}` as const, tick: `${tick}` as const, command: text, reason };
    });
    return refusals.length > 0 ? [{ kind: "handed-back", refusals }] : [];
  }
}
