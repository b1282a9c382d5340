// The Willow Woods: ground, paths, water, ruins, houses and trees, on tiles of 32 pixels.
import { type Area, Brush, noise, type Point, towards } from "../../play/brush.ts";
import { Scenery, type TileMap } from "../../play/tiles.ts";

export const GRAIN = 2;
const SIDE = 32;
const SHADE = "rgb(10 26 26 / 0.28)";

interface Ground {
  readonly base: string;
  readonly dark: string;
  readonly light: string;
  readonly bloom: string;
}

const MEADOW: Ground = { base: "#527552", dark: "#486a4b", light: "#66895c", bloom: "#ece3b4" };
const GROUNDS: Readonly<Record<string, Ground>> = {
  "north-trail": { base: "#476b50", dark: "#3e6049", light: "#5a7f5b", bloom: "#e3b9a0" },
  "old-mill": { base: "#5b734b", dark: "#516845", light: "#718656", bloom: "#e6c875" },
  "moon-shrine": { base: "#436368", dark: "#3b595f", light: "#56787b", bloom: "#c9c2ee" },
  "briar-cave": { base: "#3b5449", dark: "#334a42", light: "#4d6753", bloom: "#cf8f9c" },
  "glass-marsh": { base: "#426f62", dark: "#3a6459", light: "#578572", bloom: "#b4e2db" },
};

function treePicture(dark: string, middle: string, light: string, weeping: boolean): Brush {
  const brush = Brush.offscreen(48, 56, GRAIN);
  brush.rect("#3d3328", 20, 34, 8, 18);
  brush.rect("#5a4933", 20, 34, 4, 16);
  brush.rect("#3d3328", 16, 50, 16, 2);
  brush.oval("#1b352f", 24, 24, 22, 18);
  brush.oval(dark, 24, 22, 20, 16);
  brush.oval(middle, 22, 18, 16, 12);
  brush.oval(light, 18, 14, 8, 6);
  for (let x = 6; x < 42; x += 6) {
    const drop = 2 * Math.floor(noise(x, 1) * 4);
    if (weeping) brush.rect(x % 12 === 0 ? light : middle, x, 22 + drop, 2, 16);
    else brush.rect(x < 24 ? light : middle, x + 2, 20 + drop, 4, 2);
  }
  return brush;
}

/** A marker leaves a tile of grass, which would be a hole where it stood on a path. */
export function paved(rows: readonly string[]): string[] {
  return rows.map((row) => row.replaceAll(":.:", ":::"));
}

export class Terrain {
  private readonly scenery = new Scenery(GRAIN, (brush, area) => {
    this.paint(brush, area);
  });
  private readonly oak = treePicture("#27493b", "#345c43", "#47734e", false);
  private readonly willow = treePicture("#2f5540", "#426d49", "#628c58", true);

  constructor(
    private readonly map: TileMap,
    private readonly regionAt: (column: number, row: number) => string,
  ) {}

  /** Everything that lies under the characters. */
  drawGround(brush: Brush, view: Area, tick: number, millTurns: boolean): void {
    const { map } = this;
    this.scenery.draw(brush, view);
    map.visit(view, (symbol, column, row) => {
      if (symbol === "~") ripples(brush, column, row, tick);
      const onBank = symbol === "H" && map.at(column - 1, row) === "~";
      if (onBank && map.run(column, row, 0, 1) === 1) {
        millWheel(
          brush,
          { x: column * SIDE - 14, y: row * SIDE + 10 },
          millTurns ? tick / 70 : 0.3,
        );
      }
    });
  }

  /** Trees stand among the characters, and hide those behind them. */
  trees(brush: Brush, view: Area): { y: number; draw: () => void }[] {
    const found: { y: number; draw: () => void }[] = [];
    this.map.visit(view, (symbol, column, row) => {
      if (symbol !== "T") return;
      const picture = noise(column, row, 3) < 0.45 ? this.willow : this.oak;
      const draw = (): void => {
        brush.stamp(picture, column * SIDE - 8, row * SIDE - 22);
      };
      found.push({ y: (row + 0.5) * SIDE, draw });
    });
    return found;
  }

  private groundAt(column: number, row: number): Ground {
    return GROUNDS[this.regionAt(column, row)] ?? MEADOW;
  }

  private paint(brush: Brush, area: Area): void {
    const { map } = this;
    const layer = (each: (symbol: string, column: number, row: number) => void): void => {
      map.visit(area, (symbol, column, row) => {
        brush.at({ x: column * SIDE, y: row * SIDE }, () => {
          each(symbol, column, row);
        });
      });
    };
    layer((symbol, column, row) => {
      const ground = this.groundAt(column, row);
      if (symbol === ":") path(brush, map, ground, column, row);
      else if (symbol === "~") water(brush, map, ground, column, row);
      else grass(brush, ground, this.groundAt(column, row - 1), column, row);
      if (symbol === ",") flowers(brush, ground, column, row);
    });
    layer((symbol) => {
      if (symbol === "T") brush.oval(SHADE, 18, 28, 18, 6);
      if (symbol === "#" || symbol === "H") brush.rect(SHADE, 4, 6, SIDE, SIDE);
    });
    layer((symbol, column, row) => {
      if (symbol === "#") ruin(brush, map, column, row);
      if (symbol === "H") house(brush, map, column, row);
    });
  }
}

/** An even number below `limit`. */
function spot(column: number, row: number, salt: number, limit: number): number {
  return GRAIN * Math.floor((noise(column, row, salt) * limit) / GRAIN);
}

function grass(brush: Brush, ground: Ground, north: Ground, column: number, row: number): void {
  brush.rect(ground.base, 0, 0, SIDE, SIDE);
  for (let x = 0; north !== ground && x < SIDE; x += 4) {
    brush.rect(north.base, x, 0, 4, spot(column, x, 1, 10));
    brush.rect(north.base, x, 10 + spot(column, x, 2, 16), 2, 2);
  }
  brush.rect(ground.dark, spot(column, row, 1, 24), spot(column, row, 2, 30), 6, 2);
  brush.rect(ground.light, spot(column, row, 8, 30), spot(column, row, 9, 30), 2, 2);
  if (noise(column, row, 4) > 0.45) return;
  const x = spot(column, row, 5, 22);
  const y = spot(column, row, 6, 22);
  brush.rect(ground.dark, x, y + 6, 10, 2);
  brush.rect(ground.light, x, y + 2, 2, 4);
  brush.rect(ground.light, x + 4, y, 2, 6);
  brush.rect(ground.light, x + 8, y + 4, 2, 2);
}

function flowers(brush: Brush, ground: Ground, column: number, row: number): void {
  for (const x of [4, 14, 24]) {
    const y = 4 + spot(column, row, x, 18);
    brush.rect(ground.light, x, y + 2, 2, 6);
    brush.rect(ground.bloom, x - 2, y, 6, 2);
    brush.rect(ground.bloom, x, y - 2, 2, 6);
    brush.rect("#c99a4a", x, y, 2, 2);
  }
}

/** Lets the grass grow raggedly over each side of a tile that meets another kind. */
function fringe(brush: Brush, map: TileMap, colour: string, column: number, row: number): void {
  const ends = (across: number, down: number): boolean =>
    map.at(column + across, row + down) !== map.at(column, row);
  for (let along = 0; along < SIDE; along += 4) {
    const depth = 2 + spot(column, row, along, 3.4);
    if (ends(0, -1)) brush.rect(colour, along, 0, 4, depth);
    if (ends(0, 1)) brush.rect(colour, along, SIDE - depth, 4, depth);
    if (ends(-1, 0)) brush.rect(colour, 0, along, depth, 4);
    if (ends(1, 0)) brush.rect(colour, SIDE - depth, along, depth, 4);
  }
}

function path(brush: Brush, map: TileMap, ground: Ground, column: number, row: number): void {
  brush.rect("#8b8763", 0, 0, SIDE, SIDE);
  brush.rect("#807d5c", spot(column, row, 1, 26), spot(column, row, 2, 30), 6, 2);
  brush.rect("#9a956f", spot(column, row, 6, 30), spot(column, row, 7, 30), 2, 2);
  if (noise(column, row, 3) < 0.55) {
    const x = spot(column, row, 4, 18);
    const y = spot(column, row, 5, 22);
    const width = 8 + spot(column, row, 8, 8);
    brush.rect("#777556", x, y + 6, width, 2);
    brush.rect("#9a956f", x, y + 2, width, 4);
    brush.rect("#9a956f", x + 2, y, width - 4, 2);
  }
  fringe(brush, map, ground.base, column, row);
}

function water(brush: Brush, map: TileMap, ground: Ground, column: number, row: number): void {
  brush.rect("#37707a", 0, 0, SIDE, SIDE);
  if (map.at(column, row - 1) !== "~") brush.rect("#2a5661", 0, 0, SIDE, 10);
  if (map.at(column - 1, row) !== "~") brush.rect("#2a5661", 0, 0, 6, SIDE);
  if (map.at(column, row + 1) !== "~") brush.rect("#5c9794", 0, SIDE - 6, SIDE, 6);
  if (noise(column, row, 7) < 0.16) {
    brush.oval("#5e9161", 18, 18, 6, 4);
    brush.rect("#e7c6cf", 16, 14, 4, 2);
  }
  fringe(brush, map, ground.dark, column, row);
}

function ripples(brush: Brush, column: number, row: number, tick: number): void {
  for (const y of [12, 22]) {
    const swell = Math.sin(tick / 36 + noise(column, row, y) * 7);
    const x = column * SIDE + 8 + spot(column, row, y + 1, 8) + 2 * Math.round(swell);
    brush.faded(0.4 + 0.25 * swell, () => {
      brush.rect("#9fd0c6", x, row * SIDE + y, y === 12 ? 10 : 6, 2);
    });
  }
}

function ruin(brush: Brush, map: TileMap, column: number, row: number): void {
  const ends = (across: number, down: number): boolean =>
    map.at(column + across, row + down) !== "#";
  brush.rect("#76847b", 0, 0, SIDE, SIDE);
  brush.rect("#66756f", 0, 14, SIDE, 2);
  brush.rect("#66756f", 0, 30, SIDE, 2);
  brush.rect("#66756f", 8 + spot(column, row, 1, 16), 0, 2, 14);
  brush.rect("#66756f", 4 + spot(column, row, 2, 24), 16, 2, 14);
  if (ends(0, -1)) brush.rect("#96a394", 0, 0, SIDE, 2);
  if (ends(0, 1)) {
    brush.rect("#96a394", 0, 14, SIDE, 2);
    brush.rect("#36454a", 0, 16, SIDE, 16);
    for (const x of [0, 16]) brush.rect("#526161", x, 16, 14, 6);
    brush.rect("#4a595a", 0, 24, 6, 6);
    brush.rect("#4a595a", 8, 24, 14, 6);
    brush.rect("#4a595a", 24, 24, 8, 6);
  }
  if (noise(column, row, 3) < 0.5) {
    const x = 2 + spot(column, row, 4, 16);
    brush.rect("#5c8055", x, 8, 12, 6);
    brush.rect("#5c8055", x + 4, 6, 6, 14);
    brush.rect("#749763", x + 2, 8, 4, 2);
  }
  if (ends(-1, 0)) brush.rect("#36454a", 0, 0, 2, SIDE);
  if (ends(1, 0)) brush.rect("#36454a", SIDE - 2, 0, 2, SIDE);
}

function house(brush: Brush, map: TileMap, column: number, row: number): void {
  const west = map.run(column, row, -1, 0);
  const east = map.run(column, row, 1, 0);
  if (map.run(column, row, 0, 1) === 0) {
    facade(brush, west === Math.floor((west + east) / 2));
    return;
  }
  for (let y = 0; y < SIDE; y += 8) {
    brush.rect(y % 16 === 0 ? "#84604a" : "#7a5844", 0, y, SIDE, 6);
    brush.rect("#5e4438", 0, y + 6, SIDE, 2);
    for (let x = (y % 16) / 2; x < SIDE; x += 8) brush.rect("#684b3c", x, y, 2, 6);
  }
  if (noise(column, row, 1) < 0.35) brush.rect("#687d4d", spot(column, row, 2, 20), 16, 12, 6);
  if (west === 0) brush.rect("#47352d", -2, 0, 4, SIDE);
  if (east === 0) brush.rect("#47352d", SIDE - 2, 0, 4, SIDE);
  if (map.run(column, row, 0, -1) > 0) return;
  brush.rect("#a17c58", 0, 0, SIDE, 4);
  if (east !== 1) return;
  brush.rect("#66756f", 14, -6, 12, 20);
  brush.rect("#96a394", 12, -8, 16, 4);
}

function facade(brush: Brush, door: boolean): void {
  brush.rect("#c2b68e", 0, 0, SIDE, SIDE);
  brush.rect("#958b6e", 0, 0, SIDE, 6);
  brush.rect("#5b6762", 0, 28, SIDE, 4);
  brush.rect("#54402f", 0, 0, 2, 28);
  brush.rect("#54402f", SIDE - 2, 0, 2, 28);
  brush.rect("#47352d", 8, 8, 16, door ? 24 : 14);
  brush.rect(door ? "#6f5138" : "#e9cd7e", 10, 10, 12, door ? 22 : 10);
  if (door) brush.rect("#e9cd7e", 18, 20, 2, 2);
  else brush.rect("#47352d", 15, 10, 2, 10);
}

function millWheel(brush: Brush, hub: Point, turned: number): void {
  for (let spoke = 0; spoke < 8; ++spoke) {
    brush.line("#6f5138", hub, towards(hub, turned + (spoke * Math.PI) / 4, 30), 4);
  }
  brush.ring("#47352d", hub.x, hub.y, 26, 6);
  brush.ring("#a17c58", hub.x, hub.y, 26, 2);
  brush.oval("#47352d", hub.x, hub.y, 6);
}
