// The dust, sparks and figures that each event leaves behind.
import { fromFixed, type platformer } from "@reprise/client";
import type { Point } from "../../play/brush.ts";
import { burst, type Effect, ripple, risingFigure } from "../../play/effects.ts";
import { pointOf } from "../../play/units.ts";
import { WARNING } from "./creatures.ts";
import { GUARD, HEALING, MIST } from "./hero.ts";
import { BLIGHT, ESSENCE, SIDE } from "./level.ts";

const DUST = "#d8e4c0";

function middleOf({ column, row }: platformer.Cell): Point {
  return { x: (column + 0.5) * SIDE, y: (row + 0.5) * SIDE };
}

/** Each effect comes with the ticks that it lasts. */
export function effectsOf(event: platformer.Event, scene: platformer.Scene): [number, Effect][] {
  const hero = pointOf(scene.hero.centre);
  const feet = { x: hero.x, y: hero.y + fromFixed(scene.hero.half.y) };
  const over = ({ x, y }: Point): Point => ({ x, y: y - 20 });
  const dust = burst(feet, { colour: DUST, count: 6, reach: 9, fall: -3, size: 1 });
  const shower = (from: Point, colour: string, reach: number, fall: number): [number, Effect] => [
    20 + reach / 2,
    burst(from, { colour, count: Math.round(reach / 2), reach, fall }),
  ];

  if (event.jumped?.leap === "LEAP_DOUBLE") return [[14, ripple(feet, "#bfe9ff", 12)]];
  if (event.jumped?.leap === "LEAP_BASH") return [[16, ripple(hero, "#ffa9cd", 26)]];
  if (event.landed?.smash) {
    const radius = fromFixed(scene.tuning.smash.radius);
    return [[16, ripple(feet, "#ffab7a", radius)], shower(feet, DUST, 30, -6)];
  }
  if (event.dashed?.mist) return [shower(hero, MIST, 16, -6)];
  if (event.jumped ?? event.landed ?? event.dashed) return [[14, dust]];
  if (event.branchBroken) return [shower(middleOf(event.branchBroken.cell), "#c99a5b", 40, 40)];
  if (event.enemyHit) {
    const { damage, slain, weapon, position } = event.enemyHit;
    const at = pointOf(position);
    const strong = weapon !== "WEAPON_LIGHT" && weapon !== "WEAPON_VINE_TIP";
    return [
      shower(at, slain ? BLIGHT : "#fffbe6", slain ? 30 : 16, 8),
      [36, risingFigure(over(at), strong ? "#ffc45e" : "#fffbe6", `${damage}`, strong ? 2 : 1)],
    ];
  }
  if (event.parried) {
    const reach = event.parried.staggered ? 56 : 30;
    return [[18, ripple(hero, "#ffffff", reach)], shower(hero, GUARD, reach, 0)];
  }
  if (event.hurt) {
    const at = pointOf(event.hurt.position);
    return [
      shower(at, WARNING, 18, 10),
      [36, risingFigure(over(at), WARNING, `-${event.hurt.damage}`)],
    ];
  }
  if (event.healed) return [[40, risingFigure(over(hero), HEALING, `+${event.healed.health}`)]];
  if (event.died) return [shower(pointOf(event.died.seed.position), "#8fd05f", 50, 20)];
  if (event.regrown) return [shower(hero, HEALING, 28, -16)];
  if (event.shrineReached) return [[30, ripple(middleOf(event.shrineReached.shrine), GUARD, 36)]];
  if (event.upgradeFound)
    return [[30, ripple(hero, "#fffbe6", 48)], shower(hero, "#fffbe6", 40, -10)];
  if (event.essenceGathered) {
    const figure = risingFigure(over(hero), ESSENCE, `+${event.essenceGathered.essence}`);
    return [shower(hero, ESSENCE, 16, -8), [36, figure]];
  }
  if (event.bossFell) return [[60, ripple(hero, HEALING, 120)], shower(hero, HEALING, 140, -40)];
  return [];
}
