import { Library, RepriseError, type Replay } from "@reprise/client";
import type { Pack } from "./intake.ts";

export interface Opened {
  replay: Replay;
  library: Library;
}

/** What a shelf holds, as bytes that can be sent to a worker. */
export interface Stock {
  builtIn: Uint8Array;
  modules: Uint8Array[];
  packs: Pack[];
}

/** The modules and content packs that the page has been given. */
export class Shelf {
  /** Newest first, so that a dropped build of a built-in game is the one that runs. */
  readonly libraries: Library[];
  readonly stock: Stock;

  private constructor(
    readonly builtIn: Library,
    bytes: Uint8Array,
  ) {
    this.libraries = [builtIn];
    this.stock = { builtIn: bytes, modules: [], packs: [] };
  }

  static async load({ builtIn, modules, packs }: Stock): Promise<Shelf> {
    const shelf = new Shelf(await Library.load(builtIn), builtIn);
    for (const module of modules) await shelf.addModule(module);
    for (const pack of packs) shelf.addPack(pack);
    return shelf;
  }

  /** Gives the names of its games. */
  async addModule(bytes: Uint8Array): Promise<string[]> {
    const library = await Library.load(bytes);
    this.libraries.unshift(library);
    this.stock.modules.push(bytes);
    for (const pack of this.stock.packs) offer(pack, library);
    return library.games().map(({ name }) => name);
  }

  /** Gives the pack to every game that takes it, now or in a later module, and says how it went. */
  addPack(pack: Pack): Offer[] {
    this.stock.packs.push(pack);
    return this.libraries.flatMap((library) => offer(pack, library));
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

export interface Offer {
  game: string;
  /** The pack's hash, if the game took it. */
  hash?: string;
  problems?: string;
}

function offer(pack: Pack, library: Library): Offer[] {
  const games = new Set(library.games().map(({ name }) => name));
  return [...games]
    .filter((game) => game === (pack.game ?? game))
    .map((game) => {
      try {
        return { game, hash: library.addContent(game, pack.files) };
      } catch (error) {
        if (!(error instanceof RepriseError)) throw error;
        return { game, problems: error.message };
      }
    });
}
