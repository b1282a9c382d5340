// The playfield: the world round the hero, as the state has it.
import { fromFixed, type LoggedEvent, type mossvale } from "@reprise/client";
import { html } from "../../dom.ts";
import type { Area, Brush, Point } from "../../play/brush.ts";
import { burst, Effects, ripple, risingFigure } from "../../play/effects.ts";
import { Screen } from "../../play/screen.ts";
import { TileMap } from "../../play/tiles.ts";
import { pointOf } from "../../play/units.ts";
import * as figures from "./figures.ts";
import { GRAIN, paved, Terrain } from "./terrain.ts";

/** What is drawn of one tick. */
export interface Moment {
  readonly tick: number;
  readonly state: mossvale.State;
  readonly hud: mossvale.Hud;
}

const ITEMS: Record<mossvale.Item, (brush: Brush) => void> = {
  ITEM_POTION: figures.potion,
  ITEM_CRYSTAL: figures.crystal,
  ITEM_COIN: figures.coin,
};

const FLASH_TICKS = 5;
const HERO = "";

function heading(direction: mossvale.Direction): Point {
  const has = (way: string): number => Number(direction.includes(way));
  return { x: has("EAST") - has("WEST"), y: has("SOUTH") - has("NORTH") };
}

function regionAt(scene: mossvale.Scene, column: number, row: number): string {
  const found = scene.regions.find(({ corner, columns, rows }) => {
    const across = column - corner.column;
    const down = row - corner.row;
    return across >= 0 && across < columns && down >= 0 && down < rows;
  });
  return found?.id ?? "";
}

export class Field {
  private readonly screen: Screen;
  private readonly map: TileMap;
  private readonly terrain: Terrain;
  private readonly effects = new Effects();
  private readonly plates: { position: Point; plate: HTMLElement }[];
  /** When each enemy, by id, or the hero was last hit. */
  private readonly hits = new Map<string, number>();
  private sweepTicks = 1;
  private moment?: Moment;

  constructor(
    frame: HTMLElement,
    private readonly scene: mossvale.Scene,
  ) {
    this.map = new TileMap(paved(scene.tiles), scene.tilePx, "T");
    this.terrain = new Terrain(this.map, (column, row) => regionAt(scene, column, row));
    this.plates = scene.villagers.map(({ name, position }) => ({
      position: pointOf(position),
      plate: html("div", "plate", html("i", "", "•••"), html("b", "", name)),
    }));
    frame.prepend(...this.plates.map(({ plate }) => plate));
    this.screen = new Screen(frame, { width: 400, height: 250 }, GRAIN, () => this.paint());
  }

  draw(moment: Moment, events: readonly LoggedEvent<mossvale.Event>[] | null): void {
    this.moment = moment;
    this.sweepTicks = Math.max(this.sweepTicks, moment.hud.sweepTicks);
    if (!events) {
      this.effects.clear();
      this.hits.clear();
    }
    const hero = pointOf(moment.state.world.hero.position);
    for (const { tick, event } of events ?? []) this.hear(Number(tick), event, hero);
    this.paint();
  }

  dispose(): void {
    this.screen.dispose();
  }

  private hear(tick: number, event: mossvale.Event, hero: Point): void {
    const { effects } = this;
    if (event.enemyHit) {
      const { enemy, damageHp, hp, position } = event.enemyHit;
      const at = pointOf(position);
      const guardian = this.scene.enemies.some((each) => each.id === enemy && each.guardian);
      const colour = guardian ? "#b3a0d8" : "#a5d67f";
      this.hits.set(enemy, tick);
      effects.add(
        tick,
        24,
        burst(at, { colour, count: hp > 0 ? 5 : 16, reach: 32, fall: 12, size: 4 }),
      );
      effects.add(tick, 36, risingFigure({ x: at.x + 24, y: at.y - 10 }, "#fbf3dc", `${damageHp}`));
    } else if (event.heroHit) {
      this.hits.set(HERO, tick);
      effects.add(
        tick,
        36,
        risingFigure({ x: hero.x, y: hero.y - 38 }, "#ff9aa2", `-${event.heroHit.damageHp}`),
      );
    } else if (event.collected) {
      effects.add(tick, 28, burst(hero, { colour: "#fbefb6", count: 10, reach: 28, fall: -14 }));
    } else if (event.questAdvanced || event.toast?.notice === "NOTICE_LEVEL_GAINED") {
      effects.add(tick, 36, ripple(hero, "#e6c875", 48));
    }
  }

  private paint(): void {
    if (!this.moment) return;
    const { tick, state } = this.moment;
    const { brush, scale } = this.screen;
    const view = this.screen.viewOf(this.map, pointOf(state.world.hero.position));
    const standing = [...this.terrain.trees(brush, view), ...this.cast(this.moment, view)];
    brush.at({ x: -view.x, y: -view.y }, () => {
      this.terrain.drawGround(brush, view, tick, state.world.quest === "QUEST_STEP_EXPLORE");
      for (const { draw } of standing.sort((a, b) => a.y - b.y)) draw();
      this.effects.draw(brush, tick);
    });
    for (const { position, plate } of this.plates) {
      const x = (position.x - view.x) * scale;
      const y = (position.y - view.y - 28) * scale;
      plate.style.transform = `translate(${x}px, ${y}px)`;
    }
  }

  /** Everyone and everything in view that stands on the ground. */
  private cast({ tick, state, hud }: Moment, view: Area): { y: number; draw: () => void }[] {
    const { brush } = this.screen;
    const { hero, enemies, collected } = state.world;
    const cast: { y: number; draw: () => void }[] = [];
    const place = (position: mossvale.Vec2, paint: () => void): void => {
      const at = pointOf(position);
      const margin = 64;
      if (at.x < view.x - margin || at.x > view.x + view.width + margin) return;
      if (at.y < view.y - margin || at.y > view.y + view.height + margin) return;
      cast.push({ y: at.y, draw: () => brush.at(at, paint) });
    };
    const hurt = (who: string): boolean => tick < (this.hits.get(who) ?? -Infinity) + FLASH_TICKS;

    for (const { id, item, position } of this.scene.pickups) {
      if (!collected.includes(id)) place(position, () => figures.pickup(brush, ITEMS[item], tick));
    }
    for (const { id, position } of this.scene.villagers) {
      place(position, () => figures.villager(brush, id, tick));
    }
    for (const { id, position, hp } of enemies) {
      const kind = this.scene.enemies.find((each) => each.id === id);
      if (!kind || hp === 0) continue;
      const pose = {
        guardian: kind.guardian,
        half: Math.round(fromFixed(kind.halfPx)),
        health: hp / kind.maxHp,
        glance: Math.sign(Math.round((fromFixed(hero.position.x) - fromFixed(position.x)) / 24)),
        hurt: hurt(id),
      };
      place(position, () => figures.enemy(brush, pose, tick));
    }
    place(hero.position, () => {
      if (state.modal === "MODAL_DEFEAT") return figures.fallenHero(brush);
      const walking = state.held !== "DIRECTION_NONE" && state.modal === "MODAL_NONE";
      const facing = heading(hero.facing);
      const armed = hero.equipped.weapon !== "";
      figures.hero(brush, {
        facing,
        step: walking ? Math.round(Math.sin(tick / 3)) : 0,
        armed: armed && hud.sweepTicks === 0,
        armoured: hero.equipped.armour !== "",
        hurt: hurt(HERO),
      });
      if (hud.sweepTicks > 0) figures.sweep(brush, facing, hud.sweepTicks / this.sweepTicks, armed);
    });
    return cast;
  }
}
