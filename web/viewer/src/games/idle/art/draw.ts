// Draws a glyph in a material.

import { gradient, path, svg } from "../../../dom.ts";
import { STUFFS, type Glyph, type Ink, type Palette, type Stuff } from "./glyph.ts";

const OUTLINE = "#0b0d0c";

// Every picture's gradients are kept in one place. A gradient inside a picture would stop painting
// that picture's clones as soon as the picture was hidden.
const paints = new Map<string, string>();
let gradients: SVGElement | undefined;

function paintOf({ highlight, primary, shadow }: Palette): string {
  const colours = [highlight, primary, shadow];
  const known = paints.get(colours.join());
  if (known) return known;
  const [definition, paint] = gradient(colours, 0.6);
  gradients ??= document.body.appendChild(
    svg("svg", { class: "idle-paints", "aria-hidden": "true" }),
  );
  gradients.append(definition);
  paints.set(colours.join(), paint);
  return paint;
}

function pen(d: string, stroke: string, width: number): SVGElement {
  return path(d, "none", { stroke, "stroke-width": width });
}

/** Too dark to show against a frame, unless its outline is light. */
function isDark({ primary }: Palette): boolean {
  return /^#([0-6].){3}$/.test(primary);
}

function solid(d: string, palette: Palette): SVGElement {
  const [stroke, width] = isDark(palette) ? [palette.highlight, 1.1] : [OUTLINE, 1.5];
  return path(d, paintOf(palette), { stroke, "stroke-width": width, "paint-order": "stroke" });
}

function rod(d: string, { primary, highlight }: Palette, width: number): SVGElement[] {
  return [pen(d, OUTLINE, width + 1.5), pen(d, primary, width), pen(d, highlight, width / 4)];
}

const INKS: Record<Exclude<Ink, Stuff>, (d: string, own: Palette) => SVGElement | SVGElement[]> = {
  body: solid,
  dark: (d) => path(d, "#14121a"),
  shade: (d) => path(d, "#0004"),
  light: (d) => path(d, "#fff5"),
  glow: (d) => path(d, "#ffe98a"),
  wire: (d, own) => rod(d, own, 2),
  shaft: (d) => rod(d, STUFFS.wood, 2.5),
  stem: (d) => rod(d, STUFFS.leaf, 1.3),
  lines: (d) => pen(d, "#0008", 0.9),
  gleam: (d) => pen(d, "#fffa", 0.9),
  cord: (d) => pen(d, "#d9d2bd", 1),
  eyes: (d) => pen(d, OUTLINE, 2.1),
  sparks: (d) => pen(d, "#ffd75e", 2),
};

const isStuff = (ink: Ink): ink is Stuff => ink in STUFFS;

export function draw({ layers, leans }: Glyph, own: Palette): SVGElement {
  const paths = (Object.entries(layers) as [Ink, string | string[]][]).flatMap(([ink, all]) =>
    [all].flat().flatMap((d) => (isStuff(ink) ? solid(d, STUFFS[ink]) : INKS[ink](d, own))),
  );
  const whole = svg("g", leans ? { transform: "rotate(45 16 16)" } : {}, ...paths);
  return svg("svg", { viewBox: "0 0 32 32", "aria-hidden": "true" }, whole);
}
