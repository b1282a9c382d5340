import type { Game } from "@reprise/client";
import { readEntries } from "../../pack-files.ts";
import { spelt } from "../../words.ts";

export interface Palette {
  highlight: string;
  primary: string;
  shadow: string;
}

/** Anything that has a name and an icon: an item, an activity, a monster or a skill. */
export interface Thing {
  id: string;
  name: string;
  description: string;
  glyph: string;
  palette: Palette;
  /** 0 is common. */
  rank: number;
  /** The rarity's letter, if it has one. */
  tag: string;
}

/** The keys of content entries that are read here. */
interface Entry {
  id: string;
  name?: string;
  description?: string;
  /** What a ware or a room has for a description. */
  line?: string;
  icon?: string;
  material?: string;
  rarity?: string;
  palette?: Palette;
  rank?: number;
  tag?: string;
  hp?: number;
  outputs?: { item: string }[];
  inputs?: { item: string }[];
}

const PLAIN: Palette = { highlight: "#c9f0dc", primary: "#6fbf99", shadow: "#2f6a52" };
const ACTIVITY_FILES = ["rocks", "trees", "waters", "patches", "recipes", "monsters", "ambushers"];

/** The pictures for a page's own places, which are in no pack. */
export type Sign =
  | "bank"
  | "equipment"
  | "trader"
  | "highscores"
  | "hall"
  | "wheel"
  | "ring"
  | "fire"
  | "settings"
  | "more"
  | "coin";

/** The names and looks in a pack of the idle game. */
export class Pack {
  readonly #items: Map<string, Entry>;
  readonly #activities: Map<string, Entry>;
  readonly #skills: Map<string, Entry>;
  readonly #gods: Map<string, Entry>;
  readonly #wares: Map<string, Entry>;
  readonly #rooms: Map<string, Entry>;
  readonly #steps: Map<string, Entry>;
  readonly #zones: Map<string, Entry>;
  readonly #materials: Map<string, Entry>;
  readonly #rarities: Map<string, Entry>;

  constructor(game: Game) {
    this.#items = readEntries(game, "items.json");
    this.#activities = readEntries(game, ...ACTIVITY_FILES.map((name) => `${name}.json`));
    this.#skills = readEntries(game, "skills.json");
    this.#gods = readEntries(game, "gods.json");
    this.#wares = readEntries(game, "trader.json");
    this.#rooms = readEntries(game, "halls.json");
    this.#steps = readEntries(game, "first-steps.json");
    this.#zones = readEntries(game, "zones.json");
    this.#materials = readEntries(game, "materials.json");
    this.#rarities = readEntries(game, "rarities.json");
  }

  /** In the pack's own order, which keeps like with like. */
  itemIds(): string[] {
    return [...this.#items.keys()];
  }

  skillIds(): string[] {
    return [...this.#skills.keys()];
  }

  item(id: string): Thing {
    return this.#thing(this.#items.get(id) ?? { id });
  }

  /** A recipe has no icon, and looks like what it makes, or else what it uses. */
  activity(id: string): Thing {
    const entry = this.#activities.get(id) ?? { id };
    const stack = entry.outputs?.[0] ?? entry.inputs?.[0];
    return this.#thing({ ...this.#items.get(stack?.item ?? ""), ...entry });
  }

  monsterHp(id: string): number {
    return this.#activities.get(id)?.hp ?? 1;
  }

  skill(id: string): Thing {
    return this.#thing(this.#skills.get(id) ?? { id });
  }

  god(id: string): Thing {
    return this.#thing(this.#gods.get(id) ?? { id });
  }

  ware(id: string): Thing {
    return this.#thing(this.#wares.get(id) ?? { id });
  }

  room(id: string): Thing {
    return this.#thing(this.#rooms.get(id) ?? { id });
  }

  step(id: string): Thing {
    return this.#thing(this.#steps.get(id) ?? { id });
  }

  zone(id: string): Thing {
    return this.#thing(this.#zones.get(id) ?? { id });
  }

  sign(id: Sign): Thing {
    return this.#thing({ id, icon: id });
  }

  #thing(entry: Entry): Thing {
    const {
      id,
      name,
      description = entry.line ?? "",
      icon = "",
      material = "",
      rarity = "",
    } = entry;
    const { rank = 0, tag = "" } = this.#rarities.get(rarity) ?? {};
    const palette = this.#materials.get(material)?.palette ?? PLAIN;
    const glyph = icon.slice(icon.indexOf("/") + 1);
    return { id, name: name ?? spelt(id), description, glyph, palette, rank, tag };
  }
}
