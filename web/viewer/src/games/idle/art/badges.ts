import { disc, flame, star } from "./glyph.ts";

/** The marks for an icon's corners: what each says, its colour, and its path on a grid of 12. */
export const BADGES = {
  locked: badge(
    "Locked",
    "#c9cdd2",
    "M2.5 5.5h1V4a2.5 2.5 0 0 1 5 0v1.5h1V10h-7zM5 5.5h2V4a1 1 0 0 0-2 0z",
  ),
  better: badge("Better than what is worn", "#6fdc9c", "M6 1.5L10.2 6H7.5v4h-3V6H1.8z"),
  worn: badge("Worn", "#8fd0e6", "M1.8 6.5l1.4-1.4L5 7l3.8-4.2 1.4 1.4L5 9.8z"),
  new: badge("New", "#ffe07a", star(6, 6, 5.2)),
  quick: badge("Quick: more xp, less worth keeping", "#ffd24a", "M7.5 1L2.5 7h3l-1 4 5-6h-3z"),
  boost: badge("Gives more xp", "#7fe0d0", "M6 1.5l4 3v2l-4-3-4 3v-2zM6 5.5l4 3v2l-4-3-4 3v-2z"),
  burning: badge("Burns", "#ff9a4d", flame(6, 10.5, 9.5)),
  opens: badge("Can be opened", "#e0b884", "M2 6h8v4H2zM1.8 4.2l7.5-2.4.6 1.8L2.4 6z"),
  enchanted: badge("Enchanted", "#c9a4ff", star(5, 7, 4) + star(8.5, 3.5, 2.5)),
  upgraded: badge("Upgraded", "#6fdc9c", "M5 2h2v3h3v2H7v3H5V7H2V5h3z"),
  cursed: badge(
    "Cursed",
    "#f08080",
    "M2 3.5L3.5 2 6 4.5 8.5 2 10 3.5 7.5 6 10 8.5 8.5 10 6 7.5 3.5 10 2 8.5 4.5 6z",
  ),
  set: badge("Part of a set", "#8fb8f0", disc(6, 3.8, 1.9) + disc(3.5, 8, 1.9) + disc(8.5, 8, 1.9)),
  poison: badge(
    "Poisonous",
    "#b4e05a",
    "M6 1.2q3.2 4.3 3.2 6.1a3.2 3.2 0 0 1-6.4 0q0-1.8 3.2-6.1z",
  ),
};
export type Badge = keyof typeof BADGES;

/** The rules never read a pack's badges, so they may be anything. */
export function isBadge(name: unknown): name is Badge {
  return typeof name === "string" && Object.hasOwn(BADGES, name);
}

function badge(words: string, colour: string, mark: string) {
  return { words, colour, mark };
}
