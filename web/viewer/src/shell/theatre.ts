import { html, setChildren } from "../dom.ts";
import { diffFinding, finding, firstDifference } from "./findings.ts";
import type { NamedBytes } from "./intake.ts";
import { judge, type Ruling } from "./judge.ts";
import { Pane } from "./pane.ts";
import type { Reel } from "./reel.ts";
import type { Stock } from "./shelf.ts";
import { Transport } from "./transport.ts";

/** While playing, the panels of text change no faster than they can be read. */
const PANEL_INTERVAL_MS = 200;

export interface Showing extends NamedBytes {
  reel: Reel;
  close: () => void;
}

/** One replay, or two side by side, under one clock. */
export class Theatre {
  readonly transport: Transport;
  readonly #panes: Pane[];
  readonly #comparison = html("div", { class: "comparison", role: "status" });
  readonly #listening = new AbortController();
  #difference: number | undefined;
  #panelTimer: number | undefined;

  constructor(root: HTMLElement, showings: readonly Showing[], stock: Stock) {
    const two = showings.length > 1;
    const reels = showings.map(({ reel }) => reel);
    const first = Math.min(...reels.map((reel) => reel.first));
    this.#panes = showings.map(
      ({ name, reel, close }, i) =>
        new Pane(reel, { name, letter: two ? "AB"[i] : undefined, close, goTo: this.#goTo }),
    );
    this.transport = new Transport({
      first,
      last: Math.max(...reels.map((reel) => reel.last)),
      ticksPerSecond: reels[0]?.ticksPerSecond ?? 0,
      seek: (tick) => this.#panes.forEach((pane) => pane.seek(tick)),
      advanceTo: (tick) => this.#panes.forEach((pane) => pane.advanceTo(tick)),
      moved: (playing) => {
        if (playing) this.#panelTimer ??= window.setTimeout(this.#updatePanels, PANEL_INTERVAL_MS);
        else this.#updatePanels();
      },
    });
    const panes = html(
      "div",
      two ? "panes two" : "panes",
      ...this.#panes.map((pane) => pane.element),
    );
    root.append(html("div", "theatre", two && this.#comparison, panes, this.transport.element));
    this.#comparison.append(finding("warn", "Comparing them…", null));
    this.transport.seek(first);
    this.transport.focus();

    const { signal } = this.#listening;
    addEventListener("keydown", this.#onKey, { signal });
    judge({ stock, files: showings.map(({ data }) => data) }, this.#hear, signal);
  }

  dispose(): void {
    this.#listening.abort();
    this.transport.pause();
    clearTimeout(this.#panelTimer);
    for (const pane of this.#panes) pane.dispose();
  }

  readonly #hear = (ruling: Ruling): void => {
    if ("check" in ruling) return this.#panes[ruling.file]?.showCheck(ruling.check);
    const { diff } = ruling;
    const [left, right] = this.#panes.map((pane) => pane.reel.outline);
    if (typeof diff === "string") {
      setChildren(
        this.#comparison,
        finding("bad", "They cannot be compared", null, html("p", {}, diff)),
      );
    } else if (left && right) {
      this.#difference = firstDifference(diff, left, right);
      if (this.#difference !== undefined) this.transport.mark(this.#difference);
      setChildren(this.#comparison, diffFinding(diff, this.#difference, this.#goTo));
    }
  };

  readonly #goTo = (tick: number): void => this.transport.goTo(tick);

  readonly #updatePanels = (): void => {
    clearTimeout(this.#panelTimer);
    this.#panelTimer = undefined;
    this.#panes.forEach((pane, i) => pane.updatePanels(this.#panes[1 - i]));
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    // A control keeps the keys that it has a use for.
    const owners = `input:not([type=range]), select${key === " " ? ", button, summary" : ""}`;
    if (ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(owners)))
      return;
    if (key === "d" && this.#difference !== undefined) this.#goTo(this.#difference);
    else if (this.transport.press(event)) event.preventDefault();
  };
}
