import type { Game, LoggedEvent, Moment, ReplayOutline } from "@reprise/client";
import type { SeatSight } from "../scene.ts";
import type { Opened } from "./loaded-games.ts";
import { RoomPlayback } from "./room-playback.ts";
import { TickPlayback } from "./tick-playback.ts";

/** A seat of a room, 0 for a spectator, or everything open. */
export type Standpoint = number | "open";

/** A place in a room's replay at which there is something to see. */
export interface Stop {
  tick: number;
  /** How many of the engine's steps lead there, which is the same from every standpoint. */
  steps: number;
}

export interface ReplayFacts {
  outline: ReplayOutline;
  /** Places, which are ticks unless there are stops. */
  first: number;
  last: number;
  /** 0 in a game of turns. */
  ticksPerSecond: number;
  /** Place 1 is the first stop. Events and commands then have their place as their tick. */
  room?: { standpoint: Standpoint; stops: Stop[]; isCutShort: boolean };
}

/** Where a playback stands, and its state or its seat's view. A seat is shown no hash. */
export interface Sight {
  tick: number;
  state: unknown;
  hash: string;
  /** The state by its paths, where it takes the game's schema to spell them. */
  fields?: () => Map<string, string>;
}

/** A replay that is being watched: moving through it, and hearing what happens. */
export interface Playback {
  readonly facts: ReplayFacts;
  readonly game: Game;
  /** If it is watched from a seat, this is all that may be drawn. */
  readonly seat?: SeatSight;
  readonly place: number;
  /** Plays on to a place, and gives the events on the way. */
  advanceTo(place: number): LoggedEvent[];
  /** Jumps to a place, and gives the events that led there, which begin at `since`. */
  seek(place: number): { since: number; events: LoggedEvent[] };
  /** Of places that it has played through. */
  commands(from: number, to: number): Moment[];
  sight(): Sight;
  picture(): string;
  free(): void;
}

/** With no standpoint it goes by ticks, as does a room of a game with a clock and no view. */
export function beginPlayback({ replay, library }: Opened, standpoint?: Standpoint): Playback {
  const outline = replay.outline();
  const { game, room } = outline;
  const rate = library.games().find(({ name }) => name === game)?.ticksPerSecond ?? 0;
  if (room && standpoint !== undefined && (room.hasViews || rate === 0))
    return new RoomPlayback(replay, outline, standpoint);
  return new TickPlayback(replay, outline, room?.ticksPerSecond ?? rate);
}
