// What is fought.

import { disc, dots, flat, pair, type Glyphs } from "./glyph.ts";

export const CREATURES: Glyphs = {
  goat: flat({
    bone: [pair("M12 11Q11 5 4 6q4-6 9-2 2 2 2 6z"), "M13 25h6l-3 6z"],
    body: [pair("M11 12l-9 3q4 4 9 1z"), pair("M16 9q-6 0-6 6l3 10 3 2z")],
    light: pair("M16 12l-2 11 2 2z"),
    eyes: dots(12.5, 16, 19.5, 16),
    lines: "M14.5 23l1.5 1 1.5-1",
  }),
  rat: flat({
    wire: "M25 22q7 4 0 7H14",
    body: ["M2 20l8-7q6-7 13-3 7 5 3 14H11z", disc(11, 11.5, 3.5)],
    red: [disc(11, 11.5, 1.6), disc(2.5, 20, 1.2)],
    eyes: dots(8, 17.5),
    lines: "M23 17q-6 0-4 7",
    cord: "M5 21l-2 4M7 22v3",
  }),
  "crow raven bird": flat({
    shaft: "M7 29h16",
    gold: ["M1 10l7-3v5z", "M13 22h1.5v6H13zM17 22h1.5v6H17z"],
    body: ["M7 8q2-6 8-4 3 2 3 6l6 7 7 9-11-3Q7 24 8 13z", "M13 13q9-1 14 10-13 0-14-10z"],
    sparks: dots(11, 8),
    gleam: "M16 15l6 4",
  }),
  owl: flat({
    body: pair("M16 6L6 2l1 6q-5 16 4 21h5z"),
    shade: pair("M6 15q6 5 4 13-6-4-4-13z"),
    gold: [disc(11.5, 12, 4), disc(20.5, 12, 4), "M14 16h4l-2 4z"],
    dark: disc(11.5, 12, 2) + disc(20.5, 12, 2),
    lines: "M13 22l1 1 1-1M17 22l1 1 1-1M15 25l1 1 1-1",
  }),
  harpy: flat({
    gold: pair("M13 23h2v4l1 3-2-1-3 1 2-3z"),
    body: [pair("M14 14L2 3q-1 6 1 9l-1 2 3 3v2l4 1 4 2z"), pair("M16 12h-3l-1 6 1 6 3 1z")],
    night: pair("M16 3q-6 0-5 11h5z"),
    bone: disc(16, 9.5, 3, 3.8),
    lines: pair("M4 11l7 5M6 17l5 1M14 9l1 .5"),
  }),
  bat: flat({
    body: [pair("M14 14L7 6Q1 11 1 22q4-4 6 0 4-3 7 2z"), pair("M16 10l-4-4v8l1 8 3 5z")],
    lines: pair("M7 7v14M7 7l5 12"),
    sparks: dots(14.3, 13.5, 17.7, 13.5),
  }),
  "snake adder serpent": flat({
    red: "M25 9h5v1h-5z",
    body: [
      disc(16, 25, 13, 4.5),
      disc(15, 21, 9.5, 3.8),
      "M13 21q5-3-1-8-4-9 6-10 7 0 8 6-3 3-9 1 9 8 2 12z",
    ],
    lines: "M6 26l3 2 3-2 3 2 3-2 3 2 3-2M8 21l2 2 2-1",
    sparks: dots(20.5, 6.5),
  }),
  lizard: flat({
    wire: pair("M14 12l-6 1-2-5M14 19l-6 0-1 5"),
    body: "M16 1q5 3 3 8 3 6 0 13 0 6 8 4-3 6-10 3-4-2-4-7-3-7 0-13-2-5 3-8z",
    gleam: "M16 11v2M16 15v2M16 19v2",
    sparks: dots(14.2, 5.5, 17.8, 5.5),
  }),
  spider: flat({
    wire: [
      pair("M13 15L8 10l1-7"),
      pair("M12 17l-7-2-3-5"),
      pair("M12 19l-7 2-2 5"),
      pair("M13 21l-4 4v5"),
    ],
    body: [disc(16, 12, 5.5, 7), disc(16, 21, 4)],
    red: "M14 8h4l-4 7h4z",
    eyes: dots(14.5, 21.5, 17.5, 21.5),
  }),
  boar: flat({
    body: [pair("M11 9L3 4q-1 7 4 10z"), pair("M16 3l-2 3Q4 8 5 19q3 9 11 10z")],
    red: disc(16, 22, 5, 3.8),
    bone: pair("M11 26Q3 24 5 15q2 6 6 7z"),
    eyes: dots(11.5, 15, 20.5, 15, 14.3, 22, 17.7, 22),
    lines: pair("M9 12l5 2"),
  }),
  wolf: flat({
    body: pair("M16 8h-3L6 2 5 13l-3 6 4 1-1 3 6 1 3 6h2z"),
    light: pair("M16 16l-3 3-6 1 5 3 2 6h2z"),
    shade: pair("M7 6l4 4-4 2z"),
    glow: pair("M9 14l5 2-1 1.5-3-1z"),
    dark: "M13.5 24h5L16 27z",
  }),
  "hound dog": flat({
    red: "M8 23h16v5H8z",
    body: [pair("M16 5Q8 4 8 12l1 11q3 5 7 3z"), pair("M11 5Q3 3 2 17q5 0 7-7z")],
    light: pair("M16 15q-6 2-5 8l5 1z"),
    bone: pair("M12 24h2.5l-1 4z"),
    dark: "M13 17h6l-3 4z",
    sparks: dots(12.5, 12.5, 19.5, 12.5),
  }),
  "minotaur bull": flat({
    bone: pair("M10 13Q-1 12 3 2q1 6 9 6z"),
    body: [pair("M9 13l-6 3 6 2z"), pair("M16 6q-8 0-8 8l3 8h5z"), disc(16, 23, 6, 4)],
    gold: "M13 25h1.2q0 4 1.8 4t1.8-4H19q0 5.5-3 5.5T13 25z",
    glow: pair("M10 13l4 2-1 1.5-2-.5z"),
    eyes: dots(13.5, 22.5, 18.5, 22.5),
  }),
  "cyclops giant": flat({
    body: [pair("M7 13q-5-2-4 3t4 4z"), pair("M16 3Q6 3 6 14L5 23q3 7 11 7z")],
    bone: [disc(16, 14, 5.5, 4), pair("M10 25l1-5 2 5z")],
    red: disc(16, 14, 2),
    lines: "M9 9l7 1 7-1M10 25.5h12",
    eyes: dots(16, 14),
  }),
  "shade ghost spectre": flat({
    body: "M7 13Q7 2 16 2t9 11l5 5-5 1q0 7 3 11l-7-3-3 3-4-3-6 2q-1-5-1-10l-5-1z",
    dark: disc(12.5, 12, 2, 2.8) + disc(19.5, 12, 2, 2.8) + disc(16, 19.5, 2, 3),
  }),
  "skeleton skull monster": flat(
    {
      body: pair("M16 3Q4 3 5 16q0 5 5 6v7h6z"),
      dark: disc(11.3, 15, 3.2) + disc(20.7, 15, 3.2) + "M16 18l2 4h-4z",
      lines: "M13 25v4M16 25v4M19 25v4M18 4l-1 3 2 2",
    },
    "bone",
  ),
  "warden golem gargoyle sentinel": flat({
    body: [
      pair("M16 11H8l2 12-1 7h5l1-5h1z"),
      pair("M9 9L3 11 1 24h6l2-8z"),
      pair("M16 2h-4l-1 9 5 2z"),
    ],
    lines: "M12 15l3 3-1 4M20 14l-1 4M2 19h6M24 19h6",
    sparks: dots(14, 7, 18, 7),
  }),
  "statue discobolus": flat({
    stone: "M7 27h18v3H7z",
    wire: ["M18 17l3 4-2 5M18 17l-6 3 2 6", "M24 5l-9 5-6 4 1 5"],
    body: ["M12 10l6-3q4 5 3 11l-5 1z", disc(11, 6, 3), disc(26, 5, 3.5)],
  }),
  boulder: flat({
    body: "M3 18Q3 4 16 3q13 1 13 14 0 12-13 12T3 18z",
    shade: "M27 10q7 18-11 19-8 0-11-5 20 4 22-14z",
    lines: "M14 4l2 5-3 3M8 21l4 1 2 4",
    glow: pair("M8 14l6 2-1 2-4-1z"),
  }),
  bandit: flat({
    bone: disc(16, 16, 8, 9),
    red: "M7 18q9 2 18 0-1 8-9 12-8-4-9-12z",
    body: pair("M16 2q-7 0-8 7l-6 3q7 2 14 1z"),
    eyes: dots(12.5, 15.8, 19.5, 15.8),
  }),
};
