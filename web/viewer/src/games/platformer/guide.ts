// What the player is told: the goal, what is locked, and what to do about what is near.
import { TICKS_PER_SECOND } from "../../play/loop.ts";
import { pointOf } from "../../play/units.ts";
import { clock } from "../../words.ts";
import type { Kind } from "./creatures.ts";
import { SIDE } from "./level.ts";
import type { Moment } from "./stage.ts";
import { type UpgradeLook, UPGRADES } from "./upgrades.ts";

const ARROWS = "→↘↓↙←↖↑↗";
const NEAR_TILES = 7;

function heroTile({ state }: Moment): { column: number; row: number } {
  const { x, y } = pointOf(state.hero.position);
  return { column: Math.floor(x / SIDE), row: Math.floor(y / SIDE) };
}

/** An arrow from the hero to an upgrade, or nothing if the level does not hold it. */
function wayTo(moment: Moment, { symbol }: UpgradeLook): string {
  const { rows } = moment.scene;
  const row = rows.findIndex((text) => text.includes(symbol));
  const column = rows[row]?.indexOf(symbol);
  if (column === undefined) return "";
  const from = heroTile(moment);
  const eighths = Math.round((Math.atan2(row - from.row, column - from.column) * 4) / Math.PI);
  return ARROWS.charAt((eighths + 8) % 8);
}

function isNear(moment: Moment, symbol: string): boolean {
  const { column, row } = heroTile(moment);
  const around = (middle: number): [number, number] => [
    Math.max(0, middle - NEAR_TILES),
    middle + NEAR_TILES + 1,
  ];
  const rows = moment.scene.rows.slice(...around(row));
  return rows.some((text) => text.slice(...around(column)).includes(symbol));
}

function missing({ state }: Moment): UpgradeLook[] {
  return UPGRADES.filter(({ key }) => !state.upgrades[key]);
}

export function goalOf(moment: Moment, kinds: ReadonlyMap<string, Kind>): string {
  const { finishedTick, enemies } = moment.state;
  if (finishedTick !== "0") return `Finished in ${clock(Number(finishedTick) / TICKS_PER_SECOND)}.`;
  const boss = enemies.map(({ kind }) => kinds.get(kind)).find((kind) => kind?.boss);
  const goal = boss ? `Defeat ${boss.name.replace(/^The /, "the ")}.` : "Explore the forest.";
  const next = missing(moment).find((upgrade) => wayTo(moment, upgrade));
  return next ? `${goal} Next: ${next.name} ${wayTo(moment, next)}` : goal;
}

/** What this moment calls for, if anything. */
export function urgentAdvice(moment: Moment): string | undefined {
  const tried = missing(moment).find(({ button }) => button && moment.state.held[button]);
  if (tried) return `${tried.name} is locked until you find its emblem ${wayTo(moment, tried)}`;
  if (!moment.scene.enemies.some(({ blowTicks }) => blowTicks > 0)) return undefined;
  return "Parry just as the closing ring turns gold.";
}

export function standingAdvice(moment: Moment): string {
  for (const upgrade of missing(moment)) {
    const { opens, name } = upgrade;
    if (!opens || !isNear(moment, opens.symbol)) continue;
    return `${opens.words} need ${name}. Find its emblem ${wayTo(moment, upgrade)}`;
  }
  if (isNear(moment, "|")) return "Hold up in the air to grab a hanging vine, and jump to let go.";
  const latest = UPGRADES.filter(({ key }) => moment.state.upgrades[key]).at(-1);
  if (latest) return `${latest.name} · ${latest.advice}`;
  return "Each glowing emblem unlocks a move, which opens the way to the next.";
}
