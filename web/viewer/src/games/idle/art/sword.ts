// Swords made of parts that a seed picks. A sword's figures follow from its blade's measures, so
// that what it does can be seen. They are only for show: the rules read the pack.

import { noise } from "../../../play/brush.ts";
import { disc, leaning, pair, type Glyph, type Stuff } from "./glyph.ts";

export interface SwordStats {
  attack: number;
  strength: number;
  /** The ticks added to a swing, so more is slower. */
  speed: number;
}

/** Each is a step from 1 to 7. */
interface Measures {
  length: number;
  breadth: number;
  /** How well it is made. This shows as a groove, then gilding, a stone and runes. */
  finish: number;
}

export interface Sword extends Measures {
  blade: keyof typeof BLADES;
  guard: keyof typeof GUARDS;
  grip: keyof typeof GRIPS;
  pommel: keyof typeof POMMELS;
  stone: keyof typeof STONES | null;
}

const STEPS = [1, 2, 3, 4, 5, 6, 7];
const FINISH_FOR = { groove: 2, gilding: 3, stone: 4, runes: 6 };

// Each part is drawn upwards or downwards from where it joins the next. A blade is `h` long, and
// its edge is `w` from its middle. A guard reaches `w` to each side.
const BLADES = {
  straight: (w: number, h: number) => `h${-w}v${4 - h}l${w}-4z`,
  tapered: (w: number, h: number) => `h${-w * 1.2}l${w * 0.7} ${3 - h}l${w * 0.5}-3z`,
  leaf: (w: number, h: number) =>
    `h${-w * 0.8}c1 ${-h * 0.4} ${-w * 1.4} ${-h * 0.6} ${w * 0.8} ${-h}z`,
  notched: (w: number, h: number) => `h${-w}v-2l1.2-1.5-2-2 .8-2v${12.5 - h}l${w}-5z`,
  waved: (w: number, h: number) =>
    `h${-w}q1 ${-h / 10} 0 ${-h / 5}${`t0 ${-h / 5}`.repeat(3)}l${w} ${-h / 5}z`,
};
const GUARDS = {
  cross: (w: number) => `h${-w}v2.2h${w}z`,
  upswept: (w: number) => `q${1 - w} 0 ${-w}-3q-.5 5.4 ${w} 5.4z`,
  drooping: (w: number) => `q${-w} -.6 ${-w} 4q1-2 ${w}-1.6z`,
  flared: (w: number) => `l${2 - w} .3-2-1.5v4.6l2-1.5 ${w - 2} .3z`,
  oval: (w: number) => `v-.5q${1.5 - w} 0 ${1.5 - w} 1.7t${w - 1.5} 1.7z`,
};
const GRIPS = { wooden: "wood", green: "leaf", black: "night", bone: "bone" } as const;
const POMMELS = {
  round: (y: number) => disc(16, y + 1.5, 2.1),
  pointed: (y: number) => pair(`M16 ${y - 1}l-2.3 2.2 2.3 3z`),
  fan: (y: number) => pair(`M16 ${y - 0.5}h-1l-2 2.5q1.5 1 3 1z`),
  crescent: (y: number) => pair(`M16 ${y - 0.5}q-3.5 0-3 4q1-2 3-1.6z`),
};
const STONES = { ruby: "red", sapphire: "water", emerald: "pine", amethyst: "violet" } as const;

/** A longer or broader blade hits harder and swings slower. Reach and finish help it to land. */
export function swordStats({ length, breadth, finish }: Measures): SwordStats {
  return {
    attack: 5 + length + 3 * finish,
    strength: Math.round((5 * (length + breadth + finish)) / 8),
    speed: length + Math.floor(breadth / 2) - finish - 3,
  };
}

/** The measures whose figures are nearest. A point of attack is worth less than one of the others. */
function measuresFor(wanted: SwordStats): Measures {
  const miss = (measures: Measures) => {
    const { attack, strength, speed } = swordStats(measures);
    return Math.hypot(
      (attack - wanted.attack) / 2,
      strength - wanted.strength,
      speed - wanted.speed,
    );
  };
  return STEPS.flatMap((length) =>
    STEPS.flatMap((breadth) => STEPS.map((finish) => ({ length, breadth, finish }))),
  ).reduce((best, next) => (miss(next) < miss(best) ? next : best));
}

/** The sword of a seed. Given figures, it keeps its parts and takes the measures that suit them. */
export function forge(seed: string, stats?: SwordStats): Sword {
  const hash = [...seed].reduce((sum, c) => noise(sum, c.codePointAt(0) ?? 0) * 2 ** 32, 0);
  let draws = 0;
  const pick = <T>(all: readonly T[]) => all[Math.floor(noise(hash, draws++) * all.length)] as T;
  const part = <Kinds extends object>(kinds: Kinds) => pick(Object.keys(kinds)) as keyof Kinds;
  const parts = {
    blade: part(BLADES),
    guard: part(GUARDS),
    grip: part(GRIPS),
    pommel: part(POMMELS),
  };
  const stone = part(STONES);
  const measures = stats
    ? measuresFor(stats)
    : { length: pick(STEPS), breadth: pick(STEPS), finish: pick(STEPS) };
  return { ...parts, ...measures, stone: measures.finish >= FINISH_FOR.stone ? stone : null };
}

export function swordGlyph(sword: Sword): Glyph {
  const { length, breadth, finish, stone } = sword;
  const [w, h, hold] = [1.7 + 0.27 * breadth, 19 + 1.4 * length, 7];
  const hilt = 16 + (h - hold - 3) / 2;
  const half = `M16 ${hilt}${BLADES[sword.blade](w, h)}`;
  const fittings: Stuff = finish >= FINISH_FOR.gilding ? "gold" : "steel";
  const runes = [0.25, 0.4, 0.55].map((along) => disc(16, hilt - h * along, 0.7, 1.1));
  return leaning({
    body: pair(half),
    light: half,
    [GRIPS[sword.grip]]: `M14.7 ${hilt}h2.6v${hold + 1}h-2.6z`,
    lines: [
      `M14.7 ${hilt + 4}l2.6-.6M14.7 ${hilt + 5.6}l2.6-.6`,
      ...(finish >= FINISH_FOR.groove ? [`M16 ${hilt}v${-h * 0.65}`] : []),
    ],
    glow: finish >= FINISH_FOR.runes ? runes : [],
    [fittings]: [
      pair(`M16 ${hilt - 0.5}${GUARDS[sword.guard](w + 3.8)}`),
      POMMELS[sword.pommel](hilt + hold + 0.5),
    ],
    ...(stone && { [STONES[stone]]: disc(16, hilt + 0.5, 1.5) }),
  });
}
