import type { LoggedEvent, ReplayCheck } from "@reprise/client";
import { button, html, setChildren, setText } from "../dom.ts";
import type { Scene } from "../scene.ts";
import { count, enumWords, messageOf } from "../words.ts";
import { checkFinding, finding } from "./findings.ts";
import { createTextScene, moduleOf } from "./games.ts";
import { Inspector } from "./inspector.ts";
import { EventLog } from "./event-log.ts";
import type { Playback } from "./playback.ts";

export interface PaneOptions {
  name: string;
  /** "A" or "B", when there are two. */
  letter?: string;
  goTo: (tick: number) => void;
  close: () => void;
}

/** One replay on the page: its verdict, its scene, its events and its state. */
export class Pane {
  readonly element: HTMLElement;
  readonly #verdict = html("div", { class: "verdict", role: "status" });
  readonly #trouble = html("div", { role: "alert" });
  readonly #stage = html("div", "stage");
  readonly #hash = html("code", { class: "hash", title: "The state's hash on this tick" });
  readonly #inspector = new Inspector();
  readonly #eventLog: EventLog;
  #scene: Scene | undefined;
  /** The scene read its names and maps from this pack, which an upgrade replaces. */
  #contentHash = "";
  #stuck = false;

  constructor(
    readonly playback: Playback,
    private readonly options: PaneOptions,
  ) {
    const { name, letter, goTo, close } = options;
    const { game, detail, build, platform } = playback.outline;
    this.#eventLog = new EventLog((from, to) => playback.replay.commands(from, to), goTo);
    const length = `${count(playback.last - playback.first)} ${playback.ticksPerSecond > 0 ? "ticks" : "turns"}`;
    const facts = html(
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
        html("div", {}, html("h2", {}, name), facts),
        button({ class: "quiet", "aria-label": `Close ${name}` }, close, "Close"),
      ),
      html("div", "verdicts", this.#verdict, this.#trouble),
      this.#stage,
      html(
        "div",
        "panels",
        html(
          "section",
          "panel",
          html("header", {}, html("h3", {}, "Commands and events")),
          this.#eventLog.element,
        ),
        html(
          "section",
          "panel",
          html("header", {}, html("h3", {}, "State"), this.#hash, this.#inspector.search),
          this.#inspector.element,
        ),
      ),
    );
  }

  showCheck(check: ReplayCheck | string): void {
    setChildren(this.#verdict, checkFinding(this.playback.outline, check, this.options.goTo));
  }

  seek(tick: number): void {
    this.#stuck = false;
    this.#trouble.replaceChildren();
    const led = this.#attempt(() => this.playback.seek(tick));
    const events = led?.events ?? [];
    this.#eventLog.restart(led?.since ?? this.playback.game.tick);
    this.#eventLog.hear(events);
    this.#draw(null, events);
  }

  advanceTo(tick: number): void {
    if (this.#stuck) return;
    const events = this.#attempt(() => this.playback.advanceTo(tick)) ?? [];
    this.#eventLog.hear(events);
    this.#draw(events);
  }

  /** Brings the text up to date, which need not be done on every frame. */
  updatePanels(other: Pane | undefined): void {
    const { game } = this.playback;
    this.#eventLog.update(game.tick);
    this.#inspector.update(game.state(), other && { value: other.playback.game.state() });
    setText(this.#hash, game.stateHash());
  }

  dispose(): void {
    this.#scene?.dispose();
    this.playback.replay.free();
  }

  /** A replay that has diverged may hold a command that this build refuses. */
  #attempt<Result>(move: () => Result): Result | undefined {
    try {
      return move();
    } catch (error) {
      this.#stuck = true;
      this.#report(`It cannot be played past tick ${count(this.playback.game.tick)}`, error);
      return undefined;
    }
  }

  #report(headline: string, error: unknown): void {
    setChildren(this.#trouble, finding("bad", headline, null, html("p", {}, messageOf(error))));
  }

  #draw(events: readonly LoggedEvent[] | null, recalled: readonly LoggedEvent[] = []): void {
    const { game } = this.playback;
    const { contentHash } = game.envelope();
    try {
      if (contentHash !== this.#contentHash) {
        this.#contentHash = contentHash;
        this.#setScene(moduleOf(game.name)?.createScene ?? createTextScene);
      }
      this.#scene?.draw(events);
      if (events === null) this.#scene?.recall?.(recalled);
    } catch (error) {
      // The rules do not read what a pack says about art, so it may be anything.
      this.#report("Its art could not be drawn, so here is its text", error);
      this.#setScene(createTextScene);
      this.#scene?.draw(null);
    }
  }

  #setScene(create: typeof createTextScene): void {
    this.#scene?.dispose();
    this.#scene = undefined;
    this.#stage.replaceChildren();
    this.#scene = create(this.#stage, this.playback.game);
  }
}
