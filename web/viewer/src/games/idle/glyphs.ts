// The shapes of icons, on a grid of 32. A material gives each its colours.

export interface Glyph {
  /** Filled with the material. */
  body: string;
  /** Cut into the body. */
  lines?: string;
  /** A handle or a stem, behind the body. */
  wood?: string;
}

/** Under every name in content that the shape serves. */
const SHAPES: Record<string, Glyph> = {
  "ore scree": {
    body: "M4 20l4-10 9-4 9 6 3 10-8 5H9z",
    lines: "M8 10l7 6 11-4M15 16l-2 11M21 20l2 2",
  },
  "rock boulder": {
    body: "M2 27l3-11 6-3 4-8 8 3 3 9 4 10z",
    lines: "M11 13l5 6-2 8M16 19l7-4M23 8v7",
  },
  "block whetstone wax": {
    body: "M4 11l12-6 12 6v11l-12 6-12-6z",
    lines: "M4 11l12 6 12-6M16 17v11",
  },
  bar: { body: "M2 19l4-7 15-5 6 3 3 8-19 8z", lines: "M6 12l6 4 15-6M12 16l-1 10" },
  "gem rough-gem": { body: "M9 6h14l6 8-13 14L3 14z", lines: "M3 14h26M11 14l5 14 5-14-5-8z" },
  "shard resin tooth": {
    body: "M18 2l7 11-5 16-9-3-3-12z",
    lines: "M18 2l-3 13 5 14M8 14l7 1 10-2",
  },
  "logs kindling": {
    body: "M7 15L22 5q8 2 6 10L13 26q-10 0-6-11z",
    lines: "M7 15q9 0 6 11M10 20v1M16 14l7-5M18 18l6-4",
  },
  "tree sapling": {
    body: "M16 2l8 10h-4l8 11H4l8-11H8z",
    lines: "M12 12h5",
    wood: "M14 22h4v8h-4z",
  },
  "water wave shoal": {
    body: "M2 14q4-9 9-2 5-9 10 0 5-7 9 2v7q-14 11-28 0z",
    lines: "M7 18q3 3 6 0t6 0 6 0",
  },
  "fish eel": {
    body: "M2 16q9-13 21-3l7-5-2 8 2 8-7-5Q11 29 2 16z",
    lines: "M8 15v.5M12 11q3 5 0 10",
  },
  "cooked-fish fish-bones": {
    body: "M2 16q9-13 21-3l7-5-2 8 2 8-7-5Q11 29 2 16z",
    lines: "M10 12l-2 7M15 11l-3 10M19 13l-2 7",
  },
  "leaf sprig clover foraging olives": {
    body: "M5 26Q2 6 28 4q0 24-23 22z",
    lines: "M3 29L21 11M11 21v-7M15 17h7",
  },
  "patch weeds brush": {
    body: "M12 28Q9 19 2 14q8 0 11 7-1-11 3-18 4 8 3 18 4-8 11-8-7 6-10 15z",
    lines: "M16 14v12",
  },
  "flower seed-head": {
    body: "M16 3q5 0 4 5 6-2 6 3 0 3-4 4 3 5-1 6-3 1-5-3-2 4-5 3-4-1-1-6-4-1-4-4 0-5 6-3-1-5 4-5z",
    lines: "M14 12.5a2 2 0 1 0 4 0a2 2 0 1 0 -4 0",
    wood: "M15 17h2v13h-2z",
  },
  "seed acorn": { body: "M16 4q11 9 9 17-2 7-9 7t-9-7Q5 13 16 4z", lines: "M16 10q4 8 0 14" },
  nest: {
    body: "M3 16h4q1-10 8-5 8-7 10 5h4q-1 11-13 11T3 16z",
    lines: "M7 16h18M15 11v5M8 20l8 2 8-2",
  },
  honeycomb: {
    body: "M10 5h12l7 11-7 11H10L3 16z",
    lines: "M13 11h6l3 5-3 5h-6l-3-5zM10 5l3 6M22 27l-3-6M22 16h7",
  },
  ash: { body: "M2 26q6-3 10-13 4-6 8 0 4 10 10 13z", lines: "M13 21h1M18 18h1M20 23h1" },
  "flame firemaking": {
    body: "M17 2q0 7 6 12 5 6 1 12-3 4-8 4-10-1-10-10 0-5 4-8 0 4 2 4-1-9 5-14z",
    lines: "M16 19q5 5 0 8-4-3 0-8",
  },
  bread: {
    body: "M3 20q0-12 13-12t13 12q0 5-13 5T3 20z",
    lines: "M11 12l-2 5M17 11l-2 6M23 13l-2 5",
  },
  meat: {
    body: "M11 21q-3-9 4-15 7-4 12 2 3 7-4 12-6 3-12 1z",
    lines: "M18 9q4-1 6 3",
    wood: "M11 18l3 3-5 5q0 5-4 2-4-4 1-5z",
  },
  cooking: {
    body: "M3 11h26v4h-2q1 13-11 13T5 15H3zM13 6h6v3h-6z",
    lines: "M6 15h20M10 20q1 3 4 4",
  },
  bone: {
    body: "M9 20L20 9q-1-6 4-5 2 1 1 3 4-1 3 3-1 3-5 2L12 23q1 6-4 5-2-1-1-3-4 1-3-3 1-3 5-2z",
  },
  "horn sickle": { body: "M4 19q16 3 21-16 8 22-17 26z", lines: "M11 19l3 9M18 16l5 6" },
  "hide pelt silk": {
    body: "M12 3h8l2 4 7-1-4 8v5l4 8-8-2-5 5-5-5-8 2 4-8v-5L3 6l7 1z",
    lines: "M16 9v14",
  },
  "feather wing": {
    body: "M7 24Q6 6 28 3q-1 10-7 12l2 2q-6 8-16 7z",
    lines: "M3 29L21 10M13 19h6",
  },
  coin: {
    body: "M4 16a12 12 0 1 0 24 0a12 12 0 1 0 -24 0",
    lines: "M8 16a8 8 0 1 0 16 0a8 8 0 1 0 -16 0M16 12v8",
  },
  vial: {
    body: "M13 7h6v6q8 4 7 11-1 5-10 5T6 24q-1-7 7-11z",
    lines: "M8 20h16",
    wood: "M12 3h8v4h-8z",
  },
  lantern: {
    body: "M12 3h8l5 7-2 15 2 4H7l2-4-2-15z",
    lines: "M7 10h18M9 25h14M16 14q4 5 0 7-4-2 0-7",
  },
  lyre: {
    body: "M5 3h5v11q0 8 6 8t6-8V3h5v12q0 14-11 14T5 15z",
    lines: "M10 7h12M14 7v15M18 7v15",
  },
  "idol votive statue warden": {
    body: "M16 2q6 1 4 8l4 4-3 10h4v5H7v-5h4L8 14l4-4q-2-7 4-8z",
    lines: "M12 10h8M11 24h10M12 16l4 3 4-3",
  },
  "mark rune-stone": { body: "M9 4h14l4 6v15l-5 4H9l-4-5V9z", lines: "M13 9v15M13 9l7 4-7 4 7 7" },
  "anvil smithing": {
    body: "M2 9h28v4q-8 1-9 6 0 3 5 4v4H8v-4q5-1 5-4-1-3-5-4-5-2-6-6z",
    lines: "M9 13h13",
  },
  "heart hitpoints": { body: "M16 28Q1 18 3 10q5-10 13-1 8-9 13 1 2 8-13 18z" },
  "pickaxe mining": { body: "M7 5q13-4 19 2t2 18Q24 8 7 5z", wood: "M21 8l3 3L6 29l-3-3z" },
  "axe woodcutting": {
    body: "M16 8l5-5 4 5 5 2q0 9-9 11l-1-7z",
    lines: "M27 11q-1 5-5 7",
    wood: "M21 6l3 3L6 29l-3-2z",
  },
  "rod fishing": {
    body: "M3 27L24 3l2 2L6 29zM8 25a3 3 0 1 0 6 0a3 3 0 1 0 -6 0M25 5h1.5v15q3 1 2 4-3 4-7 0l1-2q3 4 4.5 1L25 21z",
  },
  "sword combat knife": {
    body: "M29 3l-1 7-14 12-4-4L22 4z",
    lines: "M25 7L13 19",
    wood: "M7 15l10 10-2 2-4-3-5 5-3-3 5-5-3-4z",
  },
  "spear javelin": {
    body: "M30 2q-1 11-8 12l-4-4q1-7 12-8z",
    lines: "M26 6l-6 6",
    wood: "M19 11l2 2L4 30l-2-2z",
  },
  "staff sorcery": { body: "M23 1l2 5 6 3-6 2-2 6-3-6-5-2 5-3z", wood: "M20 9l3 3L6 30l-3-2z" },
  shield: { body: "M16 3l11 4q1 16-11 23Q4 23 5 7z", lines: "M16 7v18M9 14h14" },
  helm: {
    body: "M6 27V15Q6 4 16 4t10 11v12l-7 2v-9l4-2v-3h-5l-2 6-2-6H9v3l4 2v9z",
    lines: "M16 4v8",
  },
  "horned-helm": {
    body: "M7 28V15Q1 12 3 3q2 6 7 7 6-5 12 0 5-1 7-7 2 9-4 12v13h-6v-8h-6v8z",
    lines: "M10 16h12",
  },
  cuirass: {
    body: "M11 4q5 5 10 0l8 4-2 7-4-1v7l2 6q-9 3-18 0l2-6v-7l-4 1-2-7z",
    lines: "M16 9v11M9 21h14",
  },
  greaves: { body: "M8 4h16l2 25h-8l-2-15-2 15H6z", lines: "M8 8h16M8 19h6M18 19h6" },
  boots: { body: "M8 4h12l-1 13 9 5q2 3 0 6H7z", lines: "M8 9h11M7 24h21" },
  gauntlets: {
    body: "M10 29l1-8-7-7 2-2 5 3V6l6-3 8 4v11l-3 4 1 7z",
    lines: "M11 22h11M16 6v7M20.5 7v6",
  },
  "cape cloak shroud": {
    body: "M11 4q5 3 10 0 5 9 8 22l-7 3-6-2-6 2-7-3q3-13 8-22z",
    lines: "M11 8q5 4 10 0M13 13l-3 15M19 13l3 15",
  },
  "hood bandit shade": {
    body: "M16 2q11 7 11 19l2 7H3l2-7Q5 9 16 2z",
    lines: "M16 10q8 7 0 14-8-7 0-14M14.5 16v.5M17.5 16v.5",
  },
  mask: {
    body: "M5 5q11 3 22 0 2 20-11 24Q3 25 5 5z",
    lines: "M9 13l4 1M23 13l-4 1M12 21q4 3 8 0",
  },
  ring: { body: "M5 16a11 11 0 1 0 22 0a11 11 0 1 0 -22 0M9 16a7 7 0 1 0 14 0a7 7 0 1 0 -14 0" },
  "gem-ring": {
    body: "M7 20a9 9 0 1 0 18 0a9 9 0 1 0 -18 0M10.5 20a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0 -11 0M12 2h8l3 4-7 5-7-5z",
  },
  "torc circlet wreath": {
    body: "M11 4l2 5q-6 3-5 9t8 6 8-6-5-9l2-5q9 4 8 14-2 11-13 11T3 18Q2 8 11 4z",
    lines: "M4 15l4 2M7 24l3-2M16 24v5M25 24l-3-2M28 15l-4 2",
  },
  "amulet pendant charm": {
    body: "M16 14l7 7-7 9-7-9z",
    lines: "M16 19v5",
    wood: "M5 3h2q2 9 9 11 7-2 9-11h2q-2 12-11 13Q7 15 5 3z",
  },
  "goat minotaur boar": {
    body: "M10 11Q3 9 5 2q3 5 9 6h4q6-1 9-6 2 7-5 9l7 3-7 2-2 9-4 5-4-5-2-9-7-2z",
    lines: "M13 15v1M19 15v1M14 23h4",
  },
  "wolf hound rat": {
    body: "M5 3l8 6h6l8-6v11l3 5-8 4-6 7-6-7-8-4 3-5z",
    lines: "M10 15l3 2M22 15l-3 2M14 24h4",
  },
  "crow owl harpy": {
    body: "M2 11l5-2q4-7 9 0 2 4 7 7l7 9-11-2-2 6h-2v-6q-8-2-8-10z",
    lines: "M10 9v.5M13 15q3 5 10 5",
  },
  bat: {
    body: "M13 7l3 3 3-3 1 6 5-5q6 5 5 14-4-4-6 0-4-3-8 4-4-7-8-4-2-4-6 0Q1 13 7 8l5 5z",
    lines: "M14 14v.5M18 14v.5",
  },
  "snake lizard": {
    body: "M27 8q-2-6-11-5Q6 5 8 13q2 4 10 6 4 3-2 4-7 1-13-1 5 9 16 7 9-2 6-10-2-4-10-7-2-3 3-2 6 2 9-2z",
    lines: "M21 6.5v.5",
  },
  spider: {
    body: "M10 17a6 8 0 1 0 12 0a6 8 0 1 0 -12 0M11 12L5 9V3h2v5l5 2zM21 12l6-3V3h-2v5l-5 2zM10 16H2v2h8zM22 16h8v2h-8zM11 21l-6 3v6h2v-5l5-2zM21 21l6 3v6h-2v-5l-5-2z",
    lines: "M14 13v.5M18 13v.5",
  },
  skeleton: {
    body: "M16 3q12 0 11 13 0 5-5 6v7H10v-7q-5-1-5-6Q4 3 16 3z",
    lines:
      "M9.5 15a2 2 0 1 0 4 0a2 2 0 1 0 -4 0M18.5 15a2 2 0 1 0 4 0a2 2 0 1 0 -4 0M14 25v4M18 25v4",
  },
  cyclops: {
    body: "M16 3q11 0 11 12l1 8q-3 6-12 6T4 23l1-8Q5 3 16 3z",
    lines: "M11 13a5 3 0 1 0 10 0a5 3 0 1 0 -10 0M16 13v.5M11 23h10",
  },
};

const BY_NAME = new Map(
  Object.entries(SHAPES).flatMap(([names, glyph]) => names.split(" ").map((name) => [name, glyph])),
);

/** A sack, for an icon of another pack's. */
const UNKNOWN: Glyph = {
  body: "M11 3h10l-2 7q9 6 8 14-1 5-11 5T5 24q-1-8 8-14z",
  lines: "M12 10h8",
};

export function glyphOf(name: string): Glyph {
  return BY_NAME.get(name) ?? UNKNOWN;
}
