// A map of square tiles, and a cache of the scenery on it that never changes.
import { type Area, Brush } from "./brush.ts";

export class TileMap {
  readonly width: number;
  readonly height: number;

  /** `beyond` is the symbol of everything outside the rows. */
  constructor(
    private readonly rows: readonly string[],
    readonly side: number,
    private readonly beyond: string,
  ) {
    this.width = (rows[0]?.length ?? 0) * side;
    this.height = rows.length * side;
  }

  at(column: number, row: number): string {
    return this.rows[row]?.[column] ?? this.beyond;
  }

  /** How many tiles like this one follow it unbroken, in steps of (across, down). */
  run(column: number, row: number, across: number, down: number): number {
    const symbol = this.at(column, row);
    let count = 0;
    while (this.rows[row + down * (count + 1)]?.[column + across * (count + 1)] === symbol) ++count;
    return count;
  }

  /** Visits the tiles in an area row by row, with a margin for art that overhangs its tile. */
  visit(area: Area, each: (symbol: string, column: number, row: number) => void): void {
    const margin = 2;
    const line = (pixel: number): number => Math.floor(pixel / this.side);
    const lastColumn = line(area.x + area.width) + margin;
    for (let row = line(area.y) - margin; row <= line(area.y + area.height) + margin; ++row) {
      for (let column = line(area.x) - margin; column <= lastColumn; ++column) {
        each(this.at(column, row), column, row);
      }
    }
  }
}

const PATCH = 256;
const MOST_PATCHES = 128;

/** Paints scenery a patch at a time as it comes into view, so a map of any size costs the same. */
export class Scenery {
  private readonly patches = new Map<string, Brush>();

  constructor(
    private readonly grain: number,
    private readonly paint: (brush: Brush, area: Area) => void,
  ) {}

  draw(brush: Brush, view: Area): void {
    if (this.patches.size > MOST_PATCHES) this.patches.clear();
    for (let y = Math.floor(view.y / PATCH) * PATCH; y < view.y + view.height; y += PATCH) {
      for (let x = Math.floor(view.x / PATCH) * PATCH; x < view.x + view.width; x += PATCH) {
        brush.stamp(this.patch(x, y), x, y);
      }
    }
  }

  private patch(x: number, y: number): Brush {
    const key = [x, y].join();
    let patch = this.patches.get(key);
    if (!patch) {
      patch = Brush.offscreen(PATCH, PATCH, this.grain);
      patch.context.translate(-x, -y);
      this.paint(patch, { x, y, width: PATCH, height: PATCH });
      this.patches.set(key, patch);
    }
    return patch;
  }
}
