// Mossvale's people, enemies and items. Each is drawn round the origin, which is its position.
import { type Brush, type Point, towards } from "../../play/brush.ts";

const SKIN = "#dcb184";
const INK = "#17282a";
const STEEL = "#e6ead9";

function shadow(brush: Brush, y: number, radius: number): void {
  brush.oval("rgb(10 26 26 / 0.35)", 0, y, radius, 4);
}

export interface HeroPose {
  /** Each of x and y is -1, 0 or 1. */
  readonly facing: Point;
  /** The same, for the foot that is lifted. */
  readonly step: number;
  readonly armed: boolean;
  readonly armoured: boolean;
  readonly hurt: boolean;
}

export function hero(brush: Brush, { facing, step, armed, armoured, hurt }: HeroPose): void {
  const skin = hurt ? "#f6d9d0" : SKIN;
  shadow(brush, 10, 12);
  const body = (): void => {
    brush.rect("#2c2a2b", -6, 4, 5, step < 0 ? 5 : 8);
    brush.rect("#2c2a2b", 1, 4, 5, step > 0 ? 5 : 8);
    brush.rect(INK, -8, -8, 16, 14);
    brush.rect(hurt ? "#e08585" : "#4a9694", -7, -8, 14, 13);
    if (armoured) {
      brush.rect("#7d5a3c", -7, 0, 14, 3);
      brush.rect("#7d5a3c", -9, -8, 4, 3);
      brush.rect("#7d5a3c", 5, -8, 4, 3);
      if (facing.y >= 0) brush.rect("#e6c875", -1, 0, 2, 3);
    }
    brush.rect(skin, -10, -5 + step, 3, 7);
    brush.rect(skin, 7, -5 - step, 3, 7);
    brush.rect(facing.y < 0 ? "#6b4a32" : skin, -6, -18, 12, 10);
    if (facing.y >= 0) {
      const glance = facing.x === 0 ? 0 : 2;
      brush.rect(INK, glance - 4, -14, 2, 3);
      brush.rect(INK, glance + 2, -14, 2, 3);
      if (facing.x !== 0) brush.rect("#6b4a32", -6, -17, 2, 6);
    }
    brush.rect("#2b5233", -8, -19, facing.x === 0 ? 16 : 18, 3);
    brush.rect("#79b35c", -7, -23, 13, 5);
    brush.rect("#79b35c", -9, -26, 10, 4);
    if (!armed) return;
    brush.rect(STEEL, 10, -15 - step, 3, 13);
    brush.rect("#c9a458", 8, -3 - step, 7, 2);
    brush.rect("#54402f", 10, -1 - step, 3, 4);
  };
  brush.at({ x: 0, y: 0 }, body, facing.x);
}

export function fallenHero(brush: Brush): void {
  shadow(brush, 8, 18);
  brush.rect("#2c2a2b", 8, 0, 8, 8);
  brush.rect("#4a9694", -5, -2, 14, 11);
  brush.rect(SKIN, -14, -2, 9, 10);
  brush.rect("#79b35c", -20, -3, 7, 12);
}

/** `left` falls from 1 to 0 as the arc fades. */
export function sweep(brush: Brush, facing: Point, left: number, armed: boolean): void {
  const centre = { x: 0, y: -4 };
  const angle = Math.atan2(facing.y, facing.x);
  const turned = angle + 0.5 - left;
  brush.faded(0.25 + 0.65 * left, () => {
    brush.crescent("#f3f0d2", centre, { x: 44, y: 44 }, turned, 0.14 + 0.2 * left);
  });
  const blade = angle + 1.1 - 2 * left;
  if (armed) brush.line(STEEL, towards(centre, blade, 12), towards(centre, blade, 28), 4);
}

interface Dress {
  readonly robe: string;
  readonly trim: string;
  readonly hair: string;
  readonly wears: "plaits" | "beard" | "hood";
}

const PLAIN: Dress = { robe: "#b9776c", trim: "#ead9b2", hair: "#8a4b32", wears: "plaits" };
const DRESS: Readonly<Record<string, Dress>> = {
  orin: { robe: "#a58a4f", trim: "#ddd3b4", hair: "#c9cbc0", wears: "beard" },
  ves: { robe: "#6f7fb4", trim: "#b4e2db", hair: "#535f94", wears: "hood" },
};

export function villager(brush: Brush, id: string, tick: number): void {
  const { robe, trim, hair, wears } = DRESS[id] ?? PLAIN;
  const head = -18 + (Math.floor(tick / 45) % 2);
  shadow(brush, 10, 12);
  brush.rect("#2c2a2b", -6, 7, 5, 5);
  brush.rect("#2c2a2b", 1, 7, 5, 5);
  brush.rect(INK, -9, -7, 18, 16);
  brush.rect(robe, -8, -8, 16, 16);
  brush.rect(trim, -4, -2, 8, 10);
  brush.rect(SKIN, -11, -4, 3, 7);
  brush.rect(SKIN, 8, -4, 3, 7);
  brush.rect(hair, -7, head - 4, 14, 10);
  if (wears === "plaits") for (const x of [-9, 6]) brush.rect(hair, x, head, 3, 14);
  if (wears === "hood")
    brush.polygon(hair, 0, head - 10, 10, head, 8, head + 12, -8, head + 12, -10, head);
  brush.rect(SKIN, -6, head + 1, 12, 9);
  if (wears === "beard") brush.rect(hair, -5, head + 8, 10, 6);
  brush.rect(INK, -4, head + 4, 2, 3);
  brush.rect(INK, 2, head + 4, 2, 3);
}

export interface EnemyPose {
  readonly guardian: boolean;
  readonly half: number;
  /** The share of its health that is left. */
  readonly health: number;
  /** Which way its eyes turn: -1, 0 or 1. */
  readonly glance: number;
  readonly hurt: boolean;
}

export function enemy(brush: Brush, pose: EnemyPose, tick: number): void {
  const { guardian, half, glance } = pose;
  const squash = Math.round(Math.sin(tick / (guardian ? 16 : 9)));
  const wide = half + 4 + 2 * squash;
  const tall = half + (guardian ? 4 : 0) - squash;
  const y = half - tall;
  const [dark, middle, light] = guardian
    ? ["#5d4a86", "#8068ad", "#b3a0d8"]
    : ["#56934f", "#7fbd63", "#c4e8a0"];
  shadow(brush, half, wide + 2);
  for (const side of guardian ? [-1, 1] : []) {
    brush.polygon(
      "#d9d2ee",
      side * 6,
      y - tall + 4,
      side * 18,
      y - tall - 10,
      side * 16,
      y - tall + 10,
    );
  }
  brush.oval(INK, 0, y, wide + 2, tall + 2);
  brush.rect(INK, 2 - wide, half - 4, 2 * wide - 4, 6);
  brush.oval(dark, 0, y, wide, tall);
  brush.rect(dark, 4 - wide, half - 6, 2 * wide - 8, 6);
  brush.oval(pose.hurt ? "#fbf3dc" : middle, 0, y - 2, wide - 2, tall - 2);
  brush.rect(light, 6 - wide, y - tall + 6, 4, 2);
  const eyes = 2 * glance;
  if (guardian) {
    brush.crescent("#e6c875", { x: eyes - 2, y: y - 9 }, { x: 6, y: 6 }, 0.3, 0.7);
    brush.rect(INK, eyes - 11, y - 2, 22, 7);
    for (const x of [-9, 4]) brush.rect("#f6e3a1", eyes + x, y, 5, 3);
  } else {
    for (const x of [-6, 3]) brush.rect(INK, eyes + x, y - 3, 3, 4);
  }
  brush.rect(INK, eyes - 2, y + (guardian ? 8 : 3), 4, 2);

  const bar = 2 * half + 8;
  const top = guardian ? -half - 26 : -half - 12;
  brush.rect(INK, -bar / 2 - 1, top, bar + 2, 5);
  brush.rect("#f0b48f", -bar / 2, top + 1, Math.ceil(bar * pose.health), 3);
}

export function potion(brush: Brush): void {
  brush.oval(INK, 0, 2, 8);
  brush.rect(INK, -4, -10, 8, 6);
  brush.oval("#dc6f7d", 0, 2, 6);
  brush.rect("#cfe3da", -2, -7, 4, 5);
  brush.rect("#b38a58", -3, -11, 6, 4);
  brush.rect("#f8d3d0", -4, 0, 2, 3);
}

export function crystal(brush: Brush): void {
  brush.polygon(INK, 0, -14, 9, -2, 0, 12, -9, -2);
  brush.polygon("#8fb9e6", 0, -11, 7, -2, 0, 9, -7, -2);
  brush.polygon("#e2f2fb", 0, -11, 0, 9, -7, -2);
}

export function coin(brush: Brush): void {
  brush.oval("#6d5222", 0, 0, 8);
  brush.oval("#e9c45f", 0, 0, 6);
  brush.rect("#b78d36", -1, -3, 2, 6);
  brush.rect("#fbefb6", -4, -3, 2, 3);
}

export function sword(brush: Brush): void {
  brush.line(STEEL, { x: -2, y: 2 }, { x: 8, y: -8 }, 4);
  brush.line("#8a6a44", { x: -8, y: 8 }, { x: -4, y: 4 }, 4);
  brush.line("#c9a458", { x: -7, y: -1 }, { x: 1, y: 7 });
}

export function armour(brush: Brush): void {
  brush.rect("#7d5a3c", -11, -8, 22, 6);
  brush.rect("#9a7149", -7, -8, 14, 17);
  brush.rect(INK, -3, -8, 6, 3);
  brush.rect("#54402f", -7, 3, 14, 3);
  brush.rect("#e6c875", -1, 3, 2, 3);
}

export function pickup(brush: Brush, item: (brush: Brush) => void, tick: number): void {
  shadow(brush, 10, 8);
  brush.at({ x: 0, y: -5 + 2.4 * Math.sin(tick / 18) }, () => {
    brush.glow("#f3f0d2", 0, 0, 18, 0.05);
    item(brush);
  });
}
