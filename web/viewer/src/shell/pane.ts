import type { Moment, ReplayCheck } from "@reprise/client";
import { button, html, setChildren, setText } from "../dom.ts";
import { count, enumWords, messageOf } from "../words.ts";
import { checkFinding, finding, gapsFinding, seatFinding } from "./findings.ts";
import { Inspector, type InspectorMark } from "./inspector.ts";
import { EventLog } from "./event-log.ts";
import type { ReplayFacts, Sight } from "./playback.ts";

export interface PaneOptions {
  name: string;
  /** "A" or "B", when there are two. */
  letter?: string;
  goTo: (tick: number) => void;
  close: () => void;
  inspector?: InspectorMark;
}

/** One replay on the page: its verdict, its scene, its events and its state. */
export abstract class Pane {
  readonly element: HTMLElement;
  readonly #verdict = html("div", { class: "verdict", role: "status" });
  readonly #trouble = html("div", { role: "alert" });
  protected readonly stage = html("div", "stage");
  readonly #hash = html("code", { class: "hash", title: "The state's hash on this tick" });
  readonly #outside = html("p", "outside");
  readonly inspector: Inspector;
  protected readonly eventLog: EventLog;

  constructor(
    readonly facts: ReplayFacts,
    private readonly options: PaneOptions,
  ) {
    const { name, letter, goTo, close } = options;
    const { game, detail, build, platform } = facts.outline;
    this.eventLog = new EventLog((from, to) => this.commands(from, to), goTo);
    this.inspector = new Inspector(options.inspector);
    const unit = facts.ticksPerSecond > 0 ? "ticks" : "turns";
    const length = facts.room
      ? `${count(facts.last)} steps`
      : `${unit} ${count(facts.first)} to ${count(facts.last)}`;
    const caption = html(
      "p",
      { title: `Recorded by ${build} on ${platform}` },
      `${game} · ${length} · ${enumWords(detail)} detail`,
    );
    this.#verdict.append(finding("warn", "Re-running it…", null));
    this.element = html(
      "section",
      { class: "pane", "aria-label": name },
      html(
        "header",
        {},
        letter && html("span", "letter", letter),
        html("div", {}, html("h2", {}, name), caption),
        button({ class: "quiet", "aria-label": `Close ${name}` }, close, "Close"),
      ),
      html("div", "verdicts", this.#verdict, gapsFinding(facts.outline), this.#trouble),
      html("div", "frame", this.stage, this.#outside),
      html(
        "div",
        "panels",
        html(
          "section",
          "panel",
          html("header", {}, html("h3", {}, "Commands and events")),
          this.eventLog.element,
        ),
        html(
          "section",
          "panel",
          html(
            "header",
            {},
            html("h3", {}, this.#isSeated ? "View" : "State"),
            this.#hash,
            this.inspector.search,
          ),
          this.inspector.element,
        ),
      ),
    );
  }

  showCheck(check: ReplayCheck | string): void {
    const { outline, room, last } = this.facts;
    const placeOf = (tick: number): number =>
      room ? room.stops.findIndex((stop) => stop.tick >= tick) + 1 || last : tick;
    setChildren(
      this.#verdict,
      this.#isSeated
        ? seatFinding(outline, check)
        : checkFinding(outline, check, (tick) => this.options.goTo(placeOf(tick))),
    );
  }

  /** Beside a longer replay, the clock may stand where this one has nothing. */
  showClock(place: number): void {
    const { first, last } = this.facts;
    let words = "";
    if (place < first) words = `It has not begun. This is its first tick, ${count(first)}.`;
    if (place > last) words = `It has ended. This is its last tick, ${count(last)}.`;
    setText(this.#outside, words);
  }

  abstract seek(tick: number): void;
  abstract advanceTo(tick: number): void;
  /** Nothing, until it has first been moved. */
  abstract sight(): Sight | undefined;
  abstract dispose(): void;
  protected abstract commands(from: number, to: number): Moment[];

  /** Brings the text up to date, which need not be done on every frame. */
  updatePanels(sight: Sight | undefined, other: Sight | undefined): void {
    if (!sight) return;
    this.eventLog.update(sight.tick);
    this.inspector.update(sight, other);
    setText(this.#hash, sight.hash);
  }

  get #isSeated(): boolean {
    return typeof this.facts.room?.standpoint === "number";
  }

  protected nameOf(place: number): string {
    return `${this.facts.room ? "step" : "tick"} ${count(place)}`;
  }

  protected report(headline: string, error: unknown): void {
    setChildren(this.#trouble, finding("bad", headline, null, html("p", {}, messageOf(error))));
  }

  protected clearReport(): void {
    this.#trouble.replaceChildren();
  }
}
