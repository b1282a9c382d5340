import { readEntries, type PackFiles } from "../../pack-files.ts";
import { spelt } from "../../words.ts";
import { isBadge, type Badge } from "./art/badges.ts";
import { STUFFS, type Palette } from "./art/glyph.ts";
import { chooseGlyph, glyphOf } from "./art/glyphs.ts";
import { forge, type Sword, type SwordStats } from "./art/sword.ts";

/** Anything that has a name and an icon, such as an item, an activity, a monster or a skill. */
export interface Thing {
  id: string;
  name: string;
  description: string;
  glyph: string;
  /** Drawn in place of the glyph. */
  sword?: Sword;
  palette: Palette;
  /** The rarity's name, its rank from 0 for common, and its letter if it has one. */
  rarity: string;
  rank: number;
  tag: string;
  badges: Badge[];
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
  slot?: string | null;
  stats?: Partial<SwordStats>;
  procedural?: string | null;
  badges?: unknown;
  quick?: boolean;
  xpBoost?: object | null;
  opens?: object | null;
  skill?: string;
  outputs?: { item: string }[];
  inputs?: { item: string }[];
}

/** The files of things, each with the glyph for an entry that suggests none. */
const KINDS = {
  items: "",
  rocks: "rock",
  trees: "tree",
  waters: "water",
  patches: "patch",
  recipes: "",
  monsters: "monster",
  ambushers: "bandit",
  zones: "zone",
  skills: "",
  gods: "idol",
  trader: "",
  halls: "hall",
  "first-steps": "coin",
};
export type Kind = keyof typeof KINDS;
const ACTIVITIES: Kind[] = [
  "rocks",
  "trees",
  "waters",
  "patches",
  "recipes",
  "monsters",
  "ambushers",
];

/** The glyphs for a page's own places, which are in no pack. */
const SIGNS = {
  bank: "chest",
  equipment: "cuirass",
  trader: "scales",
  highscores: "trophy",
  hall: "hall",
  wheel: "wheel",
  ring: "crossed-swords",
  fire: "talk",
  settings: "cog",
  more: "more",
  coin: "coin",
};
export type Sign = keyof typeof SIGNS;

/** The names and looks in a pack of the idle game. */
export class Pack {
  readonly #files: Record<string, Map<string, Entry>>;
  readonly #things = new Map<string, Thing>();

  constructor(game: PackFiles) {
    const names = [...Object.keys(KINDS), "materials", "rarities"];
    this.#files = Object.fromEntries(
      names.map((name) => [name, readEntries(game, `${name}.json`)]),
    );
  }

  /** In the pack's own order, which keeps like with like. */
  itemIds(): string[] {
    return this.#ids("items");
  }

  skillIds(): string[] {
    return this.#ids("skills");
  }

  /** Every thing of one file. */
  all(kind: Kind): Thing[] {
    return this.#ids(kind).map((id) => this.#thing(kind, id));
  }

  item(id: string): Thing {
    return this.#thing("items", id);
  }

  activity(id: string): Thing {
    return this.#thing(ACTIVITIES.find((kind) => this.#entry(kind, id)) ?? "recipes", id);
  }

  monsterHp(id: string): number {
    return (this.#entry("monsters", id) ?? this.#entry("ambushers", id))?.hp ?? 1;
  }

  skill(id: string): Thing {
    return this.#thing("skills", id);
  }

  god(id: string): Thing {
    return this.#thing("gods", id);
  }

  ware(id: string): Thing {
    return this.#thing("trader", id);
  }

  room(id: string): Thing {
    return this.#thing("halls", id);
  }

  step(id: string): Thing {
    return this.#thing("first-steps", id);
  }

  zone(id: string): Thing {
    return this.#thing("zones", id);
  }

  sign(id: Sign): Thing {
    return this.#derive({ id, icon: SIGNS[id] });
  }

  signs(): Thing[] {
    return Object.keys(SIGNS).map((id) => this.sign(id as Sign));
  }

  /** A row for each material, which has a glyph in that material at each rarity. */
  samples(icon: string): Thing[][] {
    return this.#ids("materials").map((material) => {
      const name = this.#entry("materials", material)?.name;
      return this.#ids("rarities").map((rarity) =>
        this.#derive({ id: material, name, icon, material, rarity }),
      );
    });
  }

  #ids(file: string): string[] {
    return [...(this.#files[file]?.keys() ?? [])];
  }

  #entry(file: string, id = ""): Entry | undefined {
    return this.#files[file]?.get(id);
  }

  #thing(kind: Kind, id: string): Thing {
    const entry = this.#entry(kind, id);
    if (!entry) return this.#derive({ id }, KINDS[kind]);
    const key = `${kind}/${id}`;
    const thing =
      this.#things.get(key) ??
      (kind === "recipes" ? this.#recipe(entry) : this.#derive(entry, KINDS[kind]));
    this.#things.set(key, thing);
    return thing;
  }

  /** A recipe looks like what it makes. All fires make the same, so a fire looks like its fuel. */
  #recipe({ id, name, skill, outputs = [], inputs = [] }: Entry): Thing {
    const fire = skill === "firemaking";
    const like = this.item((fire ? inputs : [...outputs, ...inputs])[0]?.item ?? id);
    return { ...like, id, name: name ?? like.name, badges: fire ? ["burning"] : like.badges };
  }

  #derive(entry: Entry, kind = ""): Thing {
    const { id, icon = "", stats, badges } = entry;
    const glyph = chooseGlyph(icon, id, entry.slot ?? kind);
    const rarity = this.#entry("rarities", entry.rarity);
    const forged = entry.procedural === "sword" || glyphOf(glyph) === glyphOf("sword");
    const own = [entry.quick && "quick", entry.xpBoost && "boost", entry.opens && "opens"];
    return {
      id,
      name: entry.name ?? spelt(id),
      description: entry.description ?? entry.line ?? "",
      glyph,
      sword:
        forged && stats ? forge(id, { attack: 0, strength: 0, speed: 0, ...stats }) : undefined,
      palette:
        this.#entry("materials", entry.material)?.palette ??
        STUFFS[glyphOf(glyph).usual ?? "steel"],
      rarity: rarity?.name ?? "",
      rank: rarity?.rank ?? 0,
      tag: rarity?.tag ?? "",
      badges: [badges, own].flat().filter(isBadge),
    };
  }
}
