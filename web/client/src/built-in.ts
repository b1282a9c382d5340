import { readUrl } from "#read-url";

/** The bytes of the module of the built-in games, which `Library.load` reads if it is given none. */
export function readBuiltInModule(): Promise<Uint8Array> {
  return readUrl(new URL("./reprise.wasm", import.meta.url));
}
