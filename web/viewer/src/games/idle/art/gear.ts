// What is held and worn.

import { disc, dots, flat, leaning, pair, petal, star, type Glyphs } from "./glyph.ts";

const CAPE = pair("M16 6l-5-3Q5 12 3 27l6 2 4-2 3 2z");
const HELM = pair("M16 4Q6 4 6 15v11l7 4 3-3z");
const VISOR = pair("M16 19l-1.5-5H9v3l4 2v11h3z");
const HOOD = pair("M16 2Q6 8 6 19l-3 9 13 2z");
const CHAIN = pair("M16 16Q6 13 6 3");

/** The inner circle runs the other way, which leaves a hole. */
function hoop(y: number, r: number, thick: number): string {
  return disc(16, y, r) + disc(16, y, r - thick).replaceAll(" 0 1 1 ", " 0 1 0 ");
}

export const GEAR: Glyphs = {
  "pickaxe pick mining": leaning({
    shaft: "M16 3v29",
    body: [pair("M16 3Q6 3 1 13q7-5 15-5z"), "M13.5 2h5v8h-5z"],
    gleam: "M5 8.5q3-3 7-4",
  }),
  "axe hatchet woodcutting": leaning({
    shaft: "M12.5 1v31",
    body: "M9 5h6q4 0 8-4 5 8 0 17-3-6-8-7H9z",
    light: "M23 1q5 8 0 17l-2-3q3-6 0-12z",
  }),
  "rod pole fishing": flat({
    cord: "M27 4v14",
    shaft: "M4 29Q12 9 27 4",
    body: [disc(10, 23, 4), "M26 17h2v7q0 5-5 5t-4-7l3 3q0 2 2 2t2-3z"],
    red: disc(27, 12, 2, 2.5),
    eyes: dots(10, 23),
  }),
  "sword broadsword blade combat": leaning({
    shaft: "M16 24v7",
    body: pair("M16-3l-3 5v21h3z"),
    shade: "M16-3l3 5v21h-3z",
    gold: [pair("M16 22H9v3h7z"), disc(16, 32, 2.2)],
  }),
  "knife dagger": leaning({
    shaft: "M15 21v9",
    body: "M13 20V1q8 7 6 19z",
    light: "M13 1q8 7 6 19h-2q1-11-4-19z",
    gold: "M11 19h9v2.5h-9z",
  }),
  sickle: flat({
    shaft: "M11 21l-6 7",
    body: "M10 20q11 5 13-4Q24 6 12 5q11-5 16 5 3 16-16 13z",
  }),
  spear: leaning({
    shaft: "M16 12v23",
    body: pair("M16-4q-6 9-4 13l3 3v2h1z"),
    shade: "M16-4q6 9 4 13l-4 3z",
    red: "M13.5 14h5v2.5h-5z",
  }),
  javelin: leaning({
    shaft: ["M11.5 10v20", "M20.5 10v20"],
    body: pair("M11.5-1l3.5 12-3.5-2L8 11z"),
  }),
  "staff wand sorcery": {
    ...leaning({
      shaft: ["M16 12v22", pair("M16 13q-7-2-6-9")],
      body: disc(16, 4.5, 4.8),
      light: disc(14.5, 3.5, 1.6),
      glow: star(25, 12, 3),
    }),
    usual: "violet",
  },
  mark: flat({
    body: pair("M16 2L4 9v14l12 7z"),
    shade: pair("M16 6l-8.5 5v10l8.5 5z"),
    glow: star(16, 16, 8),
  }),
  shield: flat({
    body: pair("M16 2Q10 6 4 6q-1 17 12 24z"),
    shade: "M16 6v10H8q-1-3-1-7 5-1 9-3zM16 16h8q-2 7-8 10z",
    light: "M16 6v10h8q1-3 1-7-5-1-9-3zM16 16H8q2 7 8 10z",
    gold: disc(16, 16, 2.6),
  }),
  "helm helmet": flat({
    body: [HELM, pair("M16 1.5l-2 2.5.5 8 1.5 1z")],
    dark: VISOR,
    gleam: "M9 11q1-3 4-4",
  }),
  "horned-helm": flat({ bone: pair("M9 16Q-1 13 3 2q2 7 8 7z"), body: HELM, dark: VISOR }),
  "cuirass breastplate armor armour equipment": flat({
    body: [pair("M16 8l-5-4-3 3v8l2 6-2 6 8 3z"), pair("M10 4Q2 5 2 13l6 1z")],
    shade: "M16 8l5-4 3 10-2 7 2 6-8 3z",
    lines: pair("M16 15q-3 3-6 1M10 21l6 2"),
  }),
  greaves: flat({
    body: [pair("M5 9h9q1 9-1 16l1 4H6l1-4q-3-7-2-16z"), pair("M9.5 2L15 7l-5.5 6L4 7z")],
    gleam: pair("M9.5 16v9"),
  }),
  "boots boot": flat({
    body: ["M7 6h13l-1 11q2 3 8 5 3 2 2 6H6q-1-5 1.5-9z", "M5 3h17l-1.5 7h-14z"],
    shade: "M6 25.5h23V28H6z",
    lines: "M15 13h4M15 16h4M21 20q-3 2-3 5M25 21.5q-2 1-2 3.5",
  }),
  "gauntlets gauntlet gloves": flat({
    body: [
      "M11 22l-7-8 2-3 5 4V6q2-3 3.5-1 2-4 4-1 2-2 3.5 1 3-1 3 2v10l-3 5z",
      "M10 21h13l2 8H8z",
    ],
    lines: "M14.5 5v7M18.5 4v8M22 5v7M12 15h12",
    gleam: "M11 23.5h11",
  }),
  cape: flat({
    body: CAPE,
    shade: pair("M13 10L9 29l4-2z") + "M11 3l5 3 5-3q-1 6-5 6t-5-6z",
    gold: disc(16, 9, 2.2),
  }),
  cloak: flat({
    body: CAPE,
    dark: "M16 11l4 17-4 1-4-1z",
    bone: pair("M16 7l-5-5-5 5 1 2-2 3 4-1 1 3 3-2 3 1z"),
  }),
  hood: flat({ body: HOOD, dark: pair("M16 9q-6 4-6 10l6 6z"), sparks: dots(13.5, 17, 18.5, 17) }),
  "shroud prowler": flat({
    body: pair("M16 2Q8 3 8 13L3 29l5-3 3 4 3-3 2 2z"),
    dark: disc(16, 11.5, 4.5, 5.5),
    sparks: dots(14, 11, 18, 11),
    lines: pair("M12 19l-2 6"),
  }),
  mask: flat({
    body: pair("M16 6L5 3q-3 21 11 27z"),
    shade: "M16 6l11-3q3 21-11 27z",
    dark: pair(petal(8, 12, 6, 2, 0.5)) + "M11 23q5-5 10 0-5-1-10 0z",
    lines: "M16 12v6",
  }),
  "ring band": flat({ body: hoop(16, 11, 4), gleam: "M7.5 13q1.5-4 6-5.5" }),
  "gem-ring": flat({
    body: hoop(20, 9, 3.2),
    pine: "M12 3h8l3 4-7 7-7-7z",
    light: "M12 3h4l-2 4H9z",
  }),
  torc: flat({
    wire: pair("M11 26C-2 20 3 5 16 5"),
    body: [disc(11, 26, 3.2), disc(21, 26, 3.2)],
    lines: pair("M4 17l2-1M5 11l2 1M10 6l1 2") + "M16 4v2",
  }),
  "circlet crown": flat({
    wire: "M3 17q13-9 26 0",
    body: pair("M16 8l-4 9q-6 0-10-2v5q5 4 14 4z"),
    water: "M16 14l2.5 4-2.5 4-2.5-4z",
  }),
  "wreath laurels": flat({
    stem: pair("M16 28Q3 24 7 9"),
    body: [
      [15, 28, -10, 1],
      [11, 25, -9, -3],
      [8, 21, -6, -7],
      [7, 15, -3, -9],
      [7, 11, 5, -8],
      [7, 18, 5, -7],
      [10, 24, 3, -8],
    ].map(([x = 0, y = 0, dx = 0, dy = 0]) => pair(petal(x, y, dx, dy))),
  }),
  "amulet necklace": flat({
    cord: CHAIN,
    gold: disc(16, 21, 8.5),
    body: disc(16, 21, 5.5),
    gleam: "M13 20q.5-2 2.5-2.5",
  }),
  pendant: flat({
    cord: CHAIN,
    body: "M16 13l7 7-7 11-7-11z",
    light: "M16 13v18L9 20z",
    gold: disc(16, 14, 2),
  }),
  charm: flat({
    cord: CHAIN,
    body: "M12 15h8q1 11-7 16 2-8-1-16z",
    red: [disc(9, 12, 2), disc(23, 12, 2), "M12 13h8v3h-8z"],
  }),
};
