// What passes between the page and the game server. No request names its player or the time: the
// server takes the first from the session and the second from its own clock.
import type { AccountCalls } from "./api/accounts.js";
import type { BoardCalls } from "./api/boards.js";
import type { HallCalls } from "./api/hall.js";
import type { LookCalls } from "./api/looks.js";
import type { RingCalls } from "./api/ring.js";
import type { SaveCalls } from "./api/saves.js";
import type { TalkCalls } from "./api/talk.js";
import type { WheelCalls } from "./api/wheel.js";

/** A request or a reply with no fields. */
export type Nothing = Record<string, never>;

/** Each is a POST of JSON to /api/NAME. Files travel as base64, and 64-bit numbers as text. */
export type Calls = AccountCalls &
  SaveCalls &
  BoardCalls &
  HallCalls &
  WheelCalls &
  RingCalls &
  TalkCalls &
  LookCalls;

export type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type ReplyOf<Name extends keyof Calls> = ReturnType<Calls[Name]>;

/** A header on all that the game server sends, so that a proxy's own reply is not taken for one. */
export const REPLY_HEADER = "reprise-reply";

/** A failed call. Its message is fit to show to the player. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}
