// One player at one game: it runs the ticks, records them, and offers the replay.
import type { Library, Play } from "@reprise/client";
import { button, html } from "../dom.ts";
import type { PlayHost, Scene } from "../scene.ts";
import { type Bindings, Keys } from "./keys.ts";
import { startLoop } from "./loop.ts";
import { enclose } from "./widgets.ts";
import css from "./session.css?inline";

/** What a game shows its player, and what it makes of their keys. */
export interface PlayerView extends Scene {
  /** Called before each tick. */
  steer(held: string, pressed: string): void;
}

export interface Playable {
  readonly name: string;
  /** The most CSS pixels that it fills. */
  readonly width: number;
  readonly bindings: Bindings;
  /** The game that an earlier visit saved, if any. */
  saved?(session: PlaySession): Play | undefined;
  createView(root: HTMLElement, play: Play, session: PlaySession): PlayerView;
}

const PAUSE_KEY = "p";

// A run outlives its session, so that watching it or looking at another game does not end it.
const runs = new WeakMap<Library, Map<string, Play>>();

export class PlaySession {
  readonly keys: Keys;
  readonly library: Library;
  private readonly listeners = new AbortController();
  private readonly stage = html("div");
  private readonly warning = html("p", "warning");
  private readonly pauseOverlay = button("paused", () => this.pause(false), "Paused");
  private readonly pauseButton = button("", () => this.pause(!this.paused), "Pause");
  private readonly holder: HTMLElement;
  private readonly stopLoop: () => void;
  private readonly runs: Map<string, Play>;
  private play: Play;
  private view: PlayerView;
  private paused = false;

  constructor(
    root: HTMLElement,
    host: PlayHost,
    private readonly game: Playable,
  ) {
    this.library = host.library;
    this.keys = new Keys({ ...game.bindings, KeyP: PAUSE_KEY }, this.listeners.signal);
    this.holder = this.build(root, host);
    this.runs = runs.get(host.library) ?? new Map<string, Play>();
    runs.set(host.library, this.runs);
    this.play = this.runs.get(game.name) ?? this.record(game.saved?.(this) ?? this.fresh());
    this.view = game.createView(this.stage, this.play, this);
    this.view.draw(null);
    this.stopLoop = startLoop((ticks) => this.run(ticks));
  }

  /** Ends the run, and records another from `play`. */
  replace(play: Play): void {
    this.view.dispose();
    this.play.free();
    this.play = this.record(play);
    this.view = this.game.createView(this.stage, play, this);
    this.view.draw(null);
    this.pause(false);
  }

  /** Shows a message above the game until the next, which may be empty. */
  warn(message: string): void {
    this.warning.textContent = message;
  }

  dispose(): void {
    this.stopLoop();
    this.listeners.abort();
    this.view.dispose();
    this.holder.remove();
  }

  private build(root: HTMLElement, host: PlayHost): HTMLElement {
    const bar = html(
      "div",
      "bar",
      this.pauseButton,
      button(
        "",
        () => {
          host.download(`${this.game.name}.replay`, this.play.recording());
        },
        "Download replay",
      ),
      button("", () => host.watch(this.play.recording()), "Watch"),
      button(
        "",
        () => {
          if (confirm("End this run and start again?")) this.replace(this.fresh());
        },
        "New game",
      ),
    );
    const stage = html("div", "stage", this.stage, this.pauseOverlay);
    const whole = html("div", "play-session", this.warning, stage, bar);
    this.warning.role = "alert";
    this.pauseOverlay.hidden = true;
    whole.style.setProperty("--width", `${this.game.width}px`);
    // A button that kept the focus after a click would take the space bar from the game.
    whole.tabIndex = -1;
    whole.addEventListener("click", (event) => {
      if (event.detail > 0) whole.focus({ preventScroll: true });
    });
    const holder = enclose(root, css, whole);
    whole.focus({ preventScroll: true });
    return holder;
  }

  private fresh(): Play {
    return this.library.start(this.game.name, { seed: 1, epoch: Date.now() });
  }

  private record(play: Play): Play {
    play.game.listen("all");
    play.record("sparse");
    this.runs.set(this.game.name, play);
    return play;
  }

  private pause(paused: boolean): void {
    this.paused = paused;
    this.pauseOverlay.hidden = !paused;
    this.stage.inert = paused;
    this.pauseButton.textContent = paused ? "Resume" : "Pause";
  }

  private run(ticks: number): void {
    for (let i = 0; i < ticks; ++i) {
      const { held, pressed } = this.keys.take();
      if (pressed.includes(PAUSE_KEY)) this.pause(!this.paused);
      if (this.paused) return;
      this.view.steer(held, pressed);
      this.play.advance(1);
    }
    this.view.draw(this.play.game.takeEvents().events);
  }
}
