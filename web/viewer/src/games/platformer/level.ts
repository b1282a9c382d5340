// The level's tiles, by the symbols of level.txt.
import { type Area, type Brush, noise, type Point } from "../../play/brush.ts";
import type { TileMap } from "../../play/tiles.ts";
import { UPGRADES } from "./upgrades.ts";

export const SIDE = 16;
export const ROCK = "#";
export const ESSENCE = "#ffe08a";
export const BLIGHT = "#c062e0";

const DEEP = "#101b1f";
const LEAF = "#7fc45a";
const MOSS = "#4c8f48";

/** Rock never changes, so it is painted once. */
export function paintRock(brush: Brush, map: TileMap, area: Area): void {
  for (const layer of [earth, stones, crust]) {
    map.visit(area, (symbol, column, row) => {
      if (symbol !== ROCK) return;
      brush.at({ x: column * SIDE, y: row * SIDE }, () => {
        layer(brush, map, column, row);
      });
    });
  }
}

function earth(brush: Brush): void {
  brush.rect(DEEP, 0, 0, SIDE, SIDE);
}

/** Stones are lighter the nearer they lie to the air. */
function stones(brush: Brush, map: TileMap, column: number, row: number): void {
  let depth = 3;
  for (let down = -2; down <= 2; ++down) {
    for (let across = -2; across <= 2; ++across) {
      if (map.at(column + across, row + down) === ROCK) continue;
      depth = Math.min(depth, Math.max(Math.abs(across), Math.abs(down)));
    }
  }
  if (depth === 1) brush.rect("#1c2a2c", 0, 0, SIDE, SIDE);
  const [face, top] = depth === 1 ? ["#303f3e", "#41524c"] : ["#19272a", "#1f2f31"];
  for (let i = 0; i < 4; ++i) {
    if (noise(column, row, i) > (depth === 3 ? 0.07 : 1.3 - 0.4 * depth)) continue;
    const width = 4 + Math.floor(noise(column, row, i + 4) * 4);
    const x = (i % 2) * 8 + Math.floor(noise(column, row, i + 8) * (9 - width));
    const y = (i >> 1) * 8 + Math.floor(noise(column, row, i + 12) * 3);
    brush.rect(face, x, y + 1, width, 4);
    brush.rect(face, x + 1, y + 5, width - 2, 1);
    brush.rect(top, x + 1, y, width - 2, 1);
  }
}

function crust(brush: Brush, map: TileMap, column: number, row: number): void {
  const open = (across: number, down: number): boolean =>
    map.at(column + across, row + down) !== ROCK;
  if (open(-1, 0)) brush.rect("#566b5c", 0, 0, 1, SIDE);
  if (open(1, 0)) brush.rect("#566b5c", SIDE - 1, 0, 1, SIDE);
  if (open(0, 1)) brush.rect("#41524c", 0, SIDE - 1, SIDE, 1);
  for (let along = 0; along < SIDE; along += 2) {
    const roll = noise(column, row, 20 + along);
    if (open(-1, 0) && roll < 0.3) brush.rect("#3b7042", 0, along, 2, 2);
    if (open(1, 0) && roll > 0.7) brush.rect("#3b7042", SIDE - 2, along, 2, 2);
    if (open(0, 1) && roll < 0.25) brush.rect("#1c2a2c", along, SIDE, 1, 2 + roll * 28);
    if (!open(0, -1)) continue;
    brush.rect("#2f5f3c", along, 0, 2, 4 + roll * 4);
    brush.rect(MOSS, along, 0, 2, 2 + roll * 3);
    brush.rect(LEAF, along, 0, 2, 1);
    if (roll > 0.6) brush.rect(roll > 0.8 ? LEAF : MOSS, along, -Math.round(roll * 8 - 4), 1, 4);
  }
  if (map.at(column, row - 1) !== ".") return;
  const growth = noise(column, row, 40);
  if (growth < 0.07) {
    brush.rect("#d9d2b4", 7, -4, 2, 4);
    brush.rect("#6fb7c4", 5, -6, 6, 2);
    brush.rect("#b5e8e6", 6, -7, 4, 1);
  } else if (growth < 0.2) {
    for (const x of [2, 5, 10, 14]) {
      brush.line("#3b7a48", { x: 8, y: -1 }, { x, y: Math.abs(x - 8) - 11 });
    }
  }
}

/** Draws the tiles that move, or can be broken or taken. `shrine` is the cell of the lit one. */
export function drawFixtures(
  brush: Brush,
  map: TileMap,
  view: Area,
  shrine: { readonly column: number; readonly row: number },
  tick: number,
): void {
  map.visit(view, (symbol, column, row) => {
    if (symbol === "." || symbol === ROCK) return;
    const sway = Math.sin(tick / 22 + column);
    brush.at({ x: column * SIDE, y: row * SIDE }, () => {
      if (symbol === "-") ledge(brush, column);
      else if (symbol === "=") branch(brush, column);
      else if (symbol === "^") thorns(brush, column);
      else if (symbol === "%") blight(brush, column, row, tick);
      else if (symbol === "|") vine(brush, { x: 8, y: 0 }, { x: 8, y: SIDE });
      else if (symbol === "@") blossom(brush, sway);
      else if (symbol === "*") bud(brush, { x: 8, y: 8 + 1.5 * sway });
      else if (symbol === "S")
        standingStone(brush, shrine.column === column && shrine.row === row, tick);
      else prize(brush, symbol, sway);
    });
  });
}

function ledge(brush: Brush, column: number): void {
  brush.rect("#2a2622", 0, 0, SIDE, 6);
  brush.rect("#5c4a36", 0, 0, SIDE, 5);
  brush.rect(MOSS, 0, 0, SIDE, 2);
  brush.rect(LEAF, 0, 0, SIDE, 1);
  brush.rect(MOSS, noise(column, 1) * 13, 2, 3, 2);
  brush.rect(MOSS, noise(column, 2) * 15, 2, 1, 5 + noise(column, 3) * 5);
}

function branch(brush: Brush, column: number): void {
  brush.rect("#6b4a2c", 0, 0, SIDE, 5);
  brush.rect("#c99a5b", 0, 0, SIDE, 3);
  const crack = 3 + noise(column, 1) * 8;
  brush.line("#2a2622", { x: crack, y: 0 }, { x: crack + 3, y: 4 });
  brush.line("#8a6238", { x: 12, y: 4 }, { x: 15 - crack, y: 9 });
}

function thorns(brush: Brush, column: number): void {
  brush.rect("#3d1c2b", 0, 12, SIDE, 4);
  for (const x of [2, 8, 13]) {
    const tip = { x: x + 4 * noise(column, x) - 2, y: Math.round(5 * noise(x, column)) };
    brush.polygon("#8e3348", tip.x, tip.y, x + 3, SIDE, x - 3, SIDE);
    brush.rect("#ffb3a8", tip.x - 0.5, tip.y, 1, 4);
  }
}

function blight(brush: Brush, column: number, row: number, tick: number): void {
  brush.rect("rgb(70 22 96 / 0.75)", 0, 0, SIDE, SIDE);
  for (let y = 0; y < SIDE; y += 2) {
    const drift = Math.sin((row * SIDE + y + tick / 2) / 6 + column * 2);
    brush.rect("#8a3cb0", 3 + 3 * drift, y, 2, 2);
    brush.rect(BLIGHT, 11 - 3 * drift, y, 1, 2);
  }
  brush.rect("#f0c4ff", noise(column, row) * 14, 15 - ((tick / 3 + column * 5) % SIDE), 2, 2);
}

export function vine(brush: Brush, from: Point, to: Point, magic = false): void {
  brush.line(magic ? "#8ff0a4" : MOSS, from, to, 2);
  const leaves = Math.round(Math.hypot(to.x - from.x, to.y - from.y) / 8);
  for (let i = 0; i < leaves; ++i) {
    const along = (i + 0.5) / leaves;
    const x = from.x + (to.x - from.x) * along;
    const y = from.y + (to.y - from.y) * along;
    brush.rect(
      magic ? "#e4ffd9" : LEAF,
      i % 2 === 0 ? x - 4 : x + 1,
      i % 2 === 0 ? y - 2 : y,
      3,
      2,
    );
  }
}

function blossom(brush: Brush, sway: number): void {
  brush.glow("#ffb7d5", 8, 8, 15 + sway, 0.07);
  for (let petal = 0; petal < 5; ++petal) {
    const angle = (petal * 2 * Math.PI) / 5 + sway / 5;
    const x = 8 + Math.round(4 * Math.sin(angle));
    const y = 8 - Math.round(4 * Math.cos(angle));
    brush.oval("#c8598e", x, y + 1, 3);
    brush.oval("#ffa9cd", x, y, 3);
  }
  brush.oval("#fff3c4", 8, 8, 2);
}

export function bud(brush: Brush, centre: Point): void {
  brush.at(centre, () => {
    brush.glow(ESSENCE, 0, 0, 10);
    brush.polygon(ESSENCE, 0, -6, 3, 0, 2, 3, -2, 3, -3, 0);
    brush.rect("#fffbe6", -1, -1, 2, 2);
    brush.rect(LEAF, -3, 3, 6, 1);
    brush.rect(LEAF, -1, 4, 2, 2);
  });
}

function standingStone(brush: Brush, lit: boolean, tick: number): void {
  const rune = lit ? "#a6fff0" : "#3d5a5a";
  if (lit) brush.glow(rune, 8, 0, 24 + Math.sin(tick / 20) * 2, 0.08);
  brush.polygon("#24343a", 4, -13, 11, -15, 16, -8, 16, 13, 0, 13, 0, -7);
  brush.polygon("#7b8f8c", 4, -12, 11, -14, 15, -8, 15, 13, 1, 13, 1, -7);
  brush.rect("#5f7374", 12, -8, 3, 21);
  brush.rect("#4a5d5f", -3, 12, 22, 4);
  brush.rect(MOSS, 2, -11, 5, 3);
  brush.rect(MOSS, -3, 11, 7, 2);
  brush.ring(rune, 7, -2, 4);
  brush.rect(rune, 6, 2, 2, 7);
  for (let i = 0; lit && i < 4; ++i) {
    brush.rect(rune, -3 + i * 7, 8 - ((tick / 3 + i * 11) % 32), 1, 1);
  }
}

function prize(brush: Brush, symbol: string, sway: number): void {
  const upgrade = UPGRADES.find((each) => each.symbol === symbol);
  if (!upgrade) return;
  brush.at({ x: 8, y: 7 + 2 * sway }, () => {
    brush.glow(upgrade.colour, 0, 0, 20 + sway);
    brush.oval(DEEP, 0, 0, 9);
    brush.ring(upgrade.colour, 0, 0, 9);
    upgrade.emblem(brush, upgrade.colour);
  });
}
