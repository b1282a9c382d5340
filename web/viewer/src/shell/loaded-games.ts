import { Library, RepriseError, type Replay } from "@reprise/client";
import type { Pack } from "./input-files.ts";
import { tryPack, type PackResult } from "./packs.ts";

export interface Opened {
  replay: Replay;
  library: Library;
}

/** What has been loaded, as bytes that can be sent to a worker. */
export interface GameFiles {
  builtIn: Uint8Array;
  modules: Uint8Array[];
  /** Only a sandbox runs these. */
  scripts: { game: string; rulesVersion: number; data: Uint8Array }[];
  packs: Pack[];
}

/** The modules and content packs that the page has been given. */
export class LoadedGames {
  /** Newest first, so that a dropped build of a built-in game is the one that runs. */
  readonly libraries: Library[];
  readonly gameFiles: GameFiles;

  private constructor(
    readonly builtIn: Library,
    bytes: Uint8Array,
  ) {
    this.libraries = [builtIn];
    this.gameFiles = { builtIn: bytes, modules: [], scripts: [], packs: [] };
  }

  static async load({ builtIn, modules, packs }: Omit<GameFiles, "scripts">): Promise<LoadedGames> {
    const loaded = new LoadedGames(await Library.load(builtIn), builtIn);
    for (const module of modules) await loaded.addModule(module);
    for (const pack of packs) loaded.addPack(pack);
    return loaded;
  }

  /** Gives the names of its games. */
  async addModule(bytes: Uint8Array): Promise<string[]> {
    const library = await Library.load(bytes);
    this.libraries.unshift(library);
    this.gameFiles.modules.push(bytes);
    for (const pack of this.gameFiles.packs) tryPack(library, pack);
    return library.games().map(({ name }) => name);
  }

  /** Gives the pack to the game that it is for, now or in a later module, and says how it went. */
  addPack(pack: Pack): PackResult[] {
    this.gameFiles.packs.push(pack);
    return this.libraries.flatMap((library) => tryPack(library, pack));
  }

  open(file: Uint8Array): Opened {
    const errors: RepriseError[] = [];
    for (const library of this.libraries) {
      try {
        return { replay: library.openReplay(file), library };
      } catch (error) {
        if (!(error instanceof RepriseError) || error.code !== "not-found") throw error;
        errors.push(error);
      }
    }
    // Lacking the content is nearer the mark than lacking the game.
    throw errors.find(({ message }) => message.includes("content")) ?? (errors[0] as RepriseError);
  }
}
