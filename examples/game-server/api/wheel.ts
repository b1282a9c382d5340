import type { Nothing } from "../api.js";

export interface Pocket {
  number: number;
  label: string;
  colour: string;
}

export interface Spot {
  spot: string;
  /** The numbers of those that win. */
  pockets: number[];
  /** What one chip then brings back, itself included. */
  returns: number;
}

export interface Layout {
  /** Clockwise. */
  pockets: Pocket[];
  spots: Spot[];
  betLimit: number;
}

export interface Bet {
  spot: string;
  chips: number;
}

/** Its times are by the service's clock. */
export interface Table {
  now: number;
  round: string;
  opens: number;
  closes: number;
  ends: number;
  /** Null while bets are taken. */
  pocket: number | null;
  /** Of the rounds before, newest first. */
  last: number[];
  /** Everyone's, added up. */
  bets: Bet[];
  seats: { player: string; bets: Bet[] }[];
  chips: number;
  ownBets: Bet[];
  /** Of the last round that the player bet on. */
  outcome: { pocket: number; staked: number; returned: number } | null;
}

export interface WheelCalls {
  layout: (request: Nothing) => Layout;
  table: (request: Nothing) => Table;
  bet: (request: { requestId: string; round: string } & Bet) => Nothing;
  "cash-out": (request: { requestId: string }) => { coins: string };
}
