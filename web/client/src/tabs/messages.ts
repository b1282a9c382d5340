// What tabs say to each other. The leader runs the game, and the mirrors show it.
import type { Given, Messages } from "../json.js";
import type { Kept } from "../storage.js";
import type { News, SyncStatus } from "../sync-report.js";
import type { Receipts } from "./receipts.js";

export type Command = Given<Messages, "Command">;
export type Stop = Extract<News, { kind: "stopped" }>;

/** A command of one tab's. */
export interface Order {
  /** From 1, within its tab. */
  number: number;
  /** On the wall clock. */
  givenAt: number;
  command: Command;
}

/** A call of a tab's sync that only the leader can answer. */
export interface Request {
  id: string;
  call: "save" | "settled" | "close";
}

/** All that a tab is waiting for, so it is safe to say twice. The leader always answers. */
export interface Plea {
  kind: "plea";
  tab: string;
  /** The only lead that may act on it. */
  lead?: string;
  orders: Order[];
  requests: Request[];
  /** The leader's save, or with it what is kept, which names the save's rules and holds its pack. */
  wants?: "save" | "kept";
}

/** One tab's time as the leader. */
export interface Lead {
  id: string;
  /** A later lead has a greater one. */
  term: number;
}

/** The leader is there, and is still reading the storage. */
export interface Opening {
  kind: "opening";
  lead: Lead;
}

/** How the game has moved since the last frame. */
export interface Moves {
  commands: { tick: number; command: Command }[];
  tick: number;
  /** If it was wanted, or if the commands and the tick may not lead to it. */
  save?: Uint8Array;
  kept?: Kept;
}

/** How things stand with the leader. */
export interface Frame {
  kind: "frame";
  lead: Lead;
  isHidden: boolean;
  /** Its latest write. Once that is done, another tab could go on from the storage. */
  storing: "done" | "under-way" | "failed";
  status: SyncStatus;
  /** Each tab makes its own news of an opening, a status and a stop. */
  news: News[];
  /** Left out until there is a game. */
  moves?: Moves;
  /** Of the orders that it has taken, and of those that would outlive it. */
  taken: Receipts;
  secured: Receipts;
  /** By the request's id. */
  answers: Record<string, boolean>;
  stop?: Stop;
  isClosed: boolean;
}

export type Message = Plea | Opening | Frame;
