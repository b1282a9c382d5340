// The messages of docs/workers.md.
import type { Address, Listening, Problem } from "../types.js";

export const PROTOCOL = 1;
export const LAST_TICK = 0x100_0000_0000;

export type Want = "cap" | "finished" | "scores" | "picture";

export type Score = [
  name: string,
  value: string,
  ranking?: { period?: string; lowestFirst?: boolean; attempt?: string; total?: boolean },
];
export type Heard = [tick: number, event: string];
export type Chance = [tick: number, kind: string, ways: number, of: number, lucky: boolean];

export type Notice = "join" | "leave" | "close" | "mail" | "assuredMail" | "return" | "takeBack";

export interface Told {
  tick: number;
  event: string;
  only?: number;
  allBut?: number;
}

export type Posted = Address & { body: string };

export interface Order {
  tick?: number;
  command?: string;
  server?: boolean;
  seat?: number;
  notice?: Notice;
  body?: string;
  fromGame?: string;
  fromRoom?: string;
}

export interface Request {
  call: string;
  pack?: number;
  files?: Record<string, string>;
  tick?: number;
  want?: Want[];
  seed?: string;
  setup?: string;
  until?: number;
  commands?: Order[];
  plain?: boolean;
  listen?: Listening;
  chances?: boolean;
  command?: string;
  move?: string;
  held?: string;
  pressed?: string;
  fromVersion?: number;
  file?: string;
  question?: string;
  request?: string;
  saves?: { tick?: number; state: string }[];
  before?: { tick?: number; state: string };
  events?: Heard[];
  key?: string;
  seat?: number;
  seats?: number[];
  view?: string;
}

export interface Reply {
  /** It follows the header, on a line of its own. */
  state?: string;
  needsFiles?: true;
  refused?: string;
  failed?: string;
  problems?: Problem[];
  cap?: number;
  finished?: boolean;
  scores?: Score[];
  picture?: string;
  applied?: number;
  events?: Heard[];
  chances?: Chance[];
  rewritten?: [index: number, command: string][];
  refusal?: string;
  threw?: boolean;
  told?: Told[];
  posted?: Posted[];
  [other: string]: unknown;
}

export function split<Header>(message: string): [header: Header, state: string] {
  const end = message.indexOf("\n");
  if (end < 0) return [JSON.parse(message) as Header, ""];
  return [JSON.parse(message.slice(0, end)) as Header, message.slice(end + 1)];
}

export function join(header: object, state?: string): string {
  let line = JSON.stringify(header);
  // A text that was cut short may end in half a character, which is not UTF-8.
  if (line.includes("\\ud")) {
    line = JSON.stringify(header, (_, value: unknown) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value,
    );
  }
  return state === undefined ? line : `${line}\n${state}`;
}
