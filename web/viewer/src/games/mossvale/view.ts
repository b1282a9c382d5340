// Mossvale's column: the header, the playfield with its captions and modals, and any controls.
import type { Game, Games, LoggedEvent, mossvale } from "@reprise/client";
import { html, setText } from "../../dom.ts";
import { enclose, Gauge } from "../../play/widgets.ts";
import type { Scene } from "../../scene.ts";
import { Field, type Moment } from "./field.ts";
import { Panels, type Send } from "./panels.ts";
import css from "./style.css?inline";

const REMARK_TICKS = 100;

export class View implements Scene<mossvale.Event> {
  private readonly scene: mossvale.Scene;
  private readonly level = html("span", "level");
  private readonly health = new Gauge("hp");
  private readonly experience = new Gauge("xp");
  private readonly gear = html("p", "gear");
  private readonly quest = html("p", "quest");
  private readonly region = html("p", "region");
  private readonly hint = html("p", "hint");
  private readonly toasts = html("div", "toasts");
  private readonly holder: HTMLElement;
  private readonly field: Field;
  private readonly panels: Panels;
  private remarked = { text: "", until: 0 };
  /** A game that a player opens may still hold the toast of an earlier sitting's save. */
  private showsSaved: boolean;

  constructor(
    root: HTMLElement,
    private readonly game: Game<Games["mossvale"]>,
    player?: { controls: HTMLElement; send: Send },
  ) {
    this.scene = game.ask("scene") as mossvale.Scene;
    this.showsSaved = !player;
    this.panels = new Panels(this.scene, player?.send);
    this.toasts.role = "status";
    const { setting, title } = this.scene.wording;
    const name = html("div", "", html("p", "eyebrow", setting), html("h2", "", title));
    const header = html(
      "header",
      "",
      html("div", "heading", name, this.gear, this.level),
      html("div", "gauges", this.health.element, this.experience.element),
      this.quest,
    );
    const frame = html("div", "field", this.region, this.hint, this.toasts);
    const upper = html("div", "upper", header, frame, this.panels.element);
    const whole = html("div", "mossvale", upper, ...(player ? [player.controls] : []));
    whole.classList.toggle("playing", player !== undefined);
    this.holder = enclose(root, css, whole);
    this.field = new Field(frame, this.scene);
  }

  draw(events: readonly LoggedEvent<mossvale.Event>[] | null): void {
    const { game } = this;
    const moment = { tick: game.tick, state: game.state(), hud: game.ask("hud") as mossvale.Hud };
    if (events?.some(({ event }) => event.toast?.notice === "NOTICE_SAVED")) this.showsSaved = true;
    this.field.draw(moment, events);
    this.panels.draw(moment);
    this.caption(moment);
  }

  /** Shows a toast that is the page's own, and no part of the state. */
  remark(text: string): void {
    this.remarked = { text, until: this.game.tick + REMARK_TICKS };
  }

  dispose(): void {
    this.field.dispose();
    this.holder.remove();
  }

  private caption({ tick, state, hud }: Moment): void {
    const { hero } = state.world;
    const worn = (id: string): string | undefined =>
      this.scene.gear.find((each) => each.id === id)?.name;
    const { weapon, armour } = hero.equipped;
    this.health.show("HP", hero.hp, hud.maxHp);
    this.experience.show("XP", hero.xp, hud.xpNeeded);
    setText(this.level, `LV ${hero.level}`);
    setText(this.gear, `${worn(weapon) ?? "No weapon"}\n${worn(armour) ?? "No armour"}`);
    setText(this.quest, hud.quest);
    setText(this.region, `✦ ${hud.region}`);
    setText(this.hint, hud.hint);
    this.hint.dataset.kind = state.hint.kind;

    const toasts = hud.toasts.filter(
      (_, i) => this.showsSaved || state.toasts[i]?.notice !== "NOTICE_SAVED",
    );
    if (tick < this.remarked.until) toasts.push(this.remarked.text);
    if (this.toasts.textContent !== toasts.join("")) {
      this.toasts.replaceChildren(...toasts.map((toast) => html("p", "", toast)));
    }
  }
}
