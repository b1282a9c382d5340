// The files in a drop, with those of its folders. Chromium reads no folder's entries for a page
// that was opened from a disk, and other browsers give no handles, so there are two ways.

/** A file, and its path from the top of what was dropped. */
export type Found = [path: string, file: File];

type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;
type Item = DataTransferItem & { getAsFileSystemHandle?: () => Promise<Handle | null> };

async function* walkHandle(handle: Handle, path = handle.name): AsyncGenerator<Found> {
  if (handle.kind === "file") {
    yield [path, await handle.getFile()];
    return;
  }
  for await (const [name, child] of handle as unknown as AsyncIterable<[string, Handle]>) {
    if (!name.startsWith(".")) yield* walkHandle(child, `${path}/${name}`);
  }
}

async function* walkEntry(entry: FileSystemEntry): AsyncGenerator<Found> {
  if (entry.isFile) {
    const file = new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    yield [entry.fullPath.slice(1), await file];
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return;
    for (const child of batch) if (!child.name.startsWith(".")) yield* walkEntry(child);
  }
}

export async function* filesOf(transfer: DataTransfer): AsyncGenerator<Found> {
  // The browser empties the transfer at the first await.
  const items = [...transfer.items].map((item: Item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return { entry, handle: item.getAsFileSystemHandle?.() };
    return { file: item.getAsFile() };
  });
  for (const { entry, handle, file } of items) {
    const folder = await handle;
    if (folder) yield* walkHandle(folder);
    else if (entry) yield* walkEntry(entry);
    else if (file) yield [file.name, file];
  }
}
