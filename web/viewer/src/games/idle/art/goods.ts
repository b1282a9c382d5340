// What is dug, cut, caught, picked and dropped.

import { disc, dots, flat, leaning, pair, petal, round, star } from "./glyph.ts";
import type { Glyph, Glyphs, Stuff } from "./glyph.ts";

function logs(bark: "body" | Stuff, marks = "M15 10l7-4M21 19l5-3M24 23l3-2"): Glyph {
  return flat(
    {
      [bark]: ["M15 19l10-7q7 1 5 9l-9 7z", "M4 19l9-7 7 8-10 8z", "M9 10l11-7q7 1 5 9l-9 7z"],
      bone: [disc(7.5, 23.5, 5), disc(18, 23.5, 5), disc(12.7, 14.6, 5)],
      lines: disc(7.5, 23.5, 2) + disc(18, 23.5, 2) + disc(12.7, 14.6, 2) + marks,
    },
    "wood",
  );
}

/** A kind of fish, raw and cooked. Its back stands `depth` above its middle. */
function fish(kind: string, depth: number, fins: "body" | Stuff, marks: Glyph["layers"]): Glyphs {
  const [back, belly] = [16 - depth, 16 + depth];
  const bend = depth * 1.35;
  const body = `M1.5 16c5 ${-bend} 15 ${-bend} 23-1.5v3c-8 ${bend - 1.5}-18 ${bend - 1.5}-23-1.5z`;
  const tail = `M22 16l8.5 ${-2 - depth / 2}-2 ${2 + depth / 2} 2 ${2 + depth / 2}z`;
  const allFins = `${tail}M10 ${back + 2}l3-5.5q5 2 8 8zM12 ${belly - 2}l6 4.5 1-6z`;
  const whole = fins === "body" ? { body: [allFins, body] } : { [fins]: allFins, body };
  const eye = dots(6, 15);
  return {
    [kind ? `${kind}-fish ${kind}` : "fish"]: flat(
      {
        ...whole,
        light: `M3 17c6 ${depth - 1} 14 ${depth - 1} 21 0z`,
        ...marks,
        lines: `M9 ${back + 2}q2.5 ${depth - 2} 0 ${2 * depth - 4}`,
        eyes: eye,
      },
      "water",
    ),
    [kind ? `${kind}-cooked-fish` : "cooked-fish cooked"]: flat({
      ...whole,
      shade: [10, 14, 18].map((x) => `M${x + 1} ${17 - depth * 0.8}h1.6l-2.5 ${depth * 1.4}h-1.6z`),
      eyes: eye,
      cord: "M6 7q-2-2 0-4M22 8q-2-2 0-4",
    }),
  };
}

const EEL = "M3 9q2-5 9-4c15 1 15 11 5 13-7 1-6 5 0 5q7 0 13-4-3 9-13 9C3 28 3 15 15 13q5-1-2-2z";
const PELT = pair("M16 3h-3l-2 4-7-2 1 5 3 3v6l-4 4v5l7-3 3 2 2 3z");
const DROP = "M16 3c3 7 9 11 9 17q-1 9-9 9t-9-9c0-6 6-10 9-17z";

export const GOODS: Glyphs = {
  "ore mineral": flat({
    stone: "M3 21l3-11 9-5 11 4 4 12-7 7H9z",
    shade: "M30 21l-7 7H9l8-8z",
    body: ["M7 12l7-4 5 4-2 6-8 1z", "M19 17l5-5 4 7-6 5z", "M9 23l5-2 3 4-5 2z"],
    light: "M7 12l7-4 1 5zM19 17l5-5v6z",
  }),
  "block core": flat({
    body: "M4 10l12-6 12 6v13l-12 6-12-6z",
    light: "M4 10l12-6 12 6-12 6z",
    shade: "M16 16l12-6v13l-12 6z",
    lines: "M7 16l3 3v3M21 20l3-3",
  }),
  whetstone: flat({
    wood: "M2 20l19-9 9 5v4l-19 9-9-5z",
    body: "M5 15l16-8 7 4v5l-16 8-7-4z",
    light: "M5 15l16-8 7 4-16 8z",
    shade: "M12 19l16-8v5l-16 8z",
    glow: star(8, 7, 4),
  }),
  "bar ingot": flat({
    body: "M2 20l3-7 16-6 6 3 3 8-19 8z",
    light: "M5 13l16-6 6 3-16 6.5z",
    shade: "M11 16.5L27 10l3 8-19 8z",
    gleam: "M9 13l11-4",
  }),
  "shard crystal": flat({
    body: ["M10 28l-7-9 1-7 6 3 5 12z", "M18 28l4-12 7-3v7l-6 8z", "M13 29l-3-18 6-9 6 9-3 18z"],
    light: "M16 2v27h-3l-3-18z",
    lines: "M10 11l6 2 6-2",
  }),
  "stone-shard": flat({
    body: "M6 12l9-9 5 5 7 2-2 13-10 7-8-7z",
    light: "M6 12l9-9 2 12z",
    shade: "M17 15l10-5-2 13-10 7z",
    glow: "M16 8l3 7-3 4 2 6-4-6 3-4z",
  }),
  "rough-gem": flat({
    body: "M5 14l7-9 11 2 5 10-7 11-12-2z",
    light: "M5 14l7-9 11 2-4 6-7 2z",
    shade: "M19 13l9 4-7 11-4-7z",
    gleam: "M12 15l7-2-2 8z",
  }),
  "gem diamond amethyst": flat(
    {
      body: "M9 6h14l7 8-14 15L2 14z",
      light: "M9 6h7l-5 8H2zM16 6l5 8H11z",
      shade: "M21 14h9L16 29z",
      gleam: "M3 14h26M11 14l5 13 5-13",
    },
    "violet",
  ),
  "emerald-gem emerald": flat({
    body: pair("M16 3h-5L6 8v16l5 5h5z"),
    light: "M11 3h10l-2 5h-6l-2 2v12l-5 2V8z",
    shade: "M26 8v16l-5 5H11l2-5h6l2-2V10z",
    gleam: "M14 15l4-4M14 19l4-4",
  }),
  "rune-stone rune": flat({
    body: "M6 28V12q1-9 10-9t10 9v16z",
    shade: "M22 5q4 2 4 7v16h-4z",
    glow: "M11 8h2l7 5-5 4 5 7h-2l-5-6v6h-2zM13 10.5V16l3.5-3z",
  }),
  "logs log": logs("body"),
  "oak-logs": logs("stone", "M14 9l7-4M18 11l5-3.5M21 18l6-4M24 22l4-3"),
  "birch-logs": logs("steel", "M16 6l2 2M20 8l2 3M21 4l1 2M24 16l2 2M25 21l1 2M27 15l1 2"),
  "willow-logs": logs("leaf"),
  "blightwood-logs": logs("night"),
  "elder-logs": logs("violet"),
  kindling: flat({ shaft: ["M5 22L27 9", "M8 27L23 4", "M4 14l24 9"], red: "M13 12l4-1 2 9-4 1z" }),
  ash: flat({
    body: "M2 27q6-2 9-10 5-8 9 0 3 8 10 10z",
    light: "M11 17q5-8 9 0l-3-1-2 3z",
    sparks: dots(12, 23, 19, 22),
    cord: "M15 9q-2-2 0-3t0-3",
  }),
  nest: flat({
    water: [disc(11.5, 13, 3.5, 4.5), disc(20.5, 13, 3.5, 4.5), disc(16, 14, 3.5, 4.5)],
    body: "M2 15q14 5 28 0-1 12-14 12T2 15z",
    lines: "M5 19l11 4 11-4M9 24l12-5M12 19l11 5",
  }),
  acorn: flat({
    shaft: "M16 8l2-4",
    body: "M8 15h16q1 10-8 14-9-4-8-14z",
    stone: "M5 16q0-9 11-9t11 9z",
    gleam: "M11 19q0 4 3 6",
    lines: "M10 10l4 5M15 8l5 7M21 9l3 4",
  }),
  seed: flat({ body: DROP, lines: "M16 9q-4 9 0 18M17 10q6 9 3 16", gleam: "M10 20q0-3 2-6" }),
  "leaf foraging": flat(
    {
      stem: "M4 29l6-7",
      body: "M7 25Q2 6 28 4q1 24-21 21z",
      shade: "M7 25L28 4q1 24-21 21z",
      lines: "M7 25L23 9M12 20v-7M17 15v-5M12 20h7M17 15h6",
    },
    "leaf",
  ),
  ...fish("minnow", 4, "body", {}),
  ...fish("sprat", 4.5, "water", { sparks: dots(14, 15, 18, 15) }),
  ...fish("perch", 7, "red", { shade: "M11 9h2l-1 9zM15 9.5h2l-1 8zM19 11.5l2 1-1 5z" }),
  ...fish("trout", 6, "leaf", {
    shade: disc(13, 13, 1) + disc(16, 15.5, 1) + disc(19, 14, 1) + disc(13, 17, 1),
  }),
  ...fish("bleak", 5, "steel", { gleam: "M11 15h11" }),
  ...fish("pike", 4.5, "pine", { gleam: "M12 14l1 1M15 16l1 1M17 14l1 1M20 16h1" }),
  ...fish("carp", 8.5, "gold", { gleam: "M13 10q2 2 0 4 2 2 0 4M17 12q2 2 0 4 2 2 0 4" }),
  ...fish("smelt", 4, "violet", { gleam: "M11 15h11" }),
  ...fish("pale", 6.5, "bone", { light: "M2 16c5-8.5 15-8.5 22-1.5v3C16 24.5 7 24.5 2 16z" }),
  ...fish("char", 6, "fire", { sparks: dots(13, 14, 16, 18, 19, 15) }),
  ...fish("", 6, "body", {}),
  eel: flat({ body: EEL, gleam: "M12 7q9 1 10 5", eyes: dots(7, 7.5) }),
  "eel-cooked-fish": flat({ body: EEL, lines: "M14 6l-1 4M20 8l-2 3M15 14l1 3M10 17l3 2M15 24v3" }),
  "fish-bones fishbone": flat({
    wire: "M9 16h15M14 10q2 6 0 12M19 11q2 5 0 10",
    body: "M1 16q3-7 9-7v14q-6 0-9-7zM23 16l7-6-2 6 2 6z",
    sparks: dots(6.5, 14.5),
  }),
  "olives olive": flat({
    shaft: "M4 7q12 0 24 5",
    pine: [petal(14, 8, 11, -6), petal(20, 10, 9, 9)],
    body: [disc(9, 18, 5, 6.5), disc(19, 22, 5, 6.5)],
    gleam: "M7 18q0-3 2-4M17 22q0-3 2-4",
  }),
  bread: flat({
    body: "M2 20Q3 8 16 8t14 12q0 6-14 6T2 20z",
    shade: "M2 20q14 6 28 0 0 6-14 6T2 20z",
    light: [petal(11, 11, -3, 7), petal(17, 10, -2, 9), petal(23, 12, -2, 7)],
  }),
  meat: leaning({
    bone: pair("M16 18h-1.5v9q-4 1-3 4t4.5 1z"),
    body: pair("M16 1Q7 2 7 11q1 7 6 11h3z"),
    red: disc(16, 7, 6, 3.5),
    light: disc(16, 7, 2, 1.2),
  }),
  honeycomb: flat({
    body: ["M12 3h8l4 7-4 6h-8l-4-6z", "M5 16h7l4 6-4 7H5l-3-7z", "M20 16h7l3 6-3 7h-7l-4-7z"],
    shade: "M14 6h4l2 4-2 3h-4l-2-3zM7 19h3l2 3-2 4H7l-2-4zM22 19h3l2 3-2 4h-3l-2-4z",
  }),
  "sprig herb": flat({
    stem: "M16 30V8",
    body: [pair(petal(16, 25, -11, -5)), pair(petal(16, 18, -9, -7)), petal(16, 12, 0, -10)],
  }),
  "nettles-sprig nettles": flat({
    stem: "M16 30V14",
    body: [
      pair("M16 24l-3-5-3 1-1-3-3 1-4-1 2 4 2 1 1 3 3-1 2 2z"),
      pair("M16 2l-3 4h-1v3l-2 1 1 3-1 2 6 4z"),
    ],
    lines: "M16 7v11M6 20l8 3M26 20l-8 3",
  }),
  "wax beeswax": flat({
    body: "M3 13q13-11 26 0v8q-13 11-26 0z",
    light: disc(16, 13, 13, 5.5),
    lines: "M13 10.5h6l2.5 2.5-2.5 2.5h-6L10.5 13z",
  }),
  resin: flat({ body: DROP, light: disc(17, 22, 5, 4.5), gleam: "M10 20q0-3 3-7" }),
  flower: flat({
    stem: "M16 16v14",
    leaf: pair(petal(16, 29, -9, -4)),
    body: round(6, (dx, dy) => petal(16, 12, 10.5 * dx, 10.5 * dy, 0.45)),
    fire: disc(16, 12, 2.3),
  }),
  clover: flat({
    stem: "M16 16q0 10 5 14",
    body: round(3, (dx, dy) => disc(16 + 6.5 * dx, 15 + 6.5 * dy, 6)),
    gleam: "M16 15V7M16 15l-7 4M16 15l7 4",
  }),
  "seed-head poppy": flat({
    stem: "M16 20v10",
    body: [disc(16, 15, 8, 7.5), pair("M16 3l-2 2-5-2 3 5h4z")],
    lines: "M16 9v13M13 9q-4 6 0 12M19 9q4 6 0 12",
  }),
  bone: leaning({
    body: pair("M16 2q-5-4-7 1 0 4 4.5 5v16Q9 25 9 29q2 5 7 1z"),
    gleam: "M15 9v14",
  }),
  feather: leaning({
    body: "M16-2q8 8 6 17l-3 2 3 1q-1 6-6 9-7-4-7-12l3-1-3-2q1-8 7-14z",
    light: "M16-2v29q-7-4-7-12l3-1-3-2q1-8 7-14z",
    cord: "M16 4v29",
  }),
  hide: flat({ body: PELT, light: disc(16, 16, 4.5, 7) }),
  "pelt fur": flat({
    body: PELT,
    shade: "M16 4l3 8-1 3 2 4-4 9-4-9 2-4-1-3z",
    gleam: pair("M11 12l-1 3M11 19l-1 3"),
  }),
  wing: flat({
    body: "M3 24L9 5q13-2 21 10-6-1-7 5-6-2-8 5-6-4-12-1z",
    lines: "M9 5q10 4 14 15M9 5q5 9 6 20",
    wire: "M3 24L9 5q13-2 21 10",
  }),
  "silk web": flat({
    wood: "M7 3h18v4H7zM7 25h18v4H7z",
    body: "M9 7h14q2 9 0 18H9q-2-9 0-18z",
    lines: "M9 12l14-3M9 16l14-3M9 20l14-3M9 24l14-3",
    cord: "M24 18q6 1 5 8",
  }),
  "vial venom bottle potion": flat({
    steel: "M13 7h6v6q8 3 7 10-1 6-10 6T6 23q-1-7 7-10z",
    body: "M8 19h16q3 8-8 8.5Q5 27 8 19z",
    wood: "M12 3h8l-1 5h-6z",
    gleam: "M11 22q0 2 2 3",
  }),
  "tooth fang": flat({
    body: "M9 4q7-3 14 1 3 17-13 25 4-13-1-26z",
    shade: "M9 4q7-3 14 1l.5 5q-7-3-13 0z",
    gleam: "M15 12q1 6-1 11",
  }),
  horn: flat({
    body: "M4 18Q20 21 25 2q9 23-18 27z",
    shade: "M4 18l4 .5 3 10-4 .5z",
    lines: "M14 17l4 9M19 14l5 6M23 9l4 3",
  }),
  "coin coins obol": flat(
    {
      body: disc(16, 16, 13),
      shade: disc(16, 16, 9.5),
      light: "M8.5 21l5-10 3 5 2-3 5 8z",
      gleam: "M5.5 13q2-6 8-7.5",
    },
    "gold",
  ),
  idol: flat({
    body: [pair("M16 13H9l-1 8 3 4H8v4h8z"), pair("M16 4h-3L8 2l2 6q0 6 6 7z")],
    lines: "M11 18l5 3 5-3M11 25h10",
    sparks: dots(13.5, 9, 18.5, 9),
  }),
  "votive amphora vase": flat({
    wire: pair("M12 7Q4 6 8 15"),
    body: pair("M16 3h-6l3 4q0 3-4 6-3 7 5 13l-3 3h5z"),
    lines: "M9 14h14M10 20h12M10 18l2-2 2 2 2-2 2 2 2-2 2 2",
  }),
  "lyre harp": flat({
    cord: "M13 7v17M16 7v17M19 7v17",
    shaft: "M7 7h18",
    body: pair("M16 23q-8-1-6-9Q13 4 5 2q4 5 0 12-2 11 7 13l-1 3h5z"),
  }),
  "sack bag": flat(
    {
      body: pair("M16 4l-6-1 3 7q-9 6-8 14 1 5 11 5z"),
      red: "M11.5 9h9v2.5h-9z",
      lines: "M13 14q-3 3-3 7M19 14q2 2 3 5",
    },
    "wood",
  ),
};
