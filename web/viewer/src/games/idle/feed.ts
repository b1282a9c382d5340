import type { idle, LoggedEvent } from "@reprise/client";
import { html } from "../../dom.ts";
import { clock, count, enumWords, spelt } from "../../words.ts";
import { icon } from "./icon.ts";
import type { Pack, Thing } from "./pack.ts";

const MOST_LINES = 40;
const TICKS_PER_SECOND = 10;

interface Line {
  thing: Thing;
  text: string;
  note?: string;
  tone?: "good" | "rare" | "bad";
}

/** What a player would be told of an event. Swings and meals are too many to list. */
function tell(pack: Pack, event: idle.Event): Line[] {
  const drops = (stacks: idle.Stack[], note?: string, tone?: Line["tone"]): Line[] =>
    stacks.map(({ item, qty }) => {
      const thing = pack.item(item);
      return { thing, text: `+${count(qty)} ${thing.name}`, note, tone };
    });
  const about = (
    thing: Thing,
    text: (name: string) => string,
    tone?: Line["tone"],
    note?: string,
  ): Line[] => [{ thing, text: text(thing.name), tone, note }];
  const coins = (amount: string): string | undefined =>
    amount === "0" ? undefined : `+${count(amount)} coins`;
  const {
    gained,
    killed,
    opened,
    found,
    levelled,
    trophy,
    stopped,
    died,
    ambushed,
    settled,
    stepDone,
  } = event;

  if (gained) {
    const xp = `+${count(Number(gained.xpTenths) / 10)} xp`;
    const [first, ...rest] = drops(gained.items);
    return first
      ? [{ ...first, note: xp }, ...rest]
      : about(pack.activity(gained.activity), (name) => name, undefined, xp);
  }
  if (killed)
    return [
      ...about(
        pack.activity(killed.monster),
        (name) => `${name} falls`,
        undefined,
        coins(killed.coins),
      ),
      ...drops(killed.items),
    ];
  if (opened) return drops(opened.items, pack.item(opened.item).name);
  if (found) return drops(found.items, "a find", "rare");
  if (event.rareDrop)
    return about(pack.item(event.rareDrop.item), (name) => `Rare drop: ${name}`, "rare");
  if (levelled)
    return about(pack.skill(levelled.skill), (name) => `${name} level ${levelled.to}`, "good");
  if (trophy)
    return about(
      pack.item(trophy.fish),
      (name) => `Trophy: ${name}, ${count(trophy.grams)} g`,
      "rare",
      coins(trophy.coins),
    );
  if (stopped)
    return about(
      pack.activity(stopped.activity),
      (name) => `${name} stopped`,
      "bad",
      `needs ${stopped.item ? pack.item(stopped.item).name : enumWords(stopped.lack)}`,
    );
  if (died)
    return about(
      pack.activity(died.monster),
      (name) => `Slain by ${name}`,
      "bad",
      died.lost && `lost ${pack.item(died.lost).name}`,
    );
  if (ambushed) {
    const thing = pack.activity(ambushed.ambusher);
    if (!ambushed.won)
      return about(thing, (name) => `Robbed by ${name}`, "bad", `−${count(ambushed.stolen)} coins`);
    return [
      ...about(thing, (name) => `Drove off ${name}`, "good", coins(ambushed.coins)),
      ...drops(ambushed.items),
    ];
  }
  if (settled)
    return about(
      pack.item(settled.item),
      (name) => (settled.won ? `Won ${name} from ` : `Lost ${name} to `) + settled.opponent,
      settled.won ? "good" : "bad",
    );
  if (stepDone)
    return about(
      { ...pack.item(""), glyph: "coin" },
      () => `First step: ${spelt(stepDone.step)}`,
      "good",
      coins(stepDone.reward),
    );
  return [];
}

/** The drop feed, newest first. */
export class Feed {
  readonly element = html("ol", { class: "idle-feed", tabindex: 0, "aria-label": "Drops" });

  constructor(private readonly pack: Pack) {}

  add(events: readonly LoggedEvent<idle.Event>[]): void {
    const lines = events.flatMap(({ tick, event }) =>
      tell(this.pack, event).map((line) => ({ tick, ...line })),
    );
    for (const { tick, thing, text, note, tone } of lines.slice(-MOST_LINES)) {
      const time = html("time", {}, clock(Number(tick) / TICKS_PER_SECOND));
      const words = html("span", {}, text, " ", note && html("small", {}, note));
      this.element.prepend(html("li", tone ? `idle-${tone}` : "", icon(thing), words, time));
    }
    while (this.element.children.length > MOST_LINES) this.element.lastElementChild?.remove();
  }

  clear(): void {
    this.element.replaceChildren();
  }
}
