// What a glyph, the shape of an icon, is made of: layers of SVG paths on a grid of 32.

export interface Palette {
  highlight: string;
  primary: string;
  shadow: string;
}

function palette(highlight: string, primary: string, shadow: string): Palette {
  return { highlight, primary, shadow };
}

/** The colours of the parts that are not of a thing's own material, such as an axe's handle. */
export const STUFFS = {
  wood: palette("#d2a874", "#96683a", "#5a3b1f"),
  leaf: palette("#c4e08e", "#6fa848", "#37632a"),
  pine: palette("#8fd0a0", "#3f8c5e", "#1f5039"),
  bone: palette("#fffaea", "#e0d4b2", "#9a8d6c"),
  stone: palette("#aaa79e", "#75736d", "#45443f"),
  steel: palette("#eef3f7", "#a9b4c0", "#5d6774"),
  gold: palette("#ffeeae", "#e6b53a", "#96691a"),
  fire: palette("#ffd75e", "#f58a2e", "#c23a22"),
  water: palette("#b4ecf7", "#4fa9d6", "#27579a"),
  red: palette("#f7a08c", "#d4483f", "#7d2226"),
  violet: palette("#e6ccff", "#a274e8", "#563398"),
  night: palette("#77759a", "#48466a", "#272540"),
};
export type Stuff = keyof typeof STUFFS;

/** What a layer is drawn in. `body` is the thing's own material. INKS in draw.ts has the rest. */
export type Ink =
  | ("body" | Stuff)
  | ("dark" | "shade" | "light" | "glow")
  | ("wire" | "shaft" | "stem")
  | ("lines" | "gleam" | "cord" | "eyes" | "sparks");

export interface Glyph {
  /** From the back to the front. Each path of a list has an outline of its own. */
  layers: Partial<Record<Ink, string | string[]>>;
  /** What the body is made of when the thing has no material. */
  usual?: Stuff;
  /** It is drawn upright, from -2 to 34, and shown leaning to the right. */
  leans?: boolean;
}

/** Each under all the names that it serves, with spaces between them. */
export type Glyphs = Record<string, Glyph>;

export const flat = (layers: Glyph["layers"], usual?: Stuff): Glyph => ({ layers, usual });
export const leaning = (layers: Glyph["layers"]): Glyph => ({ layers, leans: true });

export function disc(x: number, y: number, rx: number, ry = rx): string {
  return `M${x - rx} ${y}a${rx} ${ry} 0 1 1 ${2 * rx} 0a${rx} ${ry} 0 1 1 ${-2 * rx} 0z`;
}

/** A dot at each x and y, for an ink that is a pen. */
export function dots(...places: number[]): string {
  return places.map((n, i) => (i % 2 === 0 ? `M${n} ` : `${n}h0`)).join("");
}

/** A star with four points. */
export function star(x: number, y: number, r: number): string {
  return `M${x} ${y - r}q0 ${r} ${r} ${r}q${-r} 0 ${-r} ${r}q0 ${-r} ${-r} ${-r}q${r} 0 ${r} ${-r}z`;
}

/** A path with no arcs, and its image in a mirror down the middle. */
export function pair(path: string): string {
  const image = path.replace(/([mlhqct])([-\d.e ]*)/gi, (_, command: string, figures: string) => {
    const axis = command === command.toUpperCase() ? 32 : 0;
    const numbers = figures.match(/-?\d*\.?\d+(e-\d+)?/g) ?? [];
    return command + numbers.map((n, i) => (i % 2 === 0 ? axis - Number(n) : n)).join(" ");
  });
  return path + image;
}

/** A leaf or a petal, from its stalk to its tip. */
export function petal(x: number, y: number, dx: number, dy: number, fat = 0.4): string {
  const side = (u: number, v: number) => `q${u / 2 + v * fat} ${v / 2 - u * fat} ${u} ${v}`;
  return `M${x} ${y}${side(dx, dy)}${side(-dx, -dy)}z`;
}

/** Something at each of `count` even steps round a circle, given the way out from its middle. */
export function round(count: number, each: (dx: number, dy: number) => string): string[] {
  return Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    return each(Number(Math.sin(angle).toFixed(2)), -Number(Math.cos(angle).toFixed(2)));
  });
}

/** A flame that stands on a point. */
export function flame(x: number, y: number, height: number): string {
  const steps = "c-30 0-38-28-22-52q3 12 10 13c-4-24 4-46 20-61c-2 26 26 38 26 66q0 34-34 34z";
  return `M${x} ${y}${steps.replace(/\d+/g, (n) => ((Number(n) * height) / 100).toFixed(2))}`;
}
