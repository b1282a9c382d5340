import type { idle, LoggedEvent } from "@reprise/client";
import { html } from "../../dom.ts";
import { clock } from "../../words.ts";
import { icon } from "./icon.ts";
import { linesOf } from "./lines.ts";
import type { Pack } from "./pack.ts";

const MOST_LINES = 40;
const TICKS_PER_SECOND = 10;

/** The drop feed, newest first. */
export class Feed {
  readonly element = html("ol", { class: "idle-feed", tabindex: 0, "aria-label": "Drops" });

  constructor(private readonly pack: Pack) {}

  add(events: readonly LoggedEvent<idle.Event>[]): void {
    const lines = events.flatMap(({ tick, event }) =>
      linesOf(this.pack, event).map((line) => ({ tick, ...line })),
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
