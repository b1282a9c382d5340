import type { Game, LoggedEvent, Replay, ReplayOutline } from "@reprise/client";
import type { Opened } from "./loaded-games.ts";

/** To hear every event the game runs tick by tick, so a longer stride hears the notable alone. */
const LONGEST_FULL_HEARING = 2000;
/** How far back a seek listens, so that feeds are not empty where it lands. */
const LEAD_IN = { ticks: 1200, turns: 30 };

/** A replay that is being watched: moving through it, and hearing what happens. */
export class Playback {
  readonly replay: Replay;
  readonly game: Game;
  readonly outline: ReplayOutline;
  readonly first: number;
  readonly last: number;
  /** 0 in a game of turns. */
  readonly ticksPerSecond: number;
  /** Those of the first tick's commands, which no seek hears again. */
  #opening: LoggedEvent[] | undefined;

  constructor({ replay, library }: Opened) {
    this.replay = replay;
    this.game = replay.game;
    this.outline = replay.outline();
    this.first = Number(this.outline.firstTick);
    this.last = Number(this.outline.lastTick);
    const outline = library.games().find(({ name }) => name === this.outline.game);
    this.ticksPerSecond = outline?.ticksPerSecond ?? 0;
  }

  /** Plays on to a tick, and gives the events on the way. */
  advanceTo(tick: number): LoggedEvent[] {
    const ticks = Math.max(this.#within(tick) - this.game.tick, 0);
    this.game.listen(ticks > LONGEST_FULL_HEARING ? "notable" : "all");
    this.replay.advance(ticks);
    return this.game.takeEvents().events;
  }

  /** Jumps to a tick, and gives the events that led there, which begin at `since`. */
  seek(tick: number): { since: number; events: LoggedEvent[] } {
    this.#opening ??= this.advanceTo(this.first);
    const leadIn = this.ticksPerSecond > 0 ? LEAD_IN.ticks : LEAD_IN.turns;
    const from = this.#within(this.#within(tick) - leadIn);
    this.replay.seek(from);
    this.game.takeEvents();
    const events = this.advanceTo(tick);
    if (from > this.first) return { since: from + 1, events };
    return { since: from, events: [...this.#opening, ...events] };
  }

  #within(tick: number): number {
    return Math.min(Math.max(tick, this.first), this.last);
  }
}
