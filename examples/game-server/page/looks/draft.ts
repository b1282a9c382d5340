// A look while it is being painted, with the brush's settings, and all that can be done to it.
import {
  daub,
  flood,
  isOnPicture,
  MOST_SHAPES,
  press,
  SIDE,
  type Look,
  type Point,
  type Shape,
} from "../../look.ts";
import { Store } from "../kit/store.ts";

export const TOOLS = {
  paint: "Paint",
  fill: "Fill",
  erase: "Erase",
  shapes: "Shapes",
  backdrop: "Backdrop",
};

export interface Easel {
  look: Look;
  /** What Undo goes back to, the latest last. */
  past: Look[];
  tool: keyof typeof TOOLS;
  colour: number;
  /** What is painted on one side is painted on the other too. */
  mirror: boolean;
  /** The place in the stack of the shape in hand. */
  chosen: number;
}

const MOST_UNDONE = 200;
const FIRST_COLOUR = 15;

export const within = (n: number, least: number, most: number): number =>
  Math.max(least, Math.min(n, most));

export const isSame = (a: Look, b: Look): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The cells of a straight stroke, so that a quick hand leaves no gaps. */
function stroke([ax, ay]: Point, [bx, by]: Point): Point[] {
  const steps = Math.max(Math.abs(bx - ax), Math.abs(by - ay), 1);
  const along = (a: number, b: number, i: number) => Math.round(a + ((b - a) * i) / steps);
  return Array.from({ length: steps + 1 }, (_, i) => [along(ax, bx, i), along(ay, by, i)]);
}

export const moved = (shape: Shape, [dx, dy]: Point): Shape => ({
  ...shape,
  x: within(shape.x + dx, 0, SIDE - shape.w),
  y: within(shape.y + dy, 0, SIDE - shape.h),
});

export const sized = (shape: Shape, [dx, dy]: Point): Shape => ({
  ...shape,
  w: within(shape.w + dx, 1, SIDE - shape.x),
  h: within(shape.h + dy, 1, SIDE - shape.y),
});

/** A quarter turn clockwise about its middle, as nearly as the cells and the edges allow. */
export function turned(shape: Shape): Shape {
  const { w, h, r } = shape;
  const shift = Math.trunc((w - h) / 2);
  return moved({ ...shape, w: h, h: w, r: (r + 1) % 4 }, [shift, -shift]);
}

export class Draft extends Store<Easel> {
  /** While a drag lasts, whether it has changed anything. All of it is one step to undo. */
  #drag: { changed: boolean } | undefined;

  constructor(look: Look) {
    const chosen = look.shapes.length - 1;
    super({ look, past: [], tool: "paint", colour: FIRST_COLOUR, mirror: false, chosen });
  }

  get shape(): Shape | undefined {
    return this.get().look.shapes[this.get().chosen];
  }

  adjust(settings: Partial<Easel>): void {
    const next = { ...this.get(), ...settings };
    this.set({ ...next, chosen: within(next.chosen, 0, next.look.shapes.length - 1) });
  }

  setDragging(dragging: boolean): void {
    this.#drag = dragging ? { changed: false } : undefined;
  }

  change(parts: Partial<Look>, chosen = this.get().chosen): void {
    const { look: before, past } = this.get();
    const look = { ...before, ...parts };
    if (isSame(look, before)) return;
    const steps = this.#drag?.changed ? past : [...past, before].slice(-MOST_UNDONE);
    if (this.#drag) this.#drag.changed = true;
    this.adjust({ look, past: steps, chosen });
  }

  undo(): void {
    const { past } = this.get();
    const look = past.at(-1);
    if (look && !this.#drag) this.adjust({ look, past: past.slice(0, -1) });
  }

  /** Paints, fills or erases, as the tool has it. */
  apply(from: Point, to = from): void {
    const { look, tool, colour, mirror } = this.get();
    const cells = stroke(from, to).filter(isOnPicture);
    if (mirror) cells.push(...cells.map(([x, y]): Point => [SIDE - 1 - x, y]));
    if (tool === "fill") {
      this.change({ paint: cells.reduce((paint, at) => flood(paint, at, colour), look.paint) });
    } else if (tool === "paint" || tool === "erase") {
      this.change({ paint: daub(look.paint, cells, tool === "paint" ? colour : null) });
    }
  }

  /** The colour of the backdrop, or of the brush and any shape in hand. */
  dip(colour: number): void {
    const { tool } = this.get();
    if (tool === "backdrop") return this.change({ bg: colour });
    this.adjust({ colour, tool: tool === "erase" ? "paint" : tool });
    if (tool === "shapes") this.reshape((shape) => ({ ...shape, c: colour }));
  }

  add(k: Shape["k"]): void {
    const { look, colour } = this.get();
    if (look.shapes.length === MOST_SHAPES) return;
    const shape = { k, x: 4, y: 4, w: 8, h: 8, c: colour, r: 0 };
    this.change({ shapes: [...look.shapes, shape] }, look.shapes.length);
  }

  reshape(alter: (shape: Shape) => Shape): void {
    const { look, chosen } = this.get();
    this.change({ shapes: look.shapes.map((shape, i) => (i === chosen ? alter(shape) : shape)) });
  }

  /** Moves the shape in hand up the stack, or down. */
  raise(by: 1 | -1): void {
    const [shapes, to] = [this.#others(), this.get().chosen + by];
    if (!this.shape || to < 0 || to > shapes.length) return;
    shapes.splice(to, 0, this.shape);
    this.change({ shapes }, to);
  }

  press(): void {
    if (!this.shape) return;
    this.change({ paint: press(this.get().look.paint, this.shape), shapes: this.#others() });
  }

  remove(): void {
    this.change({ shapes: this.#others() });
  }

  #others(): Shape[] {
    const { look, chosen } = this.get();
    return look.shapes.filter((_, i) => i !== chosen);
  }
}
