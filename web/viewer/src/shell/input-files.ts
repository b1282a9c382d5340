// Turns what is dropped, picked or attached into replays, content packs, modules and scripts.
import type { ContentFile } from "@reprise/client";

export interface NamedBytes {
  name: string;
  data: Uint8Array;
}

export interface Pack {
  name: string;
  /** A dropped folder does not say which game it is for. */
  game?: string;
  files: ContentFile[];
}

export interface InputFiles {
  replays: NamedBytes[];
  packs: Pack[];
  modules: NamedBytes[];
  scripts: NamedBytes[];
}

/** A file, and its path from the top of what was dropped. */
type Found = [path: string, file: File];

const MOST_FILES = 4096;
const MOST_BYTES = 2 ** 30;
const MODULE_MAGIC = [0x00, 0x61, 0x73, 0x6d];
const REPLAY_MAGIC = [0x89, 0x52, 0x50, 0x4c];

function checkLimits(found: readonly Found[]): void {
  if (found.length > MOST_FILES) throw new Error(`that is more than ${MOST_FILES} files.`);
  if (found.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error("that is more than a page can hold (1 GiB). Try `reprise cut` first.");
  }
}

/** Files go by their bytes, but for a script, which has no mark. What else is in a folder is a pack. */
async function sort(found: readonly Found[]): Promise<InputFiles> {
  checkLimits(found);
  const input: InputFiles = { replays: [], packs: [], modules: [], scripts: [] };
  for (const [path, file] of found) {
    const [folder = "", ...inside] = path.split("/");
    if (inside.some((name) => name.startsWith("."))) continue;
    const data = new Uint8Array(await file.arrayBuffer());
    const begins = (magic: number[]): boolean => magic.every((byte, i) => data[i] === byte);
    if (begins(MODULE_MAGIC)) {
      input.modules.push({ name: file.name, data });
    } else if (inside.length === 0 && /\.m?js$/i.test(file.name) && !begins(REPLAY_MAGIC)) {
      input.scripts.push({ name: file.name, data });
    } else if (begins(REPLAY_MAGIC) || inside.length === 0) {
      input.replays.push({ name: file.name, data });
    } else {
      let pack = input.packs.find(({ name }) => name === folder);
      if (!pack) input.packs.push((pack = { name: folder, files: [] }));
      pack.files.push({ name: inside.join("/"), data });
    }
  }
  return input;
}

export function readPicked(files: Iterable<File>): Promise<InputFiles> {
  return sort([...files].map((file) => [file.webkitRelativePath || file.name, file]));
}

async function walk(entry: FileSystemEntry, found: Found[]): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    found.push([entry.fullPath.slice(1), file]);
    if (found.length > MOST_FILES) checkLimits(found);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return;
    for (const child of batch) if (!child.name.startsWith(".")) await walk(child, found);
  }
}

export async function readDropped(transfer: DataTransfer): Promise<InputFiles> {
  // The browser empties the transfer at the first await.
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return readPicked(transfer.files);
  const found: Found[] = [];
  for (const entry of entries) await walk(entry, found);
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
