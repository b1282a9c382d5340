// Turns what is dropped, picked or attached into replays, content packs, modules and scripts.
import { filesOf, type Found } from "./dropped-files.ts";

export interface NamedBytes {
  name: string;
  data: Uint8Array;
}

export interface Pack {
  name: string;
  /** A dropped folder does not say which game it is for. */
  game?: string;
  files: NamedBytes[];
}

export interface InputFiles {
  replays: NamedBytes[];
  packs: Pack[];
  modules: NamedBytes[];
  scripts: NamedBytes[];
}

const MOST_FILES = 4096;
const MOST_BYTES = 2 ** 30;
const MOST_PACK_BYTES = 2 ** 26;
const MODULE_MAGIC = [0x00, 0x61, 0x73, 0x6d];
const REPLAY_MAGIC = [0x89, 0x52, 0x50, 0x4c];

function checkLimits(found: readonly Found[]): void {
  if (found.length > MOST_FILES) throw new Error(`that is more than ${MOST_FILES} files.`);
  if (found.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error("that is more than a page can hold (1 GiB). Try `reprise cut` first.");
  }
}

/** Gathers files by the first folder of their paths. Those in no folder are left out. */
export function foldersOf(files: readonly NamedBytes[]): Pack[] {
  const folders = new Map<string, Pack>();
  for (const { name: path, data } of files) {
    const [name = "", ...inside] = path.split("/");
    if (inside.length === 0) continue;
    const folder = folders.get(name) ?? { name, files: [] };
    folder.files.push({ name: inside.join("/"), data });
    folders.set(name, folder);
  }
  return [...folders.values()];
}

/** Files go by their bytes, but for a script, which has no mark. What else is in a folder is a pack. */
async function sort(all: readonly Found[]): Promise<InputFiles> {
  const found = all.filter(([path]) => !path.includes("/."));
  if (found.length === 0) throw new Error("it holds no files.");
  checkLimits(found);
  const input: InputFiles = { replays: [], packs: [], modules: [], scripts: [] };
  const rest: NamedBytes[] = [];
  for (const [path, file] of found) {
    const isLoose = !path.includes("/");
    const data = new Uint8Array(await file.arrayBuffer());
    const begins = (magic: number[]): boolean => magic.every((byte, i) => data[i] === byte);
    if (begins(MODULE_MAGIC)) {
      input.modules.push({ name: file.name, data });
    } else if (isLoose && /\.m?js$/i.test(file.name) && !begins(REPLAY_MAGIC)) {
      input.scripts.push({ name: file.name, data });
    } else if (begins(REPLAY_MAGIC) || isLoose) {
      input.replays.push({ name: file.name, data });
    } else {
      rest.push({ name: path, data });
    }
  }
  input.packs = foldersOf(rest);
  for (const { name, files } of input.packs) {
    if (files.reduce((sum, { data }) => sum + data.length, 0) > MOST_PACK_BYTES)
      throw new Error(`the folder ${name} holds more than a pack may (64 MiB).`);
  }
  return input;
}

export function readPicked(files: Iterable<File>): Promise<InputFiles> {
  return sort([...files].map((file) => [file.webkitRelativePath || file.name, file]));
}

export async function readDropped(transfer: DataTransfer): Promise<InputFiles> {
  const found: Found[] = [];
  for await (const each of filesOf(transfer)) {
    if (found.push(each) > MOST_FILES) break;
  }
  return sort(found);
}

/** What `reprise view` wrote into the page. Every `data`, and the module, is in base64. */
interface Attachments {
  replays?: { name: string; data: string }[];
  packs?: { game: string; files: { name: string; data: string }[] }[];
  module?: string;
  scripts?: { name: string; data: string }[];
}

export function readAttachments(): InputFiles {
  const text = document.getElementById("attachments")?.textContent ?? "{}";
  const { replays = [], packs = [], scripts = [], module } = JSON.parse(text) as Attachments;
  const decode = ({ name, data }: { name: string; data: string }): NamedBytes => ({
    name,
    data: Uint8Array.from(atob(data), (character) => character.charCodeAt(0)),
  });
  return {
    replays: replays.map(decode),
    packs: packs.map(({ game, files }) => ({ name: game, game, files: files.map(decode) })),
    scripts: scripts.map(decode),
    modules: module ? [decode({ name: "The attached module", data: module })] : [],
  };
}
