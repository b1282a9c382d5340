// Which glyph a thing gets.

import { CREATURES } from "./creatures.ts";
import { GEAR } from "./gear.ts";
import type { Glyph } from "./glyph.ts";
import { GOODS } from "./goods.ts";
import { PLACES } from "./places.ts";

const BY_NAME = new Map(
  Object.entries({ ...GOODS, ...GEAR, ...CREATURES, ...PLACES }).flatMap(([names, glyph]) =>
    names.split(" ").map((name) => [name, glyph]),
  ),
);

/** For a thing of which nothing at all is known. */
export const UNKNOWN = "sack";

export function glyphOf(name: string): Glyph {
  return BY_NAME.get(name) ?? glyphOf(UNKNOWN);
}

/** The slots that are not named for what they hold. A "wolf-head" must not be taken for a helm. */
const WORN_ON = new Map(
  Object.entries({
    head: "helm",
    body: "cuirass",
    legs: "greaves",
    hands: "gauntlets",
    feet: "boots",
    weapon: "sword",
    ammo: "javelin",
  }),
);

const known = (name: string) => BY_NAME.has(name);

/** The last first, since that is the noun: a "wolf-pelt" is a pelt. */
function wordsOf(name: string): string[] {
  const words = name.split("-").reverse();
  return words.flatMap((word) => [word, word.replace(/s$/, "")]);
}

/**
 * The glyph for an icon, which a pack names as `author/slug`. For a slug that has none, the clues
 * are its words, those of the thing's id, and last the thing's `kind`, such as "tree" or "shield".
 * A word of the id may then pick a variety: the "tree" of "willow-grove" is a "willow-tree".
 */
export function chooseGlyph(icon: string, id: string, kind = ""): string {
  const slug = icon.slice(icon.indexOf("/") + 1);
  const name =
    [slug, ...wordsOf(slug), ...wordsOf(id), WORN_ON.get(kind) ?? kind].find(known) ?? UNKNOWN;
  const varieties = wordsOf(id).map((word) => `${word}-${name}`);
  return varieties.find(known) ?? name;
}
