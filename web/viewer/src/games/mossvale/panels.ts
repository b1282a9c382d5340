// The three modals: a dialogue, the inventory and defeat.
import type { mossvale } from "@reprise/client";
import { html } from "../../dom.ts";
import { Brush } from "../../play/brush.ts";
import { tapButton } from "../../play/widgets.ts";
import type { Moment } from "./field.ts";
import * as figures from "./figures.ts";
import { GRAIN } from "./terrain.ts";

export type Send = (command: mossvale.Command) => void;

function picture(side: number, paint: (brush: Brush) => void): HTMLCanvasElement {
  const brush = Brush.offscreen(side, side, GRAIN);
  brush.at({ x: side / 2, y: side / 2 }, () => paint(brush));
  return brush.canvas;
}

function line(icon: (brush: Brush) => void, name: string, note: string, end: Node): HTMLElement {
  const words = html("div", "", html("b", "", name), html("small", "", note));
  return html("li", "", picture(28, icon), words, end);
}

export class Panels {
  readonly element = html("div", "overlay");
  private shown = "";

  /** With no `send`, as in a replay, the buttons are only shown. */
  constructor(
    private readonly scene: mossvale.Scene,
    private readonly send?: Send,
  ) {}

  draw(moment: Moment): void {
    const { state, hud } = moment;
    const open = state.modal !== "MODAL_NONE";
    const wanted = open ? JSON.stringify([state.modal, state.world.hero, hud.speech]) : "none";
    if (wanted === this.shown) return;
    this.shown = wanted;
    this.element.hidden = !open;
    const buttons = (): HTMLElement[] => [...this.element.querySelectorAll("button")];
    const focused = buttons().findIndex((each) => each.matches(":focus-visible"));
    this.element.replaceChildren(...(open ? [this.panel(moment)] : []));
    buttons()[focused]?.focus();
  }

  private panel({ state, hud }: Moment): HTMLElement {
    const parts = hud.speech
      ? this.dialogue(state.dialogue.villager, hud.region, hud.speech)
      : state.modal === "MODAL_INVENTORY"
        ? this.inventory(state.world.hero, hud)
        : this.defeat(hud.region);
    const panel = html("section", "panel", ...parts);
    panel.role = "dialog";
    panel.ariaLabel = panel.querySelector("h3")?.textContent ?? "";
    return panel;
  }

  private action(label: string, command: mossvale.Command, className = ""): HTMLElement {
    const made = tapButton(className, () => this.send?.(command), label);
    made.disabled = !this.send;
    return made;
  }

  private dialogue(villager: string, region: string, speech: mossvale.Speech): HTMLElement[] {
    const { villagerLabel, continueLabel } = this.scene.wording;
    const portrait = picture(32, (brush) => {
      brush.at({ x: 0, y: 12 }, () => figures.villager(brush, villager, 0));
    });
    const caption = html("p", "eyebrow", `${region} · ${villagerLabel}`);
    const who = html("div", "", caption, html("h3", "", speech.name));
    return [
      html("div", "speaker", portrait, who),
      html("p", "speech", speech.text),
      this.action(continueLabel, { resume: {} }, "primary"),
    ];
  }

  private inventory(hero: mossvale.Hero, hud: mossvale.Hud): HTMLElement[] {
    const gear = this.scene.gear.map(({ id, name, slot, bonusHp }) => {
      const toggle = Object.values(hero.equipped).includes(id)
        ? this.action("Unequip", { unequip: { gear: id } })
        : this.action("Equip", { equip: { gear: id } });
      return slot === "GEAR_SLOT_WEAPON"
        ? line(figures.sword, name, `+${bonusHp} attack`, toggle)
        : line(figures.armour, name, `Blocks ${bonusHp} damage`, toggle);
    });
    const { potion, crystal, coin } = hero.items;
    const count = (amount: number): Node => html("span", "count", `× ${amount}`);
    const drink = this.action("Use", { usePotion: {} });
    const totals = `Attack ${hud.attackHp} · Armour ${hud.armourHp}`;
    return [
      html("div", "heading", html("h3", "", "Inventory"), html("p", "totals", totals)),
      html(
        "ul",
        "",
        ...gear,
        line(figures.potion, `Potions × ${potion}`, `Health ${hero.hp} / ${hud.maxHp}`, drink),
        line(figures.crystal, "Moon crystals", "", count(crystal)),
        line(figures.coin, "Gold coins", "", count(coin)),
      ),
      this.action("Close", { resume: {} }, "primary"),
    ];
  }

  private defeat(region: string): HTMLElement[] {
    const { defeatTitle, restLabel, loadLabel } = this.scene.wording;
    return [
      html("div", "", html("p", "eyebrow", region), html("h3", "", defeatTitle)),
      this.action(restLabel, { rest: {} }, "primary"),
      this.action(loadLabel, { load: {} }),
    ];
  }
}
