// Where work is done, and what stands for a skill, a god, a ware, a room or a part of the page.

import { disc, dots, flame, flat, pair, petal, round, star } from "./glyph.ts";
import type { Glyph, Glyphs } from "./glyph.ts";

type Layers = Glyph["layers"];

const TRUNK = pair("M16 14h-2v11l-3 4h5z");
const CROWN = "M8 20q-7-2-4-8 0-5 5-5 2-5 7-4 5-1 7 4 5 0 5 5 3 6-4 8z";
const GRASS = "M11 29Q9 22 3 18q7 0 10 6 0-6 3-10 3 4 3 10 3-6 10-6-6 4-8 11z";
const RIPPLES = "M8 21q2 1.5 4 0M15 24q2 1.5 4 0M19 20q2 1.5 4 0";
const fir = (x: number, y: number) => `M${x} ${y}l5 8h-2l4 8h-14l4-8h-2z`;
const fry = (x: number, y: number) => `M${x} ${y}q5-6 11-1l4-3v8l-4-3q-6 5-11-1z`;
const tree = (layers: Layers) => flat({ body: TRUNK, ...layers }, "wood");
const pool = (behind: Layers, before: Layers = {}) =>
  flat({ ...behind, water: disc(16, 22, 13.5, 6.5), gleam: RIPPLES, ...before });
const bed = (heads: Layers) =>
  flat({ stem: "M16 26V9M14 26L8 13M18 26l6-13", leaf: GRASS, ...heads });
const blooms = (r: number) => [disc(7.5, 12, r), disc(24.5, 12, r), disc(16, 7, r)];
const FLAME = { fire: flame(16, 29, 27), glow: flame(16, 28, 12) };

export const PLACES: Glyphs = {
  "rock stone vein seam": flat({
    stone: "M1 28l3-12 6-3 4-9 9 3 3 9 5 12z",
    shade: "M23 7l3 9 5 12H17l3-11z",
    body: ["M14 9l5 1 1 6-4 3-4-4z", "M6 20l4-2 3 5-3 3-5-1z", "M20 21l4-3 3 6-5 2z"],
  }),
  scree: flat({
    body: [
      "M4 8l5-4 6 4-1 8-9 1z",
      "M13 15l6-3 5 5-2 6h-8z",
      "M2 20l6-4 7 5-1 7H3z",
      "M17 24l4-2 3 3-1 3h-6z",
      "M26 25l3-1 2 4h-5z",
    ],
    light: "M4 8l5-4 6 4-6 2zM2 20l6-4 7 5-7 1zM13 15l6-3 5 5z",
  }),
  tree: tree({ leaf: CROWN, lines: "M9 13q2 3 5 1M18 10q3 2 5 0M18 16q2 2 4 0" }),
  "pine-tree": tree({ pine: ["M16 11l12 14H4z", "M16 6l9 12H7z", "M16 1l6 10H10z"] }),
  "birch-tree": flat({
    steel: "M14 15h4v15h-4z",
    leaf: "M16 1q9 4 8 13-2 6-8 5-6 1-8-5Q7 5 16 1z",
    lines: "M14 22h2M16 25h2M14 28h2M16 18V8M16 14l4-4M16 16l-4-4",
  }),
  "willow-tree": tree({
    leaf: pair("M16 3Q2 3 3 25l3-5 2 5 2-8 2 3 2-7h2z"),
    lines: pair("M12 7q-5 4-6 12M14 9q-3 3-4 7"),
  }),
  "blightwood-tree": flat({
    night: "M10 29l4-5v-6l-9-4-2-7 4 5 7 2-1-7 3-5v7l2 4 5-3 2-6 1 8-8 6v6l4 5z",
    sparks: dots(7, 20, 26, 19),
  }),
  "elder-tree": flat({
    body: pair("M16 14h-5v10l-5 5h10z"),
    violet: CROWN,
    dark: "M13 29q0-7 3-7t3 7z",
    sparks: dots(9, 13, 16, 8, 22, 14),
  }),
  "brush bush bramble": flat({
    shaft: [pair("M14 28Q11 19 4 15M9 19l-1-9"), "M16 28V7M16 17l5-7M16 13l-4-7"],
    leaf: [petal(21, 11, 3, -7), petal(8, 12, -4, -6), petal(26, 17, 4, 6)],
  }),
  "sapling sprout": flat({
    stem: "M16 26q-1-7 1-13",
    leaf: [petal(16, 18, -13, -8, 0.5), petal(17, 14, 11, -11, 0.5)],
    wood: "M5 29q11-9 22 0z",
  }),
  "water pool": pool({
    stem: "M6 19V8M10 18l1-12",
    wood: [disc(6, 7, 1.3, 3), disc(11, 5, 1.3, 3)],
  }),
  "rain-water": pool({}, { steel: [petal(9, 5, 0, 7), petal(16, 2, 0, 7), petal(23, 7, 0, 7)] }),
  "cistern-water": flat({
    shaft: "M6 16V5h20v11",
    cord: "M16 5v10",
    stone: "M3 17q13-8 26 0v9q-13 7-26 0z",
    water: disc(16, 17.5, 10, 2.8),
    lines: "M3 22q13 6 26 0M10 24v4M21 24v4",
  }),
  "spring-water": pool({}, { steel: pair("M16 21h-1Q14 8 5 13q4-10 9-1l2-9z") }),
  "river-water": flat({
    leaf: "M2 9q14-6 28 0v19H2z",
    water: "M16 6h4q-5 4 3 8 7 6-1 14H6q14-7 7-12-5-5 3-10z",
    gleam: "M17 14l3 2M16 24l4-3",
  }),
  "tarn-water": flat({
    stone: "M2 21l8-16 6 9 5-7 9 14z",
    night: disc(16, 22, 13.5, 6.5),
    gleam: RIPPLES,
  }),
  "still-water": pool({ bone: "M18 2q-7 2-5 8 3 5 9 2-7-2-4-10z" }),
  "quarry-water": pool({ stone: ["M3 21V6h8v6h6v9z", "M21 21V9h7v12z"] }),
  shoal: flat({
    body: [fry(3, 7), fry(15, 15), fry(3, 24)],
    eyes: dots(6.5, 6.5, 18.5, 14.5, 6.5, 23.5),
  }),
  wave: flat({
    water: "M2 28Q3 5 18 4q9 0 10 9-6-4-9 1-2 8 11 9v5z",
    light: "M8 12q4-8 10-8 9 0 10 9-4-3-6-2-1-3-4-2-2-2-5 1z",
    gleam: "M8 25q0-7 4-11M13 25q-1-3 0-6",
  }),
  patch: bed({ body: blooms(3.6), sparks: dots(7.5, 12, 24.5, 12, 16, 7) }),
  "thyme-patch": bed({
    violet: [petal(8, 15, -3, -9), petal(24, 15, 3, -9), petal(16, 12, 0, -10)],
  }),
  "laurel-patch": flat({
    shaft: "M16 29V18",
    body: round(7, (dx, dy) => petal(16, 15, 13 * dx, 13 * dy, 0.35)),
  }),
  "bee-patch": flat({
    shaft: "M4 4h24",
    body: [disc(16, 24, 8, 4), disc(16, 19, 11, 4), disc(16, 14, 9.5, 3.5), disc(16, 9, 6, 3.5)],
    dark: disc(16, 21, 2.5),
  }),
  "resin-patch myrrh-patch frankincense-patch": flat({
    wood: pair("M16 3h-6v21l-4 5h10z"),
    leaf: pair(petal(10, 9, -8, -5)),
    lines: "M12 7l4 4 4-4",
    body: "M16 12c1 4 5 6 5 10q-1 4-5 4t-5-4c0-4 4-6 5-10z",
  }),
  "weeds grass": flat({
    body: [
      "M8 29Q7 14 2 9q9 3 11 20z",
      "M19 29q2-17 11-21-5 7-6 21z",
      "M12 29q-1-17 5-27 0 14 3 27z",
      GRASS,
    ],
  }),
  "clover-weeds": bed({ bone: blooms(3) }),
  "poppy-weeds": bed({ red: blooms(4), eyes: dots(7.5, 12, 24.5, 12, 16, 7) }),
  "gorse-weeds": bed({ body: [star(7.5, 12, 6), star(24.5, 12, 6), star(16, 7, 6)] }),

  "flame fire": flat(FLAME),
  "firemaking campfire": flat({
    shaft: ["M5 28l22-5", "M5 23l22 5"],
    fire: flame(16, 24, 22),
    glow: flame(16, 23, 10),
  }),
  "cooking pot cauldron": flat({
    cord: "M11 8q-2-2 0-5M16 8q-2-2 0-5M21 8q-2-2 0-5",
    fire: [flame(8, 30, 13), flame(24, 30, 13), flame(16, 30, 12)],
    steel: [pair("M16 13H6q-2 11 10 12z"), "M3 11h26v3.5H3z"],
    gleam: "M9 17q1 3 3 4",
  }),
  "anvil smithing": flat({
    body: "M1 11h29v4q-8 1-9 5 0 3 5 4v4H8v-4q5-1 5-4 0-2-4-3-6-2-8-6z",
    light: "M1 11h29v2.5H3z",
    glow: star(13, 5.5, 4) + star(22, 6, 2.5),
  }),
  "heart hitpoints": flat({
    red: pair("M16 9C11 0 1 5 3 13q2 8 13 15z"),
    gleam: "M6.5 12q0-4 4-4",
  }),

  "lantern lamp": flat(
    {
      wire: "M12 7q0-5 4-5t4 5",
      body: pair("M16 6h-4l-5 5 2 14-2 4h9z"),
      glow: "M10 12h12l-1.5 12h-9z",
      fire: flame(16, 23, 9),
    },
    "gold",
  ),
  "lamp-oil oil": flat({
    shaft: "M20 9q10 0 5 11",
    wood: pair("M16 4h-5l2 6q-8 4-7 12 1 5 5 7h5z"),
    gold: "M16 14q7 8 0 11-7-3 0-11z",
  }),
  "long-wick wick candle": flat({
    gold: "M6 26h20l-2 4H8z",
    bone: "M12 13h8v13h-8z",
    fire: flame(16, 12, 11),
    lines: "M15 13v5M18 13v3",
  }),
  eye: flat({
    bone: "M1 16q15-17 30 0-15 17-30 0z",
    water: disc(16, 16, 6.5),
    dark: disc(16, 16, 3),
    light: disc(14, 13.5, 1.8),
  }),
  "cut-cord rope": flat({
    shaft: ["M3 27q1-9 9-8", "M29 5q-1 9-9 8"],
    cord: "M12 19l3-3M12 19h4M12 19l3 3M20 13l-3-3M20 13h-4M20 13l-3 3",
    glow: star(9, 9, 4.5) + star(24, 24, 3.5),
  }),

  hearth: flat({
    stone: "M4 8h24v21H4z",
    wood: "M2 5h28v4H2z",
    dark: "M8 29V20q0-8 8-8t8 8v9z",
    fire: flame(16, 28, 14),
  }),
  "storehouse crate": flat({
    wood: ["M2 16h14v13H2z", "M16 16h14v13H16z", "M9 3h14v13H9z"],
    lines: "M4 18h10v9H4zl10 9M18 18h10v9H18zl10 9M11 5h10v9H11zl10 9",
  }),
  "larder barrel": flat({
    wood: pair("M16 3H9q-7 13 0 26h7z"),
    lines: "M16 3v26" + pair("M12 3q-3 13 0 26"),
    steel: "M6.5 9h19v2.2h-19zM6.5 21h19v2.2h-19z",
  }),
  "strongroom key": flat({
    steel: "M5 29V14Q5 3 16 3t11 11v15z",
    gold: disc(16, 17, 6),
    dark: disc(16, 15.5, 2) + "M15 16h2l1 5h-4z",
    eyes: dots(8.5, 13, 23.5, 13, 8.5, 25, 23.5, 25, 16, 7),
  }),
  "watchtower tower": flat({
    stone: [pair("M16 11h-5L9 30h7z"), pair("M16 3h-2v3h-2V3H8v8h8z")],
    glow: "M14.5 19v-3q1.5-3 3 0v3z",
    dark: "M13.5 30v-4q2.5-4 5 0v4z",
  }),
  pyre: flat({
    fire: flame(16, 21, 20),
    glow: flame(16, 19, 9),
    shaft: ["M9 20h14", "M6.5 24h19", "M4 28h24"],
  }),

  "slope hill zone": flat({
    gold: disc(8, 9, 4),
    pine: "M8 22Q20 6 30 8v20H8z",
    leaf: "M2 19q14-4 28 6v3H2z",
    lines: "M8 24l1-2 1 2M16 26l1-2 1 2",
  }),
  "copse forest": flat({
    wood: "M7 20h2v7H7zM23 20h2v7h-2zM15 24h2v6h-2z",
    pine: [fir(8, 5), fir(24, 5)],
    leaf: fir(16, 10),
  }),
  quarry: flat({
    stone: "M2 5h9v8h7v7h5v9H2z",
    bone: ["M21 22h9v7h-9z", "M22 15h6v7h-6z"],
    lines: "M2 13h9M2 20h16M7 13v7M12 20v9",
  }),
  "deep cave": flat({
    night: "M1 28l4-15 8-9 9 2 6 9 3 13z",
    dark: "M8 28l2-12 2 3 2-7 2 5 3-5 4 6 1 10z",
    sparks: dots(14, 23, 18, 23),
  }),
  "summit mountain": flat({
    stone: ["M16 28l8-16 7 16z", "M1 28L14 3l13 25z"],
    steel: "M14 3l6 11-4-2-2 4-2-4-4 2z",
    shade: "M14 3l13 25H16z",
  }),

  "bank chest": flat({
    wood: ["M3 15h26v13H3z", "M3 15q0-10 6-10h14q6 0 6 10z"],
    gold: [pair("M7 5.5h2.5V28H7z"), "M13 12h6v8h-6z"],
    eyes: dots(16, 16),
  }),
  "trader scales": flat({
    cord: pair("M7 8L2 19M7 8l5 11"),
    shaft: "M16 4v23M11 28h10M6 8h20",
    gold: [pair("M1.5 19h11q-1 5-5.5 5t-5.5-5z"), disc(16, 5, 2.5)],
  }),
  "highscores trophy": flat(
    {
      wire: pair("M9 7H4q0 8 7 9"),
      body: pair("M16 3H8q-1 14 6 17v4l-3 2h5z"),
      wood: "M9 25h14v4H9z",
      light: star(16, 10.5, 5),
    },
    "gold",
  ),
  talk: flat({
    night: "M7 3h18q5 0 5 5v11q0 5-5 5H14l-7 6v-6q-5 0-5-5V8q0-5 5-5z",
    fire: flame(16, 21.5, 16),
    glow: flame(16, 21, 7),
  }),
  hall: flat({
    bone: "M5 15h22v14H5z",
    red: "M1 16L16 3l15 13z",
    wood: "M12.5 29v-7q3.5-5 7 0v7z",
    glow: disc(16, 11.5, 2),
    dark: pair("M7.5 20h2.5v4H7.5z"),
  }),
  wheel: flat({
    wood: disc(16, 16, 14),
    dark: disc(16, 16, 11.5),
    red: round(
      8,
      (dx, dy) =>
        `M16 16l${11.3 * dx + 2.6 * dy} ${11.3 * dy - 2.6 * dx}l${-5.2 * dy} ${5.2 * dx}z`,
    ),
    gold: [disc(16, 16, 6), disc(16, 16, 2)],
    bone: disc(19.5, 7.5, 1.8),
  }),
  "crossed-swords": flat({
    shaft: pair("M9 23l-5 5"),
    steel: ["M3 3l6 1 15 17-3 3L4 9z", "M29 3l-1 6-17 15-3-3L23 4z"],
    gold: pair("M6 18l8 8-2 2-8-8z"),
  }),
  "settings cog": flat({
    body: [
      ...round(8, (dx, dy) => disc(16 + 10.5 * dx, 16 + 10.5 * dy, 3)),
      disc(16, 16, 10.5),
    ].join(""),
    dark: disc(16, 16, 4.5),
  }),
  more: flat({ body: [disc(6, 16, 3.5), disc(16, 16, 3.5), disc(26, 16, 3.5)] }),
};
