// The panels that give the hero commands. Whether one is allowed is for the rules to say.
import type { Game, Games, idle, Input } from "@reprise/client";
import type { Catalog } from "./catalog.js";
import { button, figure, h, label, sentence } from "./dom.js";

export interface Hero {
  game: Game<Games["idle"]>;
  catalog: Catalog;
  send: (command: Input<idle.Command>) => void;
}

export type Panel = (hero: Hero) => HTMLElement;

const bestFirst = (a: idle.Rate, b: idle.Rate): number =>
  Number(a.obstacle !== "") - Number(b.obstacle !== "") ||
  Number(b.xpPerHour) - Number(a.xpPerHour);

export function createWorkPanel(): Panel {
  let chosen: string | undefined;
  return ({ game, catalog, send }) => {
    const { rates } = game.ask("rates") as idle.Rates;
    const doing = game.state().action?.activity;
    const skills = catalog.skillIds().filter((id) => rates.some((rate) => rate.skill === id));
    chosen ??= rates.find((rate) => rate.activity === doing)?.skill;
    const shown = skills.find((skill) => skill === chosen) ?? skills[0];
    const [unlock] = (game.ask("next-unlock", { skill: shown }) as idle.Unlocks).unlocks;

    const chip = (skill: string) =>
      button(catalog.skill(skill).name, () => (chosen = skill), {
        look: "chip",
        pressed: skill === shown,
      });
    const row = ({ activity, obstacle, xpPerHour, coinsPerHour }: idle.Rate) => {
      const active = activity === doing;
      const pay = `${figure(xpPerHour)} xp/h · ${figure(coinsPerHour)} coins/h`;
      const blocked = obstacle !== "" && !active;
      return button(
        [
          catalog.icon(catalog.activity(activity)),
          label(catalog.activity(activity).name, blocked ? sentence(obstacle) : pay),
          !blocked && h("b", active ? "Stop" : "Start"),
        ],
        () => send(active ? { stop: {} } : { start: { activity } }),
        { look: "row", pressed: active, disabled: blocked },
      );
    };
    return h(
      "div.stack",
      h("div.chips", ...skills.map(chip)),
      ...rates
        .filter((rate) => rate.skill === shown)
        .sort(bestFirst)
        .map(row),
      unlock && h("p.dim", `More opens at level ${unlock.level}, in ${figure(unlock.xpToGo)} xp.`),
    );
  };
}

export const bankPanel: Panel = ({ game, catalog, send }) => {
  const { bank, worn, combat } = game.state();
  const order = (text: string, command: Input<idle.Command>) => button(text, () => send(command));

  const banked = Object.entries(bank).map(([item, qty]) => {
    const { slot, opens, stats } = catalog.uses(item);
    return h(
      "div.row",
      catalog.icon(catalog.item(item)),
      label(
        catalog.item(item).name,
        `× ${figure(qty)}${item === combat.food ? ", eaten in fights" : ""}`,
      ),
      slot !== undefined && order("Wear", { equip: { item } }),
      opens !== undefined && order("Open", { open: { item, qty: 1 } }),
      !!stats?.heal && item !== combat.food && order("As food", { setFood: { item } }),
      order(qty === "1" ? "Sell" : "Sell all", { sell: { item, qty } }),
    );
  });
  const wearing = Object.entries(worn)
    .filter(([, item]) => item !== "")
    .map(([slot, item]) =>
      h(
        "div.row",
        catalog.icon(catalog.item(item)),
        label(catalog.item(item).name, slot),
        order("Take off", { unequip: { slot: `SLOT_${slot.toUpperCase()}` as idle.Slot } }),
      ),
    );
  return h(
    "div.stack",
    wearing.length > 0 && h("h3", "Worn"),
    ...wearing,
    h("h3", "In the bank"),
    ...(banked.length > 0 ? banked : [h("p.dim", "Nothing yet. Set your hero to work.")]),
    order("Buy a bank slot", { buySlot: {} }),
  );
};
