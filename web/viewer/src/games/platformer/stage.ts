// The canvas: a camera that follows the hero through the level.
import { fromFixed, type LoggedEvent, type platformer } from "@reprise/client";
import type { Area, Point } from "../../play/brush.ts";
import { Effects } from "../../play/effects.ts";
import { Screen } from "../../play/screen.ts";
import { Scenery, TileMap } from "../../play/tiles.ts";
import { pointOf } from "../../play/units.ts";
import { Backdrop } from "./backdrop.ts";
import { drawCreature, type Kind } from "./creatures.ts";
import { effectsOf } from "./event-effects.ts";
import { drawAura, drawHero, drawShoot, MIST } from "./hero.ts";
import { bud, drawFixtures, paintRock, ROCK, SIDE, vine } from "./level.ts";

/** What is drawn of one tick. */
export interface Moment {
  readonly tick: number;
  readonly state: platformer.State;
  readonly scene: platformer.Scene;
}

const FLASH_TICKS = 5;
/** The share of its way to the hero that the camera has still to go after a tick. */
const CAMERA_LAG = 0.9;

const TRAILS: Partial<Record<platformer.Move, string>> = {
  MOVE_DASH: "#ffd98a",
  MOVE_MIST_DASH: MIST,
  MOVE_SMASH_FALL: "#ffab7a",
  MOVE_PULL: "#8ff0a4",
};

function areaOf(box: platformer.Box): Area {
  const centre = pointOf(box.centre);
  const half = pointOf(box.half);
  return { x: centre.x - half.x, y: centre.y - half.y, width: 2 * half.x, height: 2 * half.y };
}

function feetOf(box: platformer.Box): Point {
  const { x, y, width, height } = areaOf(box);
  return { x: x + width / 2, y: y + height };
}

export class Stage {
  private readonly screen: Screen;
  private readonly backdrop = new Backdrop();
  private readonly trails = new Effects();
  private readonly effects = new Effects();
  /** When each enemy, by number, was last hit. */
  private readonly hits = new Map<number, number>();
  private rock?: Scenery;
  private focus: Point = { x: 0, y: 0 };
  private moment?: Moment;

  constructor(
    frame: HTMLElement,
    private readonly kinds: ReadonlyMap<string, Kind>,
  ) {
    this.screen = new Screen(frame, { width: 380, height: 240 }, 1, () => this.paint());
  }

  draw(moment: Moment, events: readonly LoggedEvent<platformer.Event>[] | null): void {
    const elapsed = events && this.moment ? moment.tick - this.moment.tick : Infinity;
    this.moment = moment;
    if (!events) {
      this.trails.clear();
      this.effects.clear();
      this.hits.clear();
    }
    for (const { tick, event } of events ?? []) {
      if (event.enemyHit) this.hits.set(event.enemyHit.enemy, Number(tick));
      for (const [ticks, effect] of effectsOf(event, moment.scene)) {
        this.effects.add(Number(tick), ticks, effect);
      }
    }
    if (elapsed > 0) this.leaveTraces(moment);
    this.follow(moment.state.hero, Math.max(0, elapsed));
    this.paint();
  }

  dispose(): void {
    this.screen.dispose();
  }

  private follow(hero: platformer.Hero, ticks: number): void {
    const { x, y } = pointOf(hero.position);
    const wanted = { x: x + 16 * hero.facing, y: y - 24 };
    const lag = CAMERA_LAG ** ticks;
    this.focus = {
      x: wanted.x + (this.focus.x - wanted.x) * lag,
      y: wanted.y + (this.focus.y - wanted.y) * lag,
    };
  }

  /** After-images and the blade's arc outlast the few ticks that cause them. */
  private leaveTraces({ tick, state: { hero }, scene }: Moment): void {
    const tint = TRAILS[hero.move];
    if (tint) {
      const feet = feetOf(scene.hero);
      this.trails.add(tick, 10, (brush, age) => {
        brush.faded(0.3 * (1 - age), () => {
          brush.at(feet, () => drawHero(brush, hero, scene.tuning, tick, tint), hero.facing);
        });
      });
    }
    if (scene.blade) {
      const { x, y, width, height } = areaOf(scene.blade);
      const hilt = { x: hero.facing > 0 ? x : x + width, y: y + height / 2 };
      const heavy = hero.action === "ACTION_HEAVY";
      const radius = { x: width, y: height / 2 + (heavy ? 5 : 1) };
      const colour = heavy ? "#ffc45e" : "#fffbe6";
      this.trails.add(tick, 6, (brush, age) => {
        const arc = (): void => brush.crescent(colour, { x: 0, y: 0 }, radius, 0, 0.45 * (1 - age));
        brush.faded(0.8 * (1 - age), () => brush.at(hilt, arc, hero.facing));
      });
    }
  }

  private paint(): void {
    const { moment } = this;
    if (!moment) return;
    const { tick, state, scene } = moment;
    const { brush } = this.screen;
    const map = new TileMap(scene.rows, SIDE, ROCK);
    const rock = (this.rock ??= new Scenery(1, (patch, area) => paintRock(patch, map, area)));
    const view = this.screen.viewOf(map, this.focus);
    this.backdrop.draw(brush, view, map.height, tick);
    brush.at({ x: -view.x, y: -view.y }, () => {
      rock.draw(brush, view);
      drawFixtures(brush, map, view, state.shrine, tick);
      if (state.seed.essence !== "0") {
        const seed = pointOf(state.seed.position);
        brush.ring("#ffe08a", seed.x, seed.y, 10 + Math.sin(tick / 10));
        bud(brush, seed);
      }
      this.paintEnemies(moment, view);
      this.trails.draw(brush, tick);
      this.paintHero(moment);
      this.effects.draw(brush, tick);
    });
  }

  private paintEnemies({ tick, state, scene }: Moment, view: Area): void {
    for (const figure of scene.enemies) {
      const enemy = state.enemies[figure.enemy];
      const kind = enemy && this.kinds.get(enemy.kind);
      const body = areaOf(figure.body);
      if (!kind || Math.abs(body.x - view.x - view.width / 2) > view.width) continue;
      const threat = figure.threat && areaOf(figure.threat);
      const flashing = tick < (this.hits.get(figure.enemy) ?? -Infinity) + FLASH_TICKS;
      drawCreature(this.screen.brush, { ...figure, kind, enemy, body, threat, flashing }, tick);
    }
  }

  private paintHero({ tick, state: { hero }, scene }: Moment): void {
    const { brush } = this.screen;
    const { tuning } = scene;
    const centre = pointOf(scene.hero.centre);
    const feet = feetOf(scene.hero);
    if (hero.move === "MOVE_DEAD") {
      brush.at(feet, () => drawShoot(brush, hero.moveTicks / Math.max(1, tuning.hurt.regrowTicks)));
      return;
    }
    if (scene.vineEnd) vine(brush, pointOf(scene.vineEnd), centre, hero.move !== "MOVE_SWING");
    if (hero.sliding) {
      const wall = centre.x + hero.facing * (fromFixed(scene.hero.half.x) - 1);
      for (const lift of [0, 5])
        brush.rect("#d8e4c0", wall, centre.y - 10 - ((tick + lift) % 10), 1, 2);
    }
    const struck = hero.move === "MOVE_STUNNED" && hero.moveTicks < FLASH_TICKS;
    const tint = hero.move === "MOVE_MIST_DASH" ? MIST : struck ? "#ffb3a8" : undefined;
    brush.faded(hero.timers.immune % 8 > 4 ? 0.55 : 1, () => {
      brush.at(feet, () => drawHero(brush, hero, tuning, tick, tint), hero.facing);
    });
    brush.at(centre, () => drawAura(brush, hero, tuning, tick));
  }
}
