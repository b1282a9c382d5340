// What a player is told of an event.
import type { idle } from "@reprise/client";
import { count, counted } from "../../words.ts";
import type { Pack, Thing } from "./pack.ts";

export interface Line {
  thing: Thing;
  text: string;
  note?: string;
  tone?: "good" | "rare" | "bad";
}

type Tellers = { [Kind in keyof idle.Event]: (event: Required<idle.Event>[Kind]) => Line[] };

/** Nothing, for no coins. */
const coins = (words: (amount: string) => string, amount = "0"): string | undefined =>
  amount === "0" ? undefined : words(counted(amount, "coin"));
const gain = (amount: string): string | undefined => coins((sum) => `+${sum}`, amount);
const debt = (amount?: string): string | undefined => coins((sum) => `You owe ${sum}`, amount);

function tellers(pack: Pack, cause?: idle.Command): Tellers {
  const coin = pack.sign("coin");
  const about = (
    thing: Thing,
    text: (name: string) => string,
    tone?: Line["tone"],
    note?: string,
  ): Line[] => [{ thing, text: text(thing.name), tone, note }];
  const drops = (stacks: idle.Stack[], note?: string, tone?: Line["tone"]): Line[] =>
    stacks.flatMap(({ item, qty }) =>
      about(pack.item(item), (name) => `+${count(qty)} ${name}`, tone, note),
    );
  const goods = (
    given?: Pick<idle.Granted, "items" | "coins"> & { wares?: string[] },
  ): string[] => [
    ...(given?.items ?? []).map(({ item, qty }) => `${count(qty)} × ${pack.item(item).name}`),
    ...(given?.wares ?? []).map((ware) => pack.ware(ware).name),
    ...[coins((sum) => sum, given?.coins) ?? []].flat(),
  ];
  const first = ([stack]: idle.Stack[]): Thing => (stack ? pack.item(stack.item) : coin);

  return {
    gained({ activity, items, xpTenths }) {
      const xp = `+${count(Number(xpTenths) / 10)} xp`;
      const [main, ...rest] = drops(items);
      return main
        ? [{ ...main, note: xp }, ...rest]
        : about(pack.activity(activity), (name) => name, undefined, xp);
    },
    weighed: ({ fish, grams, best }) =>
      best
        ? about(pack.item(fish), (name) => `${name}, the biggest yet`, "good", `${count(grams)} g`)
        : [],
    killed: (kill) => [
      ...about(pack.activity(kill.monster), (name) => `${name} falls`, undefined, gain(kill.coins)),
      ...drops(kill.items),
    ],
    opened: ({ item, items }) => drops(items, pack.item(item).name),
    found: ({ items }) => drops(items, "a find", "rare"),
    rareDrop: ({ item }) => about(pack.item(item), (name) => `Rare drop: ${name}`, "rare"),
    levelled: ({ skill, to }) => about(pack.skill(skill), (name) => `${name} level ${to}`, "good"),
    trophy({ fish, grams, coins: bounty }) {
      const text = (name: string): string => `Trophy: ${name}, ${count(grams)} g`;
      return about(pack.item(fish), text, "rare", gain(bounty));
    },
    stopped({ activity, lack, item, needed }) {
      const needs = {
        LACK_LEVEL: `level ${needed}`,
        LACK_INPUT: `${count(needed)} × ${pack.item(item).name}`,
        LACK_AMMO: "marks",
        LACK_BANK_ROOM: "room in the bank",
      }[lack];
      return about(pack.activity(activity), (name) => `${name} stopped`, "bad", `needs ${needs}`);
    },
    finished: ({ activity }) => about(pack.activity(activity), (name) => `${name} is done`),
    died({ monster, lost, kept, fare, paid }) {
      const price = fare ? `1 × ${pack.item(fare).name}` : counted(paid, "coin");
      const spared = kept && `the ferryman took ${price}, and spared ${pack.item(kept).name}`;
      const note = lost ? `lost ${pack.item(lost).name}` : spared;
      return about(pack.activity(monster), (name) => `Slain by ${name}`, "bad", note);
    },
    ambushed({ ambusher, won, items, coins: loot, stolen }) {
      const thing = pack.activity(ambusher);
      const loss = coins((sum) => `−${sum}`, stolen);
      if (!won) return about(thing, (name) => `Robbed by ${name}`, "bad", loss);
      return [...about(thing, (name) => `Drove off ${name}`, "good", gain(loot)), ...drops(items)];
    },
    stepDone: ({ step, reward }) =>
      about(coin, () => `First step: ${pack.step(step).name}`, "good", gain(reward)),
    raised: ({ room, tier }) =>
      about(pack.room(room), (name) => `${name} raised to tier ${tier}`, "good"),
    cashedOut: (payout) =>
      about(pack.sign("wheel"), () => "Cashed out", "good", gain(payout.coins)),
    settled({ won, item, opponent, charged }) {
      const thing = pack.item(item);
      const other = opponent || "a departed player";
      if (won) return about(thing, (name) => `Won ${name} from ${other}`, "good");
      if (charged === "0") return about(thing, (name) => `Lost ${name} to ${other}`, "bad");
      const text = `Charged ${counted(charged, "coin")} for a bout lost to ${other}`;
      return about(thing, () => text, "bad", `in place of ${thing.name}, which was gone`);
    },
    granted(grant) {
      const text = `Delivered: ${goods(grant).join(", ") || "a grant, which went to a debt"}`;
      return about(first(grant.items), () => text, "good", debt(grant.debt));
    },
    revoked({ owed, ...taken }) {
      // Coins that were lacking are in the debt, and items that were lacking are charged for.
      const lacking = goods(owed && { ...owed, coins: "0" }).join(", ");
      // The event names only the wares that were not there to take.
      const wares = cause?.revoke?.wares.filter((ware) => !owed?.wares.includes(ware));
      const text = `Taken back: ${goods({ ...taken, wares }).join(", ") || "an earlier grant"}`;
      const notes = [
        lacking && `${lacking} could not be found`,
        coins((sum) => `Charged ${sum}`, owed?.charged),
        debt(owed?.debt),
      ];
      return about(first(taken.items), () => text, "bad", notes.filter(Boolean).join(". "));
    },
  };
}

/** Swings and meals are too many to tell of, and give no lines. `cause` is a server command. */
export function linesOf(pack: Pack, event: idle.Event, cause?: idle.Command): Line[] {
  const [kind, details] = Object.entries(event)[0] as [keyof idle.Event, never];
  return tellers(pack, cause)[kind]?.(details) ?? [];
}
