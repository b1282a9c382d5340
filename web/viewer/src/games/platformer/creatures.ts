// The enemies. Each is drawn facing right, with its feet at the origin, to fill its body's box.
import type { platformer } from "@reprise/client";
import type { Area, Brush } from "../../play/brush.ts";
import { BLIGHT, ESSENCE } from "./level.ts";

/** What is read from enemies.json. */
export interface Kind {
  readonly id: string;
  readonly name: string;
  readonly flies?: boolean;
  readonly boss?: boolean;
}

export interface Creature {
  readonly kind: Kind;
  readonly enemy: platformer.Enemy;
  readonly body: Area;
  readonly threat: Area | undefined;
  readonly fullHealth: number;
  /** Until its attack reaches the hero, or 0 if it will not. */
  readonly blowTicks: number;
  readonly parryNow: boolean;
  readonly flashing: boolean;
}

interface Look {
  readonly ink: (colour: string) => string;
  readonly eye: string;
  readonly phase: platformer.Phase;
  /** From -1 to 1 and back as it walks. */
  readonly gait: number;
  readonly half: number;
  readonly height: number;
  readonly tick: number;
}

const INK = "#14161f";
const BONE = "#f1e6c8";
export const WARNING = "#ff6b57";

function beetle(brush: Brush, { ink, eye, phase, gait, half, height }: Look): void {
  for (const x of [-5, -1, 3]) {
    brush.line(ink(INK), { x, y: -4 }, { x: x + (x === -1 ? -2 : 2) * gait, y: -0.5 });
  }
  const y = -height / 2 - 1;
  brush.oval(ink(INK), -1, y, half, height / 2);
  brush.oval(ink("#b0603a"), -1, y, half - 1, height / 2 - 1);
  brush.oval(ink("#df9152"), -2, y - 2, half - 4, 2);
  for (const x of [-4, 0]) brush.rect(ink("#6e3528"), x, y - 1, 1, 6);
  const head = phase === "PHASE_SIGNAL" ? -9 : -5;
  const gape = phase === "PHASE_SIGNAL" ? 4 : 1;
  brush.oval(ink(INK), half - 2, head, 3);
  for (const side of [-1, 1]) {
    const reach = phase === "PHASE_ATTACK" ? 9 : 4;
    brush.line(ink(BONE), { x: half, y: head + side }, { x: half + reach, y: head + side * gape });
  }
  brush.rect(eye, half - 2, head - 1, 2, 1);
}

function wasp(brush: Brush, { ink, eye, phase, half, height, tick }: Look): void {
  const y = -height / 2;
  const beat = tick % 4 < 2 ? 2 : 0;
  brush.faded(0.75, () => {
    brush.oval("#dff5f2", -3, y - 7 + beat, 3, 4 - beat);
    brush.oval("#dff5f2", 2, y - 6 + beat, 2, 4 - beat);
  });
  brush.oval(ink(INK), -2, y + 1, half, 5);
  brush.oval(ink("#f2c14a"), -2, y + 1, half - 1, 4);
  for (const x of [-5, -1]) brush.rect(ink(INK), x, y - 3, 2, 8);
  const sting = phase === "PHASE_SIGNAL" || phase === "PHASE_ATTACK" ? 6 : -half - 5;
  brush.line(ink(BONE), { x: sting / 2, y: y + 4 }, { x: sting, y: y + 8 });
  brush.oval(ink(INK), half - 1, y - 1, 3);
  brush.rect(eye, half - 1, y - 2, 2, 2);
}

function tusker(brush: Brush, { ink, eye, phase, gait, half, height }: Look): void {
  for (const [i, x] of [2 - half, 6 - half, half - 10, half - 6].entries()) {
    brush.rect(ink(INK), x + (i % 2 === 0 ? 2 : -2) * gait, -5, 3, 5);
  }
  const y = -height / 2 - 2;
  for (let x = 3 - half; x < half - 6; x += 4) {
    brush.polygon(ink("#4a2f3a"), x - 2, -height - 3, x + 4, y - 3, x - 1, y - 3);
  }
  brush.oval(ink(INK), -1, y, half + 1, height / 2 - 1);
  brush.oval(ink("#8a5f56"), -1, y, half, height / 2 - 2);
  brush.oval(ink("#ab7d68"), -3, y - 3, half - 5, 2);
  const head = phase === "PHASE_SIGNAL" || phase === "PHASE_ATTACK" ? -6 : -9;
  brush.oval(ink("#5d3d42"), half - 3, head, 5);
  brush.rect(ink("#d99a8c"), half + 1, head - 1, 2, 4);
  brush.line(ink(BONE), { x: half - 2, y: head + 3 }, { x: half + 4, y: head + 2 }, 2);
  brush.line(ink(BONE), { x: half + 5, y: head + 2 }, { x: half + 6, y: head - 4 });
  brush.rect(eye, half - 3, head - 2, 2, 2);
}

function guardian(brush: Brush, { ink, eye, phase, gait, half, height, tick }: Look): void {
  const slumped = phase === "PHASE_STAGGER";
  const top = -height + (slumped ? 12 : Math.round(Math.sin(tick / 20)));
  const lean =
    { PHASE_SIGNAL: -3, PHASE_ATTACK: 5, PHASE_RECOIL: -5, PHASE_STAGGER: 6 }[phase as string] ?? 0;
  const arm = (from: number, colour: string): void => {
    const shoulder = { x: from + lean, y: top + 17 };
    const fist =
      phase === "PHASE_SIGNAL"
        ? { x: shoulder.x + Math.sign(from) * 8, y: top - 8 }
        : phase === "PHASE_ATTACK"
          ? { x: shoulder.x + 24, y: top + 26 }
          : { x: shoulder.x + Math.sign(from) * 6 + 2 * gait, y: slumped ? -5 : -11 };
    brush.line(ink(INK), shoulder, fist, 8);
    brush.oval(ink(INK), fist.x, fist.y, 7);
    brush.line(ink(colour), shoulder, fist, 6);
    brush.oval(ink(colour), fist.x, fist.y, 6);
    brush.rect(ink(BLIGHT), fist.x - 3, fist.y, 3, 2);
    brush.oval(ink("#4c8f48"), shoulder.x, shoulder.y - 3, 6, 3);
  };
  arm(3 - half, "#453442");
  for (const side of [-1, 1]) {
    const x = side * (8 + 3 * gait);
    brush.polygon(ink(INK), side * 6 - 5, -16, side * 6 + 5, -16, x + 7, 0, x - 7, 0);
    brush.polygon(ink("#53404a"), side * 6 - 4, -16, side * 6 + 4, -16, x + 6, -1, x - 6, -1);
  }
  brush.polygon(
    ink(INK),
    lean - half,
    top + 11,
    lean + half,
    top + 11,
    half - 5,
    -10,
    5 - half,
    -10,
  );
  brush.polygon(
    ink("#6b5258"),
    lean + 1 - half,
    top + 12,
    lean + half - 1,
    top + 12,
    half - 6,
    -11,
    6 - half,
    -11,
  );
  for (const x of [-9, -4, 7])
    brush.line(ink("#453442"), { x: x + lean, y: top + 16 }, { x: x * 0.7, y: -13 });
  const heart = { x: lean / 2 + 1, y: top + 24 };
  brush.glow(BLIGHT, heart.x, heart.y, 11 + 2 * Math.sin(tick / 8), 0.2);
  brush.polygon(
    BLIGHT,
    heart.x,
    heart.y - 6,
    heart.x + 4,
    heart.y,
    heart.x,
    heart.y + 6,
    heart.x - 4,
    heart.y,
  );
  brush.rect("#f7dcff", heart.x - 1, heart.y - 2, 2, 4);
  brush.at({ x: lean + 2, y: top + (slumped ? 5 : 0) }, () => {
    for (const side of [-1, 1]) {
      const fork = { x: side * 11, y: -6 };
      brush.line(ink("#b9a58a"), { x: side * 5, y: 2 }, fork, 2);
      brush.line(ink("#b9a58a"), fork, { x: side * 10, y: -14 }, 2);
      brush.line(ink("#b9a58a"), fork, { x: side * 19, y: -10 }, 2);
    }
    brush.polygon(ink(INK), -8, -1, 8, -1, 9, 8, 4, 17, -2, 17, -8, 8);
    brush.polygon(ink("#d8c9a8"), -7, 0, 7, 0, 8, 8, 3, 16, -1, 16, -7, 8);
    for (const x of [-5, 2]) {
      brush.rect(ink(INK), x, 5, 5, 4);
      if (!slumped) brush.rect(eye, x + 1, 6, 3, 2);
    }
  });
  arm(half - 3, "#5d4750");
}

function artOf(kind: Kind): (brush: Brush, look: Look) => void {
  if (kind.boss) return guardian;
  if (kind.flies) return wasp;
  return kind.id === "tusker" ? tusker : beetle;
}

/** Marks what an attack will cover, and then what it does. */
function drawThreat(
  brush: Brush,
  { enemy, kind, body }: Creature,
  threat: Area,
  tick: number,
): void {
  const { x, y, width, height } = threat;
  if (enemy.phase === "PHASE_SIGNAL") {
    brush.faded(0.24 + 0.08 * Math.sin(tick / 2), () => brush.rect(WARNING, x, y, width, height));
    if (!kind.flies) brush.rect(WARNING, x, y + height - 1, width, 1);
  } else if (x < body.x && x + width > body.x + body.width) {
    for (let root = x + 5; root < x + width; root += 11) {
      const tip = y + (Math.round(root - x) % 2) * height * 0.3;
      brush.polygon("#5a2a72", root + 2, tip, root + 5, y + height, root - 5, y + height);
      brush.polygon(BLIGHT, root + 2, tip, root + 1, y + height, root - 2, y + height);
    }
  } else {
    const centre = { x: enemy.facing > 0 ? x : x + width, y: y + height / 2 };
    const radius = { x: width, y: height / 2 };
    brush.faded(0.85, () =>
      brush.crescent(WARNING, centre, radius, enemy.facing > 0 ? 0 : Math.PI, 0.35),
    );
  }
}

/** A ring that closes on an attacker as its blow nears, and lights up while a parry would catch it. */
function drawTiming(brush: Brush, { body, blowTicks, parryNow }: Creature): void {
  const [x, y] = [body.x + body.width / 2, body.y + body.height / 2];
  const radius = Math.max(body.width, body.height) / 2 + 2 + blowTicks * 0.7;
  if (parryNow) brush.ring(ESSENCE, x, y, radius, 3);
  else brush.faded(0.7, () => brush.ring("#fffbe6", x, y, radius));
}

export function drawCreature(brush: Brush, creature: Creature, tick: number): void {
  const { kind, enemy, body, threat, fullHealth, flashing } = creature;
  const { phase } = enemy;
  const signalling = phase === "PHASE_SIGNAL";
  if (threat) drawThreat(brush, creature, threat, tick);
  const look: Look = {
    ink: (colour) => (flashing ? "#fffbe6" : colour),
    eye: threat ? WARNING : kind.boss ? "#e9a8ff" : "#ffe9a8",
    phase,
    gait: enemy.velocity.x === "0" ? 0 : Math.sin(tick / (phase === "PHASE_ATTACK" ? 1.5 : 5)),
    half: Math.round(body.width / 2),
    height: Math.round(body.height),
    tick,
  };
  const middle = body.x + body.width / 2;
  const feet = { x: middle + (signalling ? (tick >> 1) % 2 : 0), y: body.y + body.height };
  brush.at(feet, () => artOf(kind)(brush, look), enemy.facing);
  if (creature.blowTicks > 0) drawTiming(brush, creature);

  const above = Math.round(body.y - (kind.boss ? 16 : 8));
  if (signalling) brush.figure(WARNING, "!", middle, above - 13, 2);
  if (phase === "PHASE_STAGGER" || phase === "PHASE_RECOIL") {
    for (let i = 0; i < 3; ++i) {
      const turn = tick / 6 + i * 2.1;
      const y = (kind.boss ? body.y : above - 7) + 2 * Math.sin(turn);
      brush.figure("#ffe08a", "+", middle + (look.half + 1) * Math.cos(turn), Math.round(y));
    }
  }
  if (!kind.boss && enemy.health < fullHealth) {
    brush.rect(INK, middle - 9, above, 18, 3);
    brush.rect(WARNING, middle - 8, above + 1, Math.ceil((16 * enemy.health) / fullHealth), 1);
  }
}
