// Where a sync keeps what it has not sent.
import { browserTabs, type Tabs } from "./tabs/browser.js";
import type { Receipts } from "./tabs/receipts.js";

/** A sync's record, and the content pack that it last fetched. */
export interface Kept {
  record?: Uint8Array;
  pack?: Uint8Array;
  /** @internal Which orders of each tab the record accounts for. */
  receipts?: Receipts;
}

export type Part = "record" | "pack";

/** One player's. Several syncs may share it, and it belongs to the last to take it. */
export interface SyncStorage {
  /** Makes `owner` the owner and gives what is kept, in one step. */
  take(owner: string): Promise<Kept>;
  /** Replaces one part, durably. It gives false, and writes nothing, if `owner` is not the owner. */
  put(owner: string, part: Part, bytes: Uint8Array): Promise<boolean>;
  /** Deletes all that is kept, if `owner` is the owner. */
  clear(owner: string): Promise<void>;
  /** @internal The other tabs that have this storage, if they can be reached. */
  tabs?: Tabs;
}

/** It lasts as long as the program does. */
export function memoryStorage(): SyncStorage {
  let kept: Kept = {};
  let present = "";
  return {
    take(owner) {
      present = owner;
      return Promise.resolve({ ...kept });
    },
    put(owner, part, bytes) {
      if (owner === present) kept[part] = bytes;
      return Promise.resolve(owner === present);
    },
    clear(owner) {
      if (owner === present) kept = {};
      return Promise.resolve();
    },
  };
}

const STORE = "kept";

function openDatabase(onClosed: () => void): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("reprise-sync", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => {
      const database = request.result;
      // A connection that stayed open would hold up a deletion or a later schema, and every new tab.
      database.onversionchange = database.onclose = () => {
        database.close();
        onClosed();
      };
      resolve(database);
    };
    request.onerror = () => {
      reject(request.error ?? new Error("IndexedDB could not be opened"));
    };
  });
}

/**
 * In IndexedDB. `player` is any name that tells apart those who share a browser. Tabs that give the
 * same name share one game. A browser may evict it unless the page has been granted
 * `navigator.storage.persist()`. That is the page's to ask for, since Firefox asks the player.
 */
export function browserStorage(player: string): SyncStorage {
  let database: IDBDatabase | undefined;

  /** Runs one transaction. What `work` returns is read once that has been committed. */
  async function transact<T>(work: (store: IDBObjectStore) => () => T): Promise<T> {
    const opened = (database ??= await openDatabase(() => (database = undefined)));
    try {
      const transaction = opened.transaction(STORE, "readwrite", { durability: "strict" });
      const result = work(transaction.objectStore(STORE));
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => {
          reject(transaction.error ?? new Error("IndexedDB gave up a write"));
        };
      });
      return result();
    } catch (error) {
      // A browser may close the connection of a page that has been in the background.
      opened.close();
      database = undefined;
      throw error;
    }
  }

  const asOwner = (owner: string, write: (store: IDBObjectStore) => void) =>
    transact((store) => {
      const found = store.get([player, "owner"]);
      // There is none if the browser has cleared the site's data. The first to write then owns it.
      const owns = () => found.result === owner || found.result === undefined;
      found.onsuccess = () => {
        if (found.result === undefined) store.put(owner, [player, "owner"]);
        if (owns()) write(store);
      };
      return owns;
    });

  return {
    take: (owner) =>
      transact((store) => {
        store.put(owner, [player, "owner"]);
        const found = ["record", "pack", "receipts"].map(
          (part) => [part, store.get([player, part])] as const,
        );
        return () => Object.fromEntries(found.map(([part, { result }]) => [part, result]));
      }),
    put: (owner, part, bytes) => asOwner(owner, (store) => store.put(bytes, [player, part])),
    async clear(owner) {
      // The receipts stay, for a frozen tab that may yet give an order again.
      await asOwner(owner, (store) => {
        store.delete([player, "record"]);
        store.delete([player, "pack"]);
      });
    },
    tabs: browserTabs(player, {
      putRecord: (owner, record, receipts) =>
        asOwner(owner, (store) => {
          store.put(record, [player, "record"]);
          store.put(receipts, [player, "receipts"]);
        }),
      owner: () =>
        transact((store) => {
          const found = store.get([player, "owner"]);
          return () => String(found.result);
        }),
    }),
  };
}
