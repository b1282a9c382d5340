// An order in words, for when it has to be handed back.
import type { idle } from "@reprise/client";
import { count, counted, enumWords, percent, spelt } from "../kit/words.ts";
import type { Catalog } from "./catalog.ts";

type Kind = "item" | "activity" | "ware" | "god" | "room";

/** A refusal gives its command as `sell{item: ash, qty: 2}`, without the fields that are zero. */
function readSummary(summary: string): [keyof idle.Command, never] {
  const [, kind = "", rest = ""] = /(\w+)(.*)/s.exec(summary) ?? [];
  const fields = [...rest.matchAll(/(\w+)"?: ?"?([^",{}]+)/g)].map(([, key, value]) => [
    key,
    value === "false" ? undefined : value,
  ]);
  const zeros = { item: "", qty: "0", bp: "0", slot: "weapon" };
  return [kind as keyof idle.Command, { ...zeros, ...Object.fromEntries(fields) } as never];
}

/** Before the game has opened there is no catalog. */
export function describeOrder(summary: string, catalog?: Catalog): string {
  const name = (kind: Kind, id: string): string => catalog?.[kind](id).name ?? spelt(id);
  const goods = ({ item, qty }: idle.Stack): string =>
    item ? `${count(qty)} × ${name("item", item)}` : counted(qty, "coin");
  const words: { [Key in keyof idle.Command]: (order: Required<idle.Command>[Key]) => string } = {
    start: ({ activity }) => `Start ${name("activity", activity)}`,
    enqueue: ({ activity }) => `Queue ${name("activity", activity)}`,
    stop: () => "Stop",
    equip: ({ item }) => `Wear ${name("item", item)}`,
    unequip: ({ slot }) => `Empty the ${enumWords(slot)} slot`,
    open: (stack) => `Open ${goods(stack)}`,
    sell: (stack) => `Sell ${goods(stack)}`,
    buySlot: () => "Buy a bank slot",
    buy: ({ ware }) => `Buy ${name("ware", ware)}`,
    rename: (order) => `Take the name ${order.name}`,
    swear: ({ god }) => `Swear to ${name("god", god)}`,
    setFirstSteps: ({ dismissed }) => `${dismissed ? "Hide" : "Show"} the first steps`,
    setFood: ({ item }) => `Choose ${item ? name("item", item) : "nothing"} as food`,
    setOffering: ({ item }) => `Choose ${item ? name("item", item) : "nothing"} as the offering`,
    eat: () => "Eat",
    offer: () => "Burn an offering",
    setEatAt: ({ bp }) => `Eat below ${percent(bp)} of health`,
    setFerryman: ({ pay }) => `${pay ? "Pay" : "Do not pay"} the ferryman`,
    setRoad: ({ open }) => `${open ? "Open" : "Bar"} the road`,
    setRing: ({ open }) => `Step ${open ? "into" : "out of"} the ring`,
    give: (gift) => `Give ${goods(gift)} to the ${name("room", gift.room)}`,
    buyIn: ({ coins }) => `Buy ${counted(coins, "chip")}`,
  };
  const [kind, order] = readSummary(summary);
  return words[kind]?.(order) ?? "An order";
}
