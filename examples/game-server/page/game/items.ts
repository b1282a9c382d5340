// Items as the pack describes them.
import type { idle } from "@reprise/client";
import { count, counted, percent, ticks } from "../kit/words.ts";
import type { Catalog } from "./catalog.ts";
import type { Hero } from "./hero.ts";

export type Slot = keyof idle.WornBySlot;

export interface Item {
  id: string;
  class?: string;
  rarity?: string;
  value: number;
  slot?: Slot;
  style?: string;
  opens?: object;
  stats?: Partial<
    Record<"attack" | "strength" | "defence" | "speed" | "gather" | "heal" | "favour", number>
  >;
  xpBoost?: { skill?: string | null; fraction: number };
}

export const itemOf = (catalog: Catalog, id: string): Item =>
  catalog.entries<Item>("items").get(id) ?? { id, value: 0 };

/** Such as "3 × Ash". Goods with no item are coins. */
export const goods = (catalog: Catalog, item: string, qty: number | string): string =>
  item ? `${count(qty)} × ${catalog.item(item).name}` : counted(qty, "coin");

export const stockOf = ({ state }: Hero, id: string): number => Number(state.bank[id] ?? 0);

/** What the bank holds of a kind, in the pack's order. */
export const banked = (hero: Hero, wanted: (item: Item) => unknown = () => true): string[] =>
  hero.catalog.itemIds().filter((id) => stockOf(hero, id) > 0 && wanted(itemOf(hero.catalog, id)));

export const holdingOf = ({ ask }: Hero, id: string): idle.Holding | undefined =>
  ask("bank").stacks.find(({ item }) => item === id);

export const signed = (figure: number): string =>
  (figure < 0 ? "−" : "+") + count(Math.abs(figure));

/** Such as "+4 attack, −2 defence". Figures that are zero are left out. */
export const changes = (figures: Record<string, number | undefined>): string[] =>
  Object.entries(figures).flatMap(([name, by]) => (by ? [`${signed(by)} ${name}`] : []));

export const swingChange = (by = 0): string[] =>
  by ? [`${ticks(Math.abs(by))} ${by < 0 ? "quicker" : "slower"}`] : [];

/** What it does when worn, eaten or burnt. */
export function effectsOf(hero: Hero, id: string): string {
  const { stats = {}, xpBoost, style } = itemOf(hero.catalog, id);
  const { attack, strength, defence, speed, gather, heal, favour } = stats;
  const heals = holdingOf(hero, id)?.heals;
  const boosted = xpBoost?.skill ? `${hero.catalog.skill(xpBoost.skill).name} xp` : "to all xp";
  return [
    style === "sorcery" && "sorcery",
    ...changes({ attack, strength, defence, favour }),
    ...swingChange(speed),
    gather && `${gather}% shorter cycles`,
    xpBoost && `+${percent(xpBoost.fraction * 10_000)} ${boosted}`,
    heal && heals && `heals ${heals}`,
  ]
    .filter(Boolean)
    .join(", ");
}
