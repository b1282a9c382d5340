import type { Nothing } from "../api.js";

/** What anyone may know of a hall. */
export interface Door {
  number: string;
  name: string;
  founder: string;
  size: number;
  limit: number;
}

/** With no `item`, it is coins. */
export interface Need {
  item: string;
  qty: string;
  given: string;
}

export interface Room {
  room: string;
  tier: number;
  /** Of the next tier, if there is one. */
  needs: Need[];
}

export interface Hall extends Door {
  /** In the order of succession. `given` is what their gifts are worth. */
  members: { player: string; given: string }[];
  invited: string[];
  asking: string[];
  rooms: Room[];
  /** The latest, newest first. */
  gifts: { player: string; time: number; item: string; qty: string }[];
}

export interface Belonging {
  hall: Hall | null;
  invitedBy: Door[];
  asked: Door[];
}

export type Move =
  | { move: "leave" }
  | { move: "ask" | "decline"; hall: string }
  | { move: "invite" | "admit" | "refuse" | "expel"; other: string };

export interface HallCalls {
  hall: (request: Nothing) => Belonging;
  halls: (request: { page: string }) => { halls: Door[]; next: string };
  "found-hall": (request: { requestId: string; name: string }) => Nothing;
  "hall-door": (request: { requestId: string; step: Move }) => { admitted: boolean };
}
