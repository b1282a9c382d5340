import { z } from "zod";
import type { Nothing } from "../api.js";

export const ROOMS = ["fire", "wheel"] as const;
export type Room = (typeof ROOMS)[number];

/** The longest that `listen` is held. */
export const LISTEN_MS = 25_000;
export const MOST_CHARACTERS = 500;
/** Counting stops here. */
export const MOST_UNREAD = 100;

const name = z.string().min(1).max(256);
const wordId = z.int().min(0);

/** Where a word is said: in a room, which all hear, or to one name. */
const place = z.union([z.strictObject({ room: z.enum(ROOMS) }), z.strictObject({ name })]);
export type Place = z.infer<typeof place>;

export const Listen = z.object({ stamp: z.string().max(64).optional() });
export const Words = z.object({ place, after: wordId.optional(), before: wordId.optional() });
/** Bounded before it is normalised, which is quadratic in a run of marks. */
const text = z.string().max(4 * MOST_CHARACTERS);
export const Say = z.object({ requestId: z.string().min(1).max(64), place, text });
export const MarkRead = z.object({ place, upTo: wordId });
export const Turn = z.object({ name, away: z.boolean() });

/** One thing said. Ids rise with time. */
export interface Word {
  id: number;
  speaker: string;
  text: string;
  time: number;
}

export interface WordPage {
  /** With a name spelt as its owner spells it. */
  place: Place;
  /** Oldest first. */
  words: Word[];
  /** Earlier ones were left out. */
  more: boolean;
}

/** How a player's talk stands. */
export interface Hearing {
  /** It changes whenever the rest does. */
  stamp: string;
  /** The rooms, and then the names spoken with, latest first. `last` is a word's id, or 0. */
  talks: { place: Place; last: number; unread: number }[];
  turnedFrom: string[];
}

export interface TalkCalls {
  /** A long poll: the reply waits while the stamp is still the one given. */
  listen: (request: z.infer<typeof Listen>) => Hearing;
  /** The newest of those between two ids. */
  words: (request: z.infer<typeof Words>) => WordPage;
  say: (request: z.infer<typeof Say>) => Nothing;
  "mark-read": (request: z.infer<typeof MarkRead>) => Nothing;
  turn: (request: z.infer<typeof Turn>) => Nothing;
}
