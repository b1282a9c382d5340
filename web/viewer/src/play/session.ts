// One player at one game: it runs the ticks, keeps the run, and offers the replay.
import type { Library, Play } from "@reprise/client";
import { button, html, setText } from "../dom.ts";
import type { PlayHost, Scene } from "../scene.ts";
import { Keeper } from "./keeper.ts";
import { type Bindings, Keys } from "./keys.ts";
import { startLoop, TICKS_PER_SECOND } from "./loop.ts";
import type { Run } from "./run.ts";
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
  readonly height: number;
  readonly bindings: Bindings;
  /** The game that the player saved, if any, for when the browser keeps no run. */
  saved?(session: PlaySession): Play | undefined;
  createView(root: HTMLElement, run: Run, session: PlaySession): PlayerView;
}

const PAUSE_KEY = "p";
/** The most play that a crash of the browser loses. */
const KEEPING_TICKS = 2 * TICKS_PER_SECOND;

export class PlaySession {
  readonly keys: Keys;
  readonly library: Library;
  private readonly listeners = new AbortController();
  private readonly stage = html("div", "game");
  private readonly warning = html("p", "warning");
  private readonly pauseNote = html("small");
  private readonly pauseOverlay = button("paused", () => this.resume(), "Paused", this.pauseNote);
  private readonly pauseButton = button("", () => this.togglePause(), "Pause");
  private readonly holder: HTMLElement;
  private readonly stopLoop: () => void;
  private readonly keeper: Keeper;
  private run: Run;
  private view: PlayerView;
  private paused = false;
  private unkeptTicks = 0;
  private gameWarning = "";

  constructor(
    root: HTMLElement,
    host: PlayHost,
    private readonly game: Playable,
  ) {
    const { signal } = this.listeners;
    this.library = host.library;
    this.keys = new Keys({ ...game.bindings, KeyP: PAUSE_KEY }, signal, () => this.paused);
    this.holder = this.build(root, host);
    this.keeper = Keeper.of(host.library, game.name);
    if (this.keeper.isBehind) this.keeper.catchUp();
    // Nobody comes back to a run with their hands ready.
    this.showPaused(this.keeper.run !== undefined);
    this.run = this.keeper.run ?? this.keeper.begin(game.saved?.(this) ?? this.fresh());
    this.view = this.createView();
    this.stopLoop = startLoop((ticks) => this.advance(ticks));
    for (const leaving of ["blur", "pagehide", "visibilitychange"]) {
      addEventListener(leaving, () => this.keep(), { signal });
    }
    addEventListener("storage", () => this.giveWay(), { signal });
    addEventListener("focus", () => this.catchUp(), { signal });
  }

  /** Ends the run, and records another from `play`. */
  replace(play: Play): void {
    this.keeper.replace(play);
    this.showKept();
    this.showPaused(false);
  }

  /** Writes the run to the browser. */
  keep(): void {
    this.unkeptTicks = 0;
    // A tab that only stands open has nothing to add.
    if (this.giveWay() || this.paused || this.run.isUntouched) return;
    this.keeper.keep();
    this.showWarning();
  }

  /** Shows a message above the game until the next, which may be empty. */
  warn(message: string): void {
    this.gameWarning = message;
    this.showWarning();
  }

  dispose(): void {
    this.keep();
    this.stopLoop();
    this.listeners.abort();
    this.view.dispose();
    this.holder.remove();
  }

  private build(root: HTMLElement, host: PlayHost): HTMLElement {
    const replay = (): Uint8Array => {
      this.catchUp();
      return this.run.play.recording();
    };
    const startAgain = (): void => {
      if (confirm("End this run and start again?")) this.replace(this.fresh());
    };
    const bar = html(
      "div",
      "bar",
      this.pauseButton,
      button("", () => host.download(`${this.game.name}.replay`, replay()), "Download replay"),
      button("", () => host.watch(replay()), "Watch"),
      button("", startAgain, "New game"),
    );
    const stage = html("div", "stage", this.stage, this.pauseOverlay);
    const whole = html("div", "play-session", this.warning, stage, bar);
    this.warning.role = "alert";
    whole.style.setProperty("--width", `${this.game.width}px`);
    whole.style.setProperty("--height", `${this.game.height}px`);
    // A button that kept the focus after a click would take Enter from the game.
    whole.tabIndex = -1;
    whole.addEventListener("mousedown", (event) => {
      if (event.target === this.warning) return;
      event.preventDefault();
      whole.focus({ preventScroll: true });
    });
    const holder = enclose(root, css, whole);
    whole.focus({ preventScroll: true });
    return holder;
  }

  private fresh(): Play {
    return this.library.start(this.game.name, { seed: 1, epoch: Date.now() });
  }

  private createView(): PlayerView {
    const view = this.game.createView(this.stage, this.run, this);
    view.draw(null);
    this.showWarning();
    return view;
  }

  private showKept(): void {
    this.view.dispose();
    this.run = this.keeper.run ?? this.run;
    this.view = this.createView();
  }

  private showWarning(): void {
    setText(this.warning, this.gameWarning || this.keeper.trouble);
  }

  private showPaused(paused: boolean, note = "Tap or press P to go on"): void {
    this.paused = paused;
    this.pauseOverlay.hidden = !paused;
    this.stage.inert = paused;
    setText(this.pauseNote, note);
    setText(this.pauseButton, paused ? "Resume" : "Pause");
  }

  /** Stops, if another tab has taken the run, and says whether one has. */
  private giveWay(): boolean {
    if (!this.keeper.isBehind) return false;
    this.showPaused(true, "This run went on in another tab. Resume to take it up from there.");
    return true;
  }

  private catchUp(): void {
    if (!this.giveWay()) return;
    this.keeper.catchUp();
    this.showKept();
  }

  private resume(): void {
    this.catchUp();
    this.showPaused(false);
    this.keep();
  }

  private togglePause(): void {
    if (this.paused) return this.resume();
    this.keep();
    if (!this.giveWay()) this.showPaused(true);
  }

  private advance(ticks: number): void {
    for (let i = 0; i < ticks; ++i) {
      const { held, pressed } = this.keys.take();
      if (pressed.includes(PAUSE_KEY)) this.togglePause();
      if (this.paused) return;
      this.view.steer(held, pressed);
      this.run.play.advance(1);
    }
    this.view.draw(this.run.play.game.takeEvents().events);
    this.unkeptTicks += ticks;
    if (this.unkeptTicks >= KEEPING_TICKS) this.keep();
  }
}
