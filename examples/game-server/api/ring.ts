import type { Nothing } from "../api.js";

export interface Bout {
  number: string;
  time: number;
  /** Empty for a player who has been deleted. */
  caller: string;
  called: string;
  callerWon: boolean;
  /** The loser's item. */
  item: string;
  /** The player lost, and has yet to pay. */
  uncollected: boolean;
  /** The coins that they paid or came to owe, having parted with the item first. */
  charged: string;
}

export interface Fighter {
  attack: number;
  strength: number;
  defence: number;
  maxHp: number;
  wins: string;
  fought: string;
}

export interface Stake {
  slot: string;
  item: string;
  worth: string;
}

export interface OwnCard {
  fighter: Fighter;
  stakes: Stake[];
  debt: string;
  /** How long until they may call, and be called. */
  callInMs: number;
  calledInMs: number;
  bouts: Bout[];
}

export interface OpponentCard {
  fighter: Fighter;
  /** `obstacle` says why the player cannot fight for it, and is empty if they can. */
  prizes: (Stake & { obstacle: string })[];
}

export interface Opponent {
  name: string;
  level: number;
  restMs: number;
}

export interface RingCalls {
  opponents: (request: { page: string }) => { opponents: Opponent[]; next: string };
  "own-card": (request: Nothing) => OwnCard;
  /** Of someone who is in the ring. */
  card: (request: { name: string }) => OpponentCard;
  "call-out": (request: { requestId: string; opponent: string; prize: string }) => Bout;
  /** One of the player's own. */
  bout: (request: { number: string }) => { replay: string };
}
