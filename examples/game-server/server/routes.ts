// What each subject's calls are given, and how it lists them.
import type { Account, Accounts } from "./accounts.js";
import type { Database } from "./database.js";
import type { Body } from "./http.js";
import { toTimestamp, type Reprise } from "./reprise.js";

export interface Context {
  reprise: Reprise;
  /** For all that the game server keeps. */
  folder: string;
  database: Database;
  accounts: Accounts;
  now: () => number;
  log: (line: string) => void;
}

/** For a call that waits, and so may outlast its connection or its session. */
export interface Line {
  closed: AbortSignal;
  isSignedIn: () => boolean;
}

/** One for each of a subject's calls. It runs only for a player who is signed in. */
export type Routes<Subject> = {
  [Name in keyof Subject]: Subject[Name] extends (request: never) => infer Reply
    ? (account: Account, body: Body, line: Line) => Reply | Promise<Reply>
    : never;
};

/** Who is asking, and when. Neither ever comes from the page. */
export function asker({ now }: Context, account: Account): { player: string; now: object } {
  return { player: account.name, now: toTimestamp(now()) };
}

/** Request ids are global, so without the prefix one player could use up another's. */
export function writer(
  context: Context,
  account: Account,
  requestId: string,
): { requestId: string; player: string; now: object } {
  return { ...asker(context, account), requestId: `${account.id}:${requestId}` };
}

/** The page of a list that a request asks for: the first, or the `next` of the page before. */
export function pageIn(body: Body): { pageToken: string; pageSize: number } {
  return { pageToken: body.text("page", /^.{0,512}$/s), pageSize: 10 };
}
