// What passes between the page and the game server. No request names its player or the time: the
// server takes the first from the session and the second from its own clock.

export interface Credentials {
  name: string;
  password: string;
}

/** A call of the register that the page's sync makes. Both ways it is protobuf, in base64. */
type Relayed = (request: { request: string }) => { reply: string };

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
  CatchUp: Relayed;
  CommitSave: Relayed;
  GetContent: Relayed;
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
