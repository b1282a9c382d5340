// A creature made up from a species' figures: its types give the colours and the features, its base
// stats the build, and its number the rest. It is no likeness of anyone's art.
import { oval, path, svg, type Child } from "../../dom.ts";
import { colourOf, type Species } from "./dex.ts";

const INK = "#2b2838";

/** Where features go. The feet are at y = 0, and the creature is about 100 high. */
interface Build {
  halfWidth: number;
  top: number;
  middle: number;
}

/** Each draws the right half of a feature from its anchor, and is mirrored. */
const FEATURES: Record<string, [anchor: "crown" | "brow" | "flank", d: string]> = {
  fire: ["crown", "M0 8q20-4 15-24-3 6-7 5Q9-24 0-34"],
  grass: ["crown", "M0 6Q-2-24 30-22 28 2 0 6"],
  ice: ["crown", "M0 8h14l8-22-12 8L0-28"],
  psychic: ["crown", "M0 6h2v-16a9 9 0 0 0-2-18"],
  ghost: ["brow", "M-8 4Q14 0 8-24q20 16 0 38z"],
  electric: ["brow", "M-6 6l6-16-6-3 20-19-5 16 7 3L4 12z"],
  bug: ["brow", "M-8 4q0-18 12-24a6 6 0 1 1 4 5Q-2-10-2 8z"],
  normal: ["brow", "M-10 4q-2-24 14-20 14 8 2 28z"],
  dragon: ["brow", "M-8 4Q8-4 10-28q12 22-4 40z"],
  poison: ["brow", "M-12 2a8 8 0 1 1 12-4 8 8 0 1 1 8 14z"],
  rock: ["brow", "M-16 2l6-16 12 6 12-2 2 14 8 10-14 8z"],
  water: ["flank", "M-8-10q16-16 32-12-6 8-2 14-8 4-4 14-14 6-26 2z"],
  flying: ["flank", "M-10-8Q6-40 38-40q0 14-8 18 2 10-8 14-2 12-28 16z"],
  fighting: ["flank", "M-8-2l12-6a13 13 0 1 1 6 12L-6 10z"],
  ground: ["flank", "M-8-4q18 0 26 14l-8-1 3 10-8-4-2 9-12-12z"],
};

function mirrored(half: () => SVGElement): SVGElement[] {
  return [half(), svg("g", { transform: "scale(-1 1)" }, half())];
}

function feature(type: string, { halfWidth, top, middle }: Build): SVGElement[] {
  const [anchor, d] = FEATURES[type] ?? ["brow", ""];
  const at = { crown: [0, top], brow: [halfWidth * 0.52, top + 9], flank: [halfWidth - 4, middle] };
  const fill = `color-mix(in srgb, ${colourOf(type)} 72%, ${type === "fire" ? "#ffe14d" : INK})`;
  return mirrored(() => path(d, fill, { transform: `translate(${at[anchor].join(" ")})` }));
}

function face({ number, base }: Species, { halfWidth, top }: Build, fainted: boolean): Child[] {
  const [x, y, size] = [halfWidth * 0.34, top * 0.64, 5.5 + (number % 3)];
  const fierce = base.attack >= 85;
  const eye = (): SVGElement =>
    fainted
      ? path(`M${x - 4} ${y - 4}l8 8m0-8l-8 8`, "none")
      : svg(
          "g",
          { "stroke-width": 1.5 },
          oval(x, y, size, size + 1.5, "#fff"),
          oval(x - 1, y + 1, size * 0.5, size * 0.66, INK),
          oval(x - 2, y - 1, 1.3, 1.3, "#fff", { stroke: "none" }),
          fierce &&
            path(`M${x - size - 1} ${y - size + 2}l${size * 2 + 2} -6`, "none", {
              "stroke-width": 3.5,
            }),
        );
  const mouths = [
    "M-6 0q6 6 12 0",
    "M-8 0q4 5 8 0 4 5 8 0",
    "M-7 0h14q-7 11-14 0z",
    "M-8 2h16M-5 2l2 5 2-5",
  ];
  const mouth = path(mouths[number % mouths.length] ?? "", "none", {
    transform: `translate(0 ${y + size + 6})`,
    "stroke-width": 2,
  });
  return [...mirrored(eye), mouth];
}

/** In a space of 160 by 140, with its feet at the middle of the bottom. */
export function drawCreature(species: Species | undefined, fainted = false): SVGElement {
  const frame = { viewBox: "-80 -134 160 140", "aria-hidden": "true" };
  if (!species)
    return svg("svg", frame, path("M-34 0q-8-90 34-90t34 90l-17-12L0 0l-17-12z", "#7868b088"));

  const { base, types, number } = species;
  const total = base.hp + base.attack + base.defense + base.speed + base.special;
  const scale = Math.min(0.55 + total / 1000, 1.05);
  const halfWidth = 27 + Math.min(base.hp + base.defense, 240) / 14;
  const top = -(62 + Math.min(base.speed, 130) / 5);
  const build = { halfWidth, top, middle: top * 0.44 };
  const shoulder = halfWidth * (0.62 + ((number * 7) % 5) / 10);
  const colour = colourOf(types[0]);
  const shade = `color-mix(in srgb, ${colour} 78%, ${INK})`;
  const belly = `color-mix(in srgb, ${colourOf(types[1] ?? types[0])} 42%, #fffaf0)`;
  const outline = `M0 ${top}C${shoulder} ${top} ${halfWidth} ${top * 0.6} ${halfWidth} ${top * 0.34}S${halfWidth * 0.6} -4 0 -4S${-halfWidth} ${top * 0.08} ${-halfWidth} ${top * 0.34}S${-shoulder} ${top} 0 ${top}z`;
  const pen = {
    stroke: INK,
    "stroke-width": 2.5,
    "stroke-linejoin": "round",
    "stroke-linecap": "round",
  };

  return svg(
    "svg",
    frame,
    svg(
      "g",
      { transform: `scale(${scale})`, ...pen },
      number % 5 < 3 &&
        path(`M${halfWidth - 8} -12q${26 + (number % 4) * 3} 6 26-30q-8 14-26 12z`, shade),
      ...types.flatMap((type) => feature(type, build)),
      ...(types.includes("ghost") ? [] : mirrored(() => oval(halfWidth * 0.5, -4, 12, 6, shade))),
      path(outline, colour),
      oval(0, top * 0.22, halfWidth * 0.56, -top * 0.15, belly, { stroke: "none" }),
      oval(-shoulder * 0.35, top + 11, 7, 3.5, "#ffffff55", { stroke: "none" }),
      ...face(species, build, fainted),
    ),
  );
}
