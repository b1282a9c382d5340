// The arena and its fighters, in a space of 800 by 340.
import type { ring } from "@reprise/client";
import { gradient, oval, path, svg } from "../../dom.ts";

export const GROUND = 292;

export function drawArena(): SVGElement {
  const [sky, skyPaint] = gradient(["#141a2e", "#3a3556", "#b9695a", "#eeb272"]);
  const [sand, sandPaint] = gradient(["#80624a", "#42322b"]);
  const stars = Array.from({ length: 34 }, (_, i) =>
    oval((i * 197 + 31) % 800, 6 + ((i * i * 37) % 104), 1, 1, "#fff", {
      opacity: 0.2 + (i % 4) / 7,
    }),
  );
  const stones = [22, 112, 214, 330, 470, 586, 688, 778].map((x, i) => {
    const fromMiddle = Math.abs(x - 400) / 400;
    const [foot, height, half] = [
      238 + fromMiddle ** 2 * 26,
      44 + fromMiddle * 40 + (i % 3) * 7,
      11 + fromMiddle * 8,
    ];
    return svg(
      "g",
      { transform: `translate(${x} ${foot})` },
      path(`M${-half} 0l3 ${-height}l${half} -7l${half - 6} 9L${half} 0z`, "#36323f"),
      path(`M${-half} 0l3 ${-height}l${half / 2} -3.5L${-half / 3} 0z`, "#4b4452"),
    );
  });
  return svg(
    "g",
    {},
    sky,
    sand,
    path("M0 0h800v240H0z", skyPaint),
    ...stars,
    oval(400, 196, 70, 70, "#ffd9a0", { opacity: 0.16 }),
    oval(400, 196, 40, 40, "#ffe2b0"),
    path("M0 168l90-30 110 44 90-14 110 38 120-34 70 12 120-52 90 34v80H0z", "#4d3f5a"),
    path("M0 206q120-30 260 6t290 0 250-8v136H0z", "#26232f"),
    oval(400, 298, 440, 66, sandPaint),
    oval(400, 296, 300, 34, "none", { stroke: "#ecd3a4", "stroke-width": 3, opacity: 0.4 }),
    ...stones,
  );
}

export interface Figure {
  element: SVGElement;
  /** Moves as a whole: a lunge, a flinch, a fall. Forward is +x on either side. */
  body: SVGElement;
  /** Turns at the shoulder. */
  arm: SVGElement;
  shield: SVGElement;
  shadow: SVGElement;
}

/** From 0 to 1, over the figures that the built-in gear gives. */
function stature(figure: number): number {
  return Math.min(Math.log10(Math.max(figure, 1)) / 2.4, 1);
}

/** Strength lengthens the sword, defence widens the shield, and attack raises the crest. */
export function drawFighter(fighter: ring.Fighter, x: number, facing: 1 | -1): Figure {
  const [cloth, shade] = ["var(--side)", "var(--side-dark)"];
  const [skin, bronze, steel, leather] = ["#d9a47c", "#d8ab55", "#dde4ec", "#4d3628"];
  const blade = 42 + 36 * stature(fighter.strength);
  const radius = 19 + 13 * stature(fighter.defence);
  const crest = 12 + 14 * stature(fighter.attack);
  const limb = (d: string, stroke: string, width: number): SVGElement =>
    path(d, "none", {
      stroke,
      "stroke-width": width,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    });

  const arm = svg(
    "g",
    "ring-arm",
    limb("M0 0l16 14 20-6", "#b98761", 9),
    svg(
      "g",
      { transform: "translate(38 7) rotate(24)" },
      path(`M-4.5-8v${-blade}l4.5-11 4.5 11v${blade}z`, steel),
      path(`M0-8v${-blade - 11}l4.5 11v${blade}z`, "#9aa7b6"),
      limb("M0-6v16", leather, 5),
      limb("M-10-8h20", bronze, 4.5),
      oval(0, 1, 5.5, 5.5, skin),
    ),
  );
  const shield = svg(
    "g",
    {},
    oval(0, 0, radius * 0.86, radius, bronze),
    oval(0, 0, radius * 0.86 - 3.5, radius - 3.5, shade),
    oval(0, 0, radius * 0.5, radius * 0.58, "none", { stroke: cloth, "stroke-width": 3.5 }),
    oval(0, 0, 4.5, 5, bronze),
  );
  const body = svg(
    "g",
    "ring-body",
    path("M-10-104q-24 24-34 76l16-5 9 8 14-30z", shade),
    limb("M-7-50l-7 24-11 20", "#b98761", 11),
    limb("M-15-24l-10 18", "#a98238", 12),
    limb("M8-50l13 22-2 22", skin, 11),
    limb("M21-26l-2 19", bronze, 12),
    limb("M-27-3h12M17-3h14", leather, 7),
    svg("g", { transform: "translate(9 -97)" }, arm),
    path("M-15-66h30l7 26h-43z", cloth),
    limb("M-8-60l-3 19M1-60v19M9-60l4 19", shade, 2),
    path("M-17-102q17-9 35 0l-3 38h-30z", bronze),
    limb("M-15-65h30", leather, 5),
    path(`M14-134q-6${-crest - 8}-26${-crest}t-22 ${crest + 22}q10-8 18-8z`, cloth),
    oval(4, -119, 12.5, 14, skin),
    path("M-12-106q-6-30 15-31 14 0 15 14H7l2 16-7 1-2-9z", bronze),
    oval(12, -119, 1.7, 2, "#2a1d18"),
    svg("g", { transform: "translate(3 -74)" }, shield),
  );
  const place = { transform: `translate(${x} ${GROUND}) scale(${facing * 1.2} 1.2)` };
  const shadow = oval(-4, 2, 46, 7, "#000", { opacity: 0.3 });
  return { element: svg("g", place, shadow, body), body, arm, shield, shadow };
}
