// What tabs need of a browser in order to share a game.
import type { Message } from "./messages.js";
import type { Receipts } from "./receipts.js";

/** Of the messages and the receipts. Tabs of different versions do not meet. */
export const PROTOCOL = "reprise-tabs-1";

/** A suspended page is frozen, or in the back/forward cache. A phone may freeze one unannounced. */
export type PageState = "visible" | "hidden" | "suspended";

/** What a `SyncStorage` must also do to be shared. */
interface SharedStorage {
  /** As `put`, of both in one step. */
  putRecord(owner: string, record: Uint8Array, receipts: Receipts): Promise<boolean>;
  owner(): Promise<string>;
}

export interface Channel {
  post(message: Message): void;
  close(): void;
}

/** One player's. */
export interface Tabs extends SharedStorage {
  /** As `navigator.locks.request`. */
  lock(options: LockOptions, hold: () => Promise<void>): Promise<unknown>;
  connect(hear: (message: Message) => void): Channel;
  /** Gives the page's state now, and at each change until `signal` is aborted. */
  watch(listener: (state: PageState) => void, signal: AbortSignal): void;
}

/** There are none in a worker, in an old browser, or at an origin that is not secure. */
export function browserTabs(player: string, storage: SharedStorage): Tabs | undefined {
  if (typeof document === "undefined" || !navigator.locks) return undefined;
  const name = `${PROTOCOL} ${player}`;
  return {
    ...storage,
    lock: (options, hold) => navigator.locks.request(name, options, hold),
    connect(hear) {
      const channel = new BroadcastChannel(name);
      channel.onmessage = ({ data }) => hear(data as Message);
      return { post: (message) => channel.postMessage(message), close: () => channel.close() };
    },
    watch(listener, signal) {
      let isSuspended = false;
      const report = (suspends = isSuspended) => {
        isSuspended = suspends;
        listener(isSuspended ? "suspended" : document.visibilityState);
      };
      window.addEventListener("pagehide", () => report(true), { signal });
      window.addEventListener("pageshow", () => report(false), { signal });
      document.addEventListener("freeze", () => report(true), { signal });
      document.addEventListener("resume", () => report(false), { signal });
      document.addEventListener("visibilitychange", () => report(), { signal });
      report();
    },
  };
}
