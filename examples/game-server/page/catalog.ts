// Names and kinds, from the pack that the game is played under.
import { RepriseError, type Game } from "@reprise/client";

export interface Entry {
  id: string;
  name: string;
  slot?: string;
  opens?: unknown;
  stats?: { heal?: number; favour?: number };
}

const ACTIVITY_FILES = ["rocks", "trees", "waters", "patches", "recipes", "monsters"];

export class Catalog {
  readonly item: (id: string) => Entry;
  readonly skill: (id: string) => Entry;
  readonly activity: (id: string) => Entry;

  constructor(game: Game) {
    this.item = index(game, ["items"]);
    this.skill = index(game, ["skills"]);
    this.activity = index(game, ACTIVITY_FILES);
  }
}

function index(game: Game, files: string[]): (id: string) => Entry {
  const entries = new Map<string, Entry>();
  for (const entry of files.flatMap((file) => read(game, file))) {
    if (!entries.has(entry.id)) entries.set(entry.id, entry);
  }
  // A recap or an old bout can name what a patch has since removed.
  return (id) => entries.get(id) ?? { id, name: id.replaceAll("-", " ") };
}

function read(game: Game, file: string): Entry[] {
  try {
    return JSON.parse(game.file(`${file}.json`)) as Entry[];
  } catch (error) {
    if (error instanceof RepriseError && error.code === "not-found") return [];
    throw error;
  }
}
