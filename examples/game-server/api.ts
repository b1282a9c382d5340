// What passes between the page and the game server. No request names its player or the time: the
// server takes the first from the session and the second from its own clock. Saves, logs and recaps
// are the game's own JSON, which the server relays unread.

export interface Credentials {
  name: string;
  password: string;
}

/** The true save. `counter` is an int64, and so a string. */
export interface Head {
  save: string;
  counter: string;
  contentHash: string;
}

export interface Write {
  /** The same on every retry, so that the call takes effect once. */
  requestId: string;
  /** New for each page that is opened. */
  device: string;
}

export interface CatchUpRequest extends Write {
  /** The page woke by itself, and must not take the game from a device that is in use. */
  onlyIfWriter: boolean;
}

export interface CommitRequest extends Write {
  counter: string;
  log: string;
  claim: string;
}

export interface SaveReply {
  head: Head;
  /** The purchases and settlements that landed in `head`. */
  serverCommands: string[];
  /** Time away that was past the hero's cap. */
  lostMs: number;
  /** The server's clock, in milliseconds since 1970. */
  now: number;
}

export interface CatchUpReply extends SaveReply {
  /** The time away, one for each content pack that it passed under. */
  recaps: string[];
  superseded: boolean;
}

export interface CommitReply extends SaveReply {
  outcome: "accepted" | "mismatch" | "illegal" | "ahead" | "stale" | "superseded" | "outdated";
  /** The place in the log of the command that was illegal. */
  illegalIndex?: number;
  /** The server has kept its side of a rejected stretch, and would like the page's. */
  wantsRecording: boolean;
}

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

type Nothing = Record<string, never>;

/** Each is a POST of JSON to /api/NAME. Files travel as base64. */
export interface Calls {
  "sign-up": (request: Credentials) => { name: string };
  "sign-in": (request: Credentials) => { name: string };
  "sign-out": (request: Nothing) => Nothing;
  me: (request: Nothing) => { name: string | null };
  "catch-up": (request: CatchUpRequest) => CatchUpReply;
  commit: (request: CommitRequest) => CommitReply;
  content: (request: { hash: string }) => { files: { name: string; data: string }[] };
  recording: (request: { counter: string; replay: string }) => Nothing;
  opponents: (request: Nothing) => { opponents: Opponent[] };
  card: (request: { name: string }) => Card;
  "call-out": (request: { requestId: string; opponent: string; prize: string }) => Bout;
  bout: (request: { number: string }) => { replay: string };
}

export type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type ReplyOf<Name extends keyof Calls> = ReturnType<Calls[Name]>;

/** A failed call. Its message is fit to show to the player. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}
