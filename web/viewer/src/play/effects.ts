// Passing effects. They age by the game's tick, so they pause and slow down with a replay.
import { type Brush, noise, type Point, towards } from "./brush.ts";

/** `age` runs from 0 up to 1. */
export type Effect = (brush: Brush, age: number) => void;

export class Effects {
  private live: { since: number; ticks: number; effect: Effect }[] = [];

  add(since: number, ticks: number, effect: Effect): void {
    this.live.push({ since, ticks, effect });
  }

  clear(): void {
    this.live = [];
  }

  draw(brush: Brush, tick: number): void {
    this.live = this.live.filter(({ since, ticks }) => tick < since + ticks);
    for (const { since, ticks, effect } of this.live) {
      effect(brush, Math.max(0, tick - since) / ticks);
    }
  }
}

export interface Burst {
  readonly colour: string;
  readonly count: number;
  readonly reach: number;
  /** How far the pieces have fallen by the end. They rise if it is negative. */
  readonly fall?: number;
  readonly size?: number;
}

export function burst(from: Point, { colour, count, reach, fall = 0, size = 2 }: Burst): Effect {
  return (brush, age) => {
    brush.faded(2 - 2 * age, () => {
      for (let i = 0; i < count; ++i) {
        const angle = ((i + noise(from.x, from.y, i)) / count) * 2 * Math.PI;
        const flown = reach * (0.4 + 0.6 * noise(from.y, from.x, i)) * Math.sqrt(age);
        const { x, y } = towards(from, angle, flown);
        brush.rect(colour, x - size / 2, y + fall * age * age - size / 2, size, size);
      }
    });
  };
}

export function ripple(centre: Point, colour: string, radius: number): Effect {
  return (brush, age) => {
    brush.faded(1 - age, () => {
      brush.ring(colour, centre.x, centre.y, radius * (0.3 + 0.7 * Math.sqrt(age)), 2);
    });
  };
}

export function risingFigure(from: Point, colour: string, text: string, size?: number): Effect {
  return (brush, age) => {
    brush.faded(3 - 3 * age, () => {
      brush.figure(colour, text, from.x, Math.round(from.y - 14 * Math.sqrt(age)), size);
    });
  };
}
