// The hero, a sprite in an acorn cap. It is drawn facing right, with its feet at the origin.
import { fromFixed, type platformer } from "@reprise/client";
import { type Brush, clamp, type Point, towards } from "../../play/brush.ts";

const PALE = "#fbf6df";
const INK = "#14202a";
const SCARF = "#f0784e";
export const MIST = "#d3b8ff";
export const GUARD = "#a6fff0";
export const HEALING = "#b9f09a";

interface Pose {
  /** How far the head is ahead of the feet, and how far it is lowered. */
  readonly lean: number;
  readonly crouch: number;
  readonly feet: readonly [Point, Point];
  /** The front hand, from the shoulder. */
  readonly hand: Point;
}

function pose(lean: number, crouch: number, feet: number[], hand: [number, number]): Pose {
  const foot = (i: number): Point => ({ x: feet[i] ?? 0, y: feet[i + 1] ?? 0 });
  return { lean, crouch, feet: [foot(0), foot(2)], hand: { x: hand[0], y: hand[1] } };
}

const DASHING = pose(5, 5, [-10, -4, -6, -1], [-7, 1]);
const HANGING = pose(0, 0, [-3, -1, 2, 0], [7, -5]);
const POSES: Partial<Record<platformer.Move, Pose>> = {
  MOVE_DASH: DASHING,
  MOVE_MIST_DASH: DASHING,
  MOVE_SMASH_PAUSE: pose(1, 2, [-3, -5, 3, -5], [7, -6]),
  MOVE_SMASH_FALL: pose(0, 0, [-3, -4, 2, -3], [4, 4]),
  MOVE_SMASH_RECOVERY: pose(2, 7, [-6, 0, 5, 0], [5, 0]),
  MOVE_SWING: HANGING,
  MOVE_CAST: pose(0, 0, [-4, -2, 3, -3], [7, -2]),
  MOVE_PULL: pose(3, 1, [-8, -2, -4, 0], [7, -3]),
  MOVE_STUNNED: pose(-3, 1, [2, -2, 6, -3], [6, -5]),
};

function poseOf(hero: platformer.Hero, tick: number): Pose {
  const fixed = POSES[hero.move];
  if (fixed) return fixed;
  if (hero.action === "ACTION_HEAL") return pose(1, 5, [-5, 0, 3, 0], [4, 1]);
  if (hero.sliding) return pose(-1, 1, [3, -1, 5, -5], [6, -6]);
  if (!hero.grounded) {
    return fromFixed(hero.velocity.y) < 0
      ? pose(1, 0, [-3, 0, 4, -4], [5, -3])
      : pose(0, 0, [-4, -3, 3, 0], [7, -4]);
  }
  if (hero.velocity.x === "0") return pose(0, Math.floor(tick / 32) % 2, [-2, 0, 2, 0], [3, 5]);
  const stride = 5 * Math.sin(tick / 3);
  const lift = 3 * Math.cos(tick / 3);
  const feet = [stride, Math.min(0, -lift), -stride, Math.min(0, lift)];
  return pose(2, Math.abs(stride) > 3 ? 1 : 0, feet, [2 - stride / 2, 4]);
}

/** The angle of the staff, if it is in hand. */
function staffAngle(hero: platformer.Hero, tuning: platformer.Tuning): number | undefined {
  if (hero.move === "MOVE_SMASH_PAUSE") return -Math.PI / 2;
  if (hero.move === "MOVE_SMASH_FALL" || hero.move === "MOVE_SMASH_RECOVERY") return Math.PI / 2;
  if (hero.action !== "ACTION_LIGHT" && hero.action !== "ACTION_HEAVY") return undefined;
  const { windUpTicks, activeTicks } = hero.action === "ACTION_LIGHT" ? tuning.light : tuning.heavy;
  const swung = hero.actionTicks - windUpTicks;
  if (swung <= 0) return -1.2 - (1.2 * hero.actionTicks) / Math.max(1, windUpTicks);
  return -0.7 + 1.3 * Math.min(1, swung / Math.max(1, activeTicks));
}

/** `tint` paints the whole figure in one colour, for an after-image or a blow. */
export function drawHero(
  brush: Brush,
  hero: platformer.Hero,
  tuning: platformer.Tuning,
  tick: number,
  tint?: string,
): void {
  const ink = (colour: string): string => tint ?? colour;
  const { lean, crouch, feet, hand: rest } = poseOf(hero, tick);
  const neck = { x: lean, y: crouch - 15 };
  const shoulder = { x: lean + 1, y: neck.y + 2 };
  const angle = staffAngle(hero, tuning);
  const guarding = hero.timers.parry > 0;

  const speed = clamp(fromFixed(hero.velocity.x) * hero.facing, 0, 4);
  const drop = clamp(-fromFixed(hero.velocity.y), -4, 4) / 5 + (speed > 1 ? 0 : 0.8);
  for (let i = 0; i < 6; ++i) {
    const flutter = Math.sin(tick / (speed > 1 ? 2.5 : 12) - i) * i * 0.25;
    brush.rect(ink(SCARF), neck.x - 4 - i * (1 + speed / 4), neck.y + i * drop + flutter, 2, 2);
  }
  if (angle === undefined && !guarding) {
    brush.line(ink("#c99a5b"), { x: lean - 7, y: neck.y - 4 }, { x: lean / 2 + 1, y: -6 });
  }
  for (const foot of feet) {
    brush.line(ink(INK), { x: foot.x / 3, y: crouch / 2 - 7 }, { x: foot.x, y: foot.y - 1 }, 2);
    brush.rect(ink("#c99a5b"), foot.x - 1, foot.y - 2, 3, 2);
  }
  const hem = crouch / 2 - 5;
  const trail = -6 - speed / 2;
  brush.polygon(ink(INK), lean - 4, neck.y, lean + 4, neck.y, 7, hem + 1, trail - 1, hem + 1);
  brush.polygon(ink("#8fd05f"), lean - 3, neck.y, lean + 3, neck.y, 6, hem, trail, hem);
  brush.polygon(ink("#559c4c"), lean - 3, neck.y, lean - 1, neck.y, -1, hem, trail, hem);

  brush.at(neck, () => {
    brush.rect(ink(INK), -5, -9, 11, 8);
    brush.rect(ink(INK), -4, -10, 9, 10);
    brush.rect(ink("#ffdfae"), -4, -7, 9, 5);
    brush.rect(ink("#ffdfae"), -3, -2, 7, 1);
    brush.rect(ink("#a85f32"), -5, -9, 11, 2);
    brush.rect(ink("#cf8646"), -4, -11, 9, 2);
    brush.rect(ink("#a85f32"), -1, -13, 1, 2);
    brush.rect(ink("#b5ec74"), -5, -14, 4, 2);
    const open = tick % 200 > 6 && hero.action !== "ACTION_HEAL";
    for (const x of [0, 3]) brush.rect(ink(INK), x, open ? -6 : -5, 1, open ? 2 : 1);
    brush.rect(ink(SCARF), -4, -1, 8, 2);
  });

  let hand = { x: shoulder.x + rest.x, y: shoulder.y + rest.y };
  if (guarding) {
    hand = { x: 8, y: shoulder.y + 1 };
    brush.line(ink(GUARD), { x: 7, y: hand.y - 10 }, { x: 10, y: hand.y + 9 }, 2);
  } else if (angle !== undefined) {
    hand = towards({ x: shoulder.x + 2, y: shoulder.y }, angle, 6);
    const charge = hero.chargeTicks / Math.max(1, tuning.charge.ticks);
    const tip = towards(hand, angle, hero.action === "ACTION_HEAVY" ? 18 : 14);
    if (charge > 0) brush.glow("#ffc45e", tip.x, tip.y, 5 + 9 * charge + (tick % 2), 0.28);
    brush.line(ink("#c99a5b"), hand, tip, 2);
    brush.line(ink(PALE), towards(tip, angle, -7), tip, 2);
  }
  brush.line(ink(INK), shoulder, hand);
  brush.rect(ink(PALE), hand.x - 1, hand.y - 1, 2, 2);
}

/** What surrounds the hero, round its centre. */
export function drawAura(
  brush: Brush,
  hero: platformer.Hero,
  tuning: platformer.Tuning,
  tick: number,
): void {
  if (hero.timers.parry > 0) {
    brush.faded(0.18, () => brush.oval(GUARD, 0, 0, 17));
    brush.ring(GUARD, 0, 0, 17);
  }
  if (hero.timers.bash > 0) brush.ring("#ffa9cd", 0, 0, 12 + hero.timers.bash);
  if (hero.action === "ACTION_HEAL") {
    const done = hero.actionTicks / Math.max(1, tuning.heal.ticks);
    brush.glow(HEALING, 0, 2, 10 + 12 * done, 0.12);
    for (let i = 0; i < 8; ++i) {
      const { x, y } = towards({ x: 0, y: 2 }, tick / 10 + (i * Math.PI) / 4, 26 - 20 * done);
      brush.rect(HEALING, x - 1, y - 1, 2, 2);
    }
  }
}

/** The shoot from which a fallen hero regrows, on the origin. `grown` runs from 0 to 1. */
export function drawShoot(brush: Brush, grown: number): void {
  const top = -3 - 11 * grown;
  brush.glow(HEALING, 0, top, 14);
  brush.line("#7fc45a", { x: 0, y: -1 }, { x: 0, y: top }, 2);
  brush.oval(HEALING, -4, top, 3, 2);
  brush.oval(HEALING, 4, top - 2, 3, 2);
}
