import type { Game, LoggedEvent, Replay, ReplayOutline } from "@reprise/client";
import type { Opened } from "./loaded-games.ts";

/** To hear every event the game runs tick by tick, so a longer stride hears the notable alone. */
const LONGEST_FULL_HEARING = 2000;
/** How far back a seek listens, so that feeds are not empty where it lands. */
const LEAD_IN = { ticks: 1200, turns: 30 };

export interface ReplayFacts {
  outline: ReplayOutline;
  first: number;
  last: number;
  /** 0 in a game of turns. */
  ticksPerSecond: number;
}

/** A replay that is being watched: moving through it, and hearing what happens. */
export class Playback {
  readonly replay: Replay;
  readonly game: Game;
  readonly facts: ReplayFacts;
  /** Those of the first tick's commands, which no seek hears again. */
  #opening: LoggedEvent[] | undefined;

  constructor({ replay, library }: Opened) {
    this.replay = replay;
    this.game = replay.game;
    const outline = replay.outline();
    this.facts = {
      outline,
      first: Number(outline.firstTick),
      last: Number(outline.lastTick),
      ticksPerSecond:
        library.games().find(({ name }) => name === outline.game)?.ticksPerSecond ?? 0,
    };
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
    const { first, ticksPerSecond } = this.facts;
    this.#opening ??= this.advanceTo(first);
    const leadIn = ticksPerSecond > 0 ? LEAD_IN.ticks : LEAD_IN.turns;
    const from = this.#within(this.#within(tick) - leadIn);
    this.replay.seek(from);
    this.game.takeEvents();
    const events = this.advanceTo(tick);
    if (from > first) return { since: from + 1, events };
    return { since: from, events: [...this.#opening, ...events] };
  }

  free(): void {
    this.replay.free();
  }

  #within(tick: number): number {
    return Math.min(Math.max(tick, this.facts.first), this.facts.last);
  }
}
