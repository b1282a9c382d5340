import type { LoggedEvent, Moment } from "@reprise/client";
import type { Scene } from "../scene.ts";
import { createTextScene, moduleOf } from "./games.ts";
import { Pane, type PaneOptions } from "./pane.ts";
import type { Playback, Sight } from "./playback.ts";

/** The pane of a game that runs in the page, where its scene can ask it anything. */
export class ScenePane extends Pane {
  #scene: Scene | undefined;
  /** The scene read its names and maps from this pack, which an upgrade replaces. */
  #contentHash = "";
  #stuck = false;

  constructor(
    private readonly playback: Playback,
    options: PaneOptions,
  ) {
    super(playback.facts, options);
  }

  seek(tick: number): void {
    const place = Math.min(tick, this.facts.last);
    const playsLast = this.#goesByTurns && place > this.facts.first;
    this.#stuck = false;
    this.clearReport();
    const led = this.#attempt(() => this.playback.seek(playsLast ? place - 1 : place));
    const events = led?.events ?? [];
    this.eventLog.restart(led?.since ?? this.playback.place);
    this.eventLog.hear(events);
    this.#draw(null, events);
    if (playsLast) this.#playTo(place);
  }

  advanceTo(tick: number): void {
    const place = Math.min(tick, this.facts.last);
    if (this.#goesByTurns && place - 1 > this.playback.place) this.#playTo(place - 1);
    this.#playTo(place);
  }

  sight(): Sight {
    const { game, seat } = this.playback;
    return { ...this.playback.sight(), fields: seat ? undefined : () => game.fields() };
  }

  dispose(): void {
    this.#scene?.dispose();
    this.playback.free();
  }

  protected commands(from: number, to: number): Moment[] {
    return this.playback.commands(from, to);
  }

  /** A turn is acted out from how things stood, so every move shows the scene the turn before. */
  get #goesByTurns(): boolean {
    return this.facts.room !== undefined || this.facts.ticksPerSecond === 0;
  }

  #playTo(place: number): void {
    if (this.#stuck) return;
    const events = this.#attempt(() => this.playback.advanceTo(place)) ?? [];
    this.eventLog.hear(events);
    this.#draw(events);
  }

  /** A replay that has diverged may hold a command that this build refuses. */
  #attempt<Result>(move: () => Result): Result | undefined {
    try {
      return move();
    } catch (error) {
      this.#stuck = true;
      this.report(`It cannot be played past ${this.nameOf(this.playback.place)}`, error);
      return undefined;
    }
  }

  #draw(events: readonly LoggedEvent[] | null, recalled: readonly LoggedEvent[] = []): void {
    const { game } = this.playback;
    const { contentHash } = game.envelope();
    try {
      if (contentHash !== this.#contentHash) {
        this.#contentHash = contentHash;
        this.#setScene(() => this.#createArt());
      }
      this.#scene?.draw(events);
      if (events === null) this.#scene?.recall?.(recalled);
    } catch (error) {
      // The rules do not read what a pack says about art, so it may be anything.
      this.report("Its art could not be drawn, so here is its text", error);
      this.#setScene(() => undefined);
      this.#scene?.draw(null);
    }
  }

  #createArt(): Scene | undefined {
    const { game, seat } = this.playback;
    const art = moduleOf(game.name);
    return seat ? art?.createSeatScene?.(this.stage, seat) : art?.createScene(this.stage, game);
  }

  #setScene(createArt: () => Scene | undefined): void {
    this.#scene?.dispose();
    this.#scene = undefined;
    this.stage.replaceChildren();
    this.#scene = createArt() ?? createTextScene(this.stage, this.playback);
  }
}
