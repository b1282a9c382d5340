import type { Nothing } from "../api.js";

export interface Bout {
  number: string;
  time: number;
  caller: string;
  called: string;
  callerWon: boolean;
  /** The loser's item. */
  item: string;
}

export interface Card {
  stakes: { slot: string; item: string; worth: string; locked: boolean }[];
  bouts: Bout[];
}

export interface Opponent {
  name: string;
  level: number;
  resting: boolean;
}

export interface RingCalls {
  opponents: (request: Nothing) => { opponents: Opponent[] };
  card: (request: { name: string }) => Card;
  "call-out": (request: { requestId: string; opponent: string; prize: string }) => Bout;
  bout: (request: { number: string }) => { replay: string };
}
