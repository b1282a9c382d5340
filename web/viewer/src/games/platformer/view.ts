// The platformer's window: gauges and upgrades above the stage, and its captions over it.
import type { Game, Games, LoggedEvent, platformer } from "@reprise/client";
import { html, setText } from "../../dom.ts";
import { Brush } from "../../play/brush.ts";
import { TICKS_PER_SECOND } from "../../play/loop.ts";
import { enclose, Gauge } from "../../play/widgets.ts";
import { pointOf } from "../../play/units.ts";
import type { Scene } from "../../scene.ts";
import { clock } from "../../words.ts";
import type { Kind } from "./creatures.ts";
import { goalOf, standingAdvice, urgentAdvice } from "./guide.ts";
import { type Moment, Stage } from "./stage.ts";
import css from "./style.css?inline";
import { type UpgradeLook, UPGRADES } from "./upgrades.ts";

const BANNER_TICKS = 150;
/** The boss's gauge shows while it is this many pixels from the hero, or nearer. */
const BOSS_DISTANCE = 280;

function badge({ colour, emblem }: UpgradeLook): HTMLElement {
  const brush = Brush.offscreen(10, 10);
  brush.at({ x: 5, y: 5 }, () => emblem(brush, colour));
  return html("li", "", brush.canvas);
}

export class View implements Scene<platformer.Event> {
  private readonly kinds: ReadonlyMap<string, Kind>;
  private readonly health = new Gauge("health");
  private readonly mana = new Gauge("mana");
  private readonly boss = new Gauge("boss");
  private readonly badges = UPGRADES.map((upgrade) => ({ ...upgrade, item: badge(upgrade) }));
  private readonly tally = html("p", "tally");
  private readonly banner = html("p", "banner");
  private readonly goal = html("p", "goal");
  private readonly cue = html("p", "cue", "Parry!");
  private readonly lockable: HTMLElement[];
  private readonly advice = html("p", "advice");
  private readonly holder: HTMLElement;
  private readonly stage: Stage;
  private found = { name: "", until: 0 };
  private urged = { text: "", until: 0 };

  constructor(
    root: HTMLElement,
    private readonly game: Game<Games["platformer"]>,
    controls: readonly HTMLElement[] = [],
  ) {
    const kinds = JSON.parse(game.file("enemies.json")) as Kind[];
    this.kinds = new Map(kinds.map((kind) => [kind.id, kind]));
    this.banner.role = "status";
    const badges = html("ul", "", ...this.badges.map(({ item }) => item));
    const header = html("header", "", this.health.element, this.mana.element, badges, this.tally);
    const frame = html("div", "frame", this.boss.element, this.banner, this.cue);
    const whole = html("div", "platformer", header, this.goal, frame, this.advice, ...controls);
    whole.classList.toggle("playing", controls.length > 0);
    this.lockable = [...whole.querySelectorAll<HTMLElement>("[data-needs]")];
    this.holder = enclose(root, css, whole);
    this.stage = new Stage(frame, this.kinds);
  }

  draw(events: readonly LoggedEvent<platformer.Event>[] | null): void {
    const { game } = this;
    const scene = game.ask("scene") as platformer.Scene;
    const moment = { tick: game.tick, state: game.state(), scene };
    if (!events) this.found.until = this.urged.until = 0;
    for (const { tick, event } of events ?? []) {
      const upgrade = UPGRADES.find(({ id }) => id === event.upgradeFound?.upgrade);
      if (upgrade) this.found = { name: upgrade.name, until: Number(tick) + BANNER_TICKS };
    }
    this.stage.draw(moment, events);
    this.showGauges(moment);
    this.showBoss(moment);
    this.showWords(moment);
  }

  dispose(): void {
    this.stage.dispose();
    this.holder.remove();
  }

  private showGauges({ tick, state, scene: { tuning } }: Moment): void {
    this.health.show("Health", state.hero.health, tuning.body.health);
    this.mana.show("Mana", state.hero.mana, tuning.mana.most);
    for (const { key, name, item } of this.badges) {
      const found = state.upgrades[key];
      item.classList.toggle("found", found);
      item.title = found ? name : `${name}: locked`;
      for (const control of this.lockable) {
        if (control.dataset.needs === key) control.classList.toggle("locked", !found);
      }
    }
    setText(
      this.tally,
      `Essence ${state.essence} · XP ${state.xp} · ${clock(tick / TICKS_PER_SECOND)}`,
    );
  }

  private showBoss({ state, scene }: Moment): void {
    const hero = pointOf(state.hero.position);
    let shown = false;
    for (const figure of scene.enemies) {
      const enemy = state.enemies[figure.enemy];
      const kind = enemy && this.kinds.get(enemy.kind);
      const { x, y } = pointOf(figure.body.centre);
      if (!enemy || !kind?.boss || Math.hypot(x - hero.x, y - hero.y) > BOSS_DISTANCE) continue;
      const guard =
        enemy.phase === "PHASE_STAGGER"
          ? "staggered"
          : `parries ${state.bossParries}/${scene.tuning.stagger.parries}`;
      this.boss.show(`${kind.name} · ${guard}`, enemy.health, figure.fullHealth);
      shown = true;
    }
    this.boss.element.hidden = !shown;
  }

  private showWords(moment: Moment): void {
    const { tick, state, scene } = moment;
    const finished = Number(state.finishedTick);
    let banner = tick < this.found.until ? this.found.name : "";
    if (finished > 0 && tick < finished + 2 * BANNER_TICKS) banner = "The forest is free";
    if (state.hero.move === "MOVE_DEAD") banner = "The forest keeps your essence";
    const urgent = urgentAdvice(moment);
    if (urgent) this.urged = { text: urgent, until: tick + BANNER_TICKS };
    setText(this.banner, banner);
    setText(this.goal, goalOf(moment, this.kinds));
    setText(this.advice, tick < this.urged.until ? this.urged.text : standingAdvice(moment));
    this.cue.hidden = !scene.enemies.some(({ parryNow }) => parryNow);
  }
}
