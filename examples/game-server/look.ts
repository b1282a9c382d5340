// A look is the small picture beside a player's or a hall's name: a backdrop, a stack of shapes, and
// paint over them. The page and the server share this file. The format is that of Anamnesia Idle, so
// a look that it stored shows the same picture here.

import { z } from "zod";

/** The cells along each side. */
export const SIDE = 16;
export const MOST_SHAPES = 24;

/** A look stores a colour as its place here, so none may move. */
export const PALETTE = Object.entries({
  Black: "#101214",
  Charcoal: "#24272c",
  "Dark grey": "#4b4d52",
  Flint: "#67655e",
  Grey: "#8b887f",
  Pebble: "#a09d94",
  "Light grey": "#d0cdc4",
  White: "#e8e6df",
  "Dark green": "#2b5a3c",
  Green: "#4f9a68",
  Teal: "#3da581",
  "Sea green": "#56c39a",
  "Light green": "#74dcb4",
  "Pale green": "#a8e0c2",
  Bronze: "#8a6524",
  Gold: "#d2a04c",
  Yellow: "#f5d98a",
  "Dark brown": "#5e4426",
  Brown: "#a37a4a",
  Sand: "#d8b184",
  Chestnut: "#6e4023",
  Orange: "#bd6f3f",
  Red: "#c96a5a",
  Apricot: "#f0a06a",
  Navy: "#333a4e",
  "Slate blue": "#596484",
  Periwinkle: "#93a0c0",
  "Grey blue": "#7089a3",
  "Powder blue": "#b2c9e0",
  Blue: "#4d8ba3",
  "Light blue": "#8fd0e6",
  "Pale blue": "#d8f6ff",
  "Dark purple": "#3d3650",
  Indigo: "#53398f",
  Purple: "#8f63e8",
  Lavender: "#c9a4ff",
}).map(([name, hex]) => ({ name, hex }));

export const SHAPE_KINDS = ["disc", "box", "tri", "diamond", "line"] as const;

const whole = (least: number, most: number) => z.int().min(least).max(most);
const Colour = whole(0, PALETTE.length - 1);

/** A shape of kind `k` and colour `c` fills a box of cells, turned `r` quarters clockwise within it. */
export const Shape = z
  .object({
    k: z.enum(SHAPE_KINDS),
    x: whole(0, SIDE - 1),
    y: whole(0, SIDE - 1),
    w: whole(1, SIDE),
    h: whole(1, SIDE),
    c: Colour,
    r: whole(0, 3),
  })
  .refine(({ x, y, w, h }) => Math.max(x + w, y + h) <= SIDE, "A shape runs off the picture.");
export type Shape = z.infer<typeof Shape>;

export const Look = z.object({
  v: z.literal(1),
  bg: Colour.nullable(),
  /** The lowest first. */
  shapes: z.array(Shape).max(MOST_SHAPES),
  /** Row by row, each cell's colour as a digit in base 36, or a full stop if it is bare. */
  paint: z
    .string()
    .length(SIDE * SIDE)
    .regex(/^[0-9a-z.]*$/),
});
export type Look = z.infer<typeof Look>;

export type Point = readonly [x: number, y: number];

const BARE = ".";
const RADIX = 36;

export const BLANK: Look = { v: 1, bg: null, shapes: [], paint: BARE.repeat(SIDE * SIDE) };

/** Every cell, in the order of the paint. */
export const CELLS = Array.from(BLANK.paint, (_, i): Point => [i % SIDE, Math.floor(i / SIDE)]);

export function isBlank({ bg, shapes, paint }: Look): boolean {
  return bg === null && shapes.length === 0 && paint === BLANK.paint;
}

/** The look in a value or in its JSON text. It is null if there is none, or it is blank or damaged. */
export function readLook(stored: unknown): Look | null {
  try {
    const look = Look.parse(typeof stored === "string" ? JSON.parse(stored) : stored);
    return isBlank(look) ? null : look;
  } catch {
    return null;
  }
}

export const isOnPicture = (cell: Point): boolean => cell.every((n) => n >= 0 && n < SIDE);

const placeOf = ([x, y]: Point) => y * SIDE + x;

export function colourAt(paint: string, cell: Point): number | null {
  const digit = paint.charAt(placeOf(cell));
  return digit === BARE ? null : parseInt(digit, RADIX);
}

/** The paint with some cells in a colour, or bare if that is null. */
export function daub(paint: string, cells: readonly Point[], colour: number | null): string {
  const digits = [...paint];
  for (const cell of cells) digits[placeOf(cell)] = colour?.toString(RADIX) ?? BARE;
  return digits.join("");
}

/** Colours a cell, and all of its colour that join it edge to edge. */
export function flood(paint: string, from: Point, colour: number | null): string {
  const old = colourAt(paint, from);
  const patch = new Map([[placeOf(from), from]]);
  for (const [x, y] of patch.values()) {
    for (const cell of [
      [x - 1, y],
      [x + 1, y],
      [x, y - 1],
      [x, y + 1],
    ] as Point[]) {
      if (isOnPicture(cell) && colourAt(paint, cell) === old) patch.set(placeOf(cell), cell);
    }
  }
  return daub(paint, [...patch.values()], colour);
}

/** In a box from 0,0 to 1,1 and before any turn, clockwise. A disc has those of its box. */
// prettier-ignore
const CORNERS: Record<Shape["k"], Point[]> = {
  disc: [[0, 0], [1, 0], [1, 1], [0, 1]],
  box: [[0, 0], [1, 0], [1, 1], [0, 1]],
  tri: [[0.5, 0], [1, 1], [0, 1]],
  diamond: [[0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5]],
  line: [[0, 0], [1, 1]],
};

/** A shape's corners, or a line's ends. A line is a cell thick, so it ends in the middles of cells. */
export function corners({ k, x, y, w, h, r }: Shape): Point[] {
  const inset = k === "line" ? 0.5 : 0;
  return CORNERS[k].map(([u, v]) => {
    for (let turn = 0; turn < r; turn++) [u, v] = [1 - v, u];
    return [x + inset + u * (w - 2 * inset), y + inset + v * (h - 2 * inset)];
  });
}

/** Whether a shape covers the middle of a cell. The figures are all in halves, so this is exact. */
export function covers(shape: Shape, [column, row]: Point): boolean {
  const { k, x, y, w, h } = shape;
  if (column < x || column >= x + w || row < y || row >= y + h) return false;
  const [px, py] = [column + 0.5, row + 0.5];
  if (k === "disc")
    return ((2 * (px - x) - w) * h) ** 2 + ((2 * (py - y) - h) * w) ** 2 <= (w * h) ** 2;
  return corners(shape).every(([ax, ay], i, all) => {
    const [bx, by] = all[(i + 1) % all.length] ?? [ax, ay];
    // How far the point is inside this edge, times the edge's length.
    const depth = (bx - ax) * (py - ay) - (by - ay) * (px - ax);
    return k === "line" ? 4 * depth ** 2 <= (bx - ax) ** 2 + (by - ay) ** 2 : depth >= 0;
  });
}

/** The paint with a shape pressed into it. */
export function press(paint: string, shape: Shape): string {
  const covered = CELLS.filter((cell) => covers(shape, cell));
  return daub(paint, covered, shape.c);
}
