// What a sync says of itself, from the library's own messages.
import type * as proto from "./generated/replay.js";
import type { Messages } from "./json.js";
import type { Play } from "./play.js";

const STATES = {
  SYNC_STATE_UNSPECIFIED: "catching-up",
  SYNC_STATE_CATCHING_UP: "catching-up",
  SYNC_STATE_SAVED: "saved",
  SYNC_STATE_SAVING: "saving",
  SYNC_STATE_OFFLINE: "offline",
  SYNC_STATE_STOPPED: "stopped",
} as const;

const STOPS = {
  SYNC_STOP_UNSPECIFIED: "failed",
  SYNC_STOP_SUPERSEDED: "superseded",
  SYNC_STOP_SIGNED_OUT: "signed-out",
  SYNC_STOP_OUTDATED: "outdated",
  SYNC_STOP_FAILED: "failed",
} as const;

/** `saved` means that the register has answered every command. */
export type SyncState = (typeof STATES)[keyof typeof STATES];

export interface SyncStatus {
  state: SyncState;
  /** It takes commands, as it does while offline. */
  playable: boolean;
  /** Commands that the register has not answered. */
  unsent: number;
  /** Those of them that closing the page would lose. */
  unstored: number;
  /** Another tab runs the game. This one shows it, and gives commands through it. */
  mirror: boolean;
}

/** @internal */
export const OPENING: SyncStatus = {
  state: "catching-up",
  playable: false,
  unsent: 0,
  unstored: 0,
  mirror: false,
};

/** A script has a type of its own for these. */
type Landed<M extends Messages> = M extends { ServerCommand: infer Sent } ? Sent : M["Command"];

/** Mail that came to the save, came back to it, or was taken out of it after a restore. */
interface LandedMail<M extends Messages> {
  kind: "mail" | "return" | "take-back";
  body: M extends { Mail: infer Body } ? Body : unknown;
}

const MAIL_KINDS: Partial<Record<proto.NoticeKind, LandedMail<Messages>["kind"]>> = {
  NOTICE_KIND_RETURN: "return",
  NOTICE_KIND_TAKE_BACK: "take-back",
};

export type News<M extends Messages = Messages> =
  /** There is a game to draw, or to draw afresh under a new content pack or new rules. */
  | { kind: "opened"; play: Play<M> }
  /** Any part of `Sync.status` has changed. */
  | { kind: "status"; status: SyncStatus }
  /** Time away was resolved, with a recap for each pack. Earlier rules have only `earlierText`. */
  | { kind: "caught-up"; recaps: unknown[]; text: string; earlierText: string; lostToCapMs: number }
  | { kind: "patched" }
  /** A purchase, a settlement or another server command is now in the game. `events` say what it did. */
  | { kind: "landed"; command: Landed<M>; mail?: undefined; events: M["Event"][] }
  | { kind: "landed"; command?: undefined; mail: LandedMail<M>; events: M["Event"][] }
  /** The server's save differed, and has replaced ours. A desync comes with the recording. */
  | { kind: "corrected"; counter: string; recording?: Uint8Array }
  /** These commands did not reach the save. Each `command` is text to show, and not to parse. */
  | { kind: "handed-back"; refusals: proto.Refusal[] }
  /** `outdated` means that the save needs rules that are not here, and could not be loaded. */
  | { kind: "stopped"; why: (typeof STOPS)[keyof typeof STOPS]; detail: string };

/** @internal */
export function statusOf(report: proto.SyncReport): SyncStatus {
  const { state, playable, unsentCount, unstoredCount } = report;
  return {
    state: STATES[state],
    playable,
    unsent: unsentCount,
    unstored: unstoredCount,
    mirror: false,
  };
}

/** @internal */
export function changeOf<M extends Messages>(before: SyncStatus, status: SyncStatus): News<M>[] {
  return JSON.stringify(status) === JSON.stringify(before) ? [] : [{ kind: "status", status }];
}

/** @internal */
export function stopOf<M extends Messages>({ stop, detail }: proto.SyncReport): News<M> {
  return { kind: "stopped", why: STOPS[stop], detail };
}

/** @internal */
export function newsOf<M extends Messages>(news: proto.News, play: () => Play<M>): News<M> {
  switch (news.kind) {
    case "NEWS_KIND_CAUGHT_UP": {
      const recaps = news.recaps.map((recap) => JSON.parse(recap) as unknown);
      const { text, earlierText } = news;
      return {
        kind: "caught-up",
        recaps,
        text,
        earlierText,
        lostToCapMs: Number(news.lostToCapMs),
      };
    }
    case "NEWS_KIND_PATCHED":
      return { kind: "patched" };
    case "NEWS_KIND_LANDED": {
      const events = news.events.map((event) => JSON.parse(event) as M["Event"]);
      if (!news.mail)
        return { kind: "landed", command: JSON.parse(news.command) as Landed<M>, events };
      const body = JSON.parse(news.mail) as LandedMail<M>["body"];
      return { kind: "landed", mail: { kind: MAIL_KINDS[news.mailKind] ?? "mail", body }, events };
    }
    case "NEWS_KIND_CORRECTED": {
      const bytes = Uint8Array.from(atob(news.recording), (character) => character.charCodeAt(0));
      const recording = bytes.length > 0 ? bytes : undefined;
      return { kind: "corrected", counter: news.counter, recording };
    }
    case "NEWS_KIND_HANDED_BACK":
      return { kind: "handed-back", refusals: news.refusals };
    default:
      return { kind: "opened", play: play() };
  }
}

/** @internal It keeps a queue, so that a listener which sends a command still hears all in order. */
export class Teller<M extends Messages> {
  readonly #untold: News<M>[] = [];

  constructor(private readonly listener: (news: News<M>) => void) {}

  tell(news: News<M>[]): void {
    this.#untold.push(...news);
    for (let next; (next = this.#untold.shift());) this.listener(next);
  }
}
