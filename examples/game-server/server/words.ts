// What has been said, how far each name has read, and who has turned away from whom.
import { ApiError } from "../api.js";
import { MOST_CHARACTERS, MOST_UNREAD, ROOMS } from "../api/talk.js";
import type { Hearing, Room, Word } from "../api/talk.js";
import type { Account } from "./accounts.js";
import type { Database } from "./database.js";

/** In a room. Words between two names are kept for good. */
export const KEPT_MS = 30 * 24 * 3_600_000;
const MOST_IN_A_MINUTE = 20;
const MOST_TURNINGS = 1000;
const MOST_NAMES = 100;
const PAGE = 50;

/** A room, or the other of two names. */
export type Talk = Room | Pick<Account, "id" | "name">;

interface NewWord {
  /** Left out, the next. */
  id?: number;
  /** An account's id. */
  speaker: string;
  talk: Talk;
  text: string;
  time: number;
  request?: string;
}

const isRoom = (talk: Talk) => typeof talk === "string";
const keyOf = (talk: Talk) => (isRoom(talk) ? talk : talk.id);

const HEARD = "speaker NOT IN (SELECT away_from FROM turnings WHERE account = @me)";

/** The condition on `words` for what @me is shown of @talk. */
const shownIn = (talk: Talk) =>
  isRoom(talk)
    ? `room = @talk AND ${HEARD}`
    : "(speaker = @me AND listener = @talk OR speaker = @talk AND listener = @me)";

/** One line, with nothing in it that reorders the text or drives a terminal. Empty if none shows. */
export function tidy(text: string): string {
  const line = text.replace(/[\p{Bidi_Control}\p{Cs}]/gu, "").replace(/[\s\p{Cc}]+/gu, " ");
  return /[^\s\p{DI}]/u.test(line) ? line.trim().normalize() : "";
}

export class WordStore {
  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  /** A request that has been taken already does nothing. */
  say(me: Account, talk: Talk, raw: string, request: string): void {
    if (this.figure("1 FROM words WHERE speaker = ? AND request = ?", me.id, request)) return;
    const text = tidy(raw);
    if (!text || [...text].length > MOST_CHARACTERS) {
      throw new ApiError(400, `A word is 1 to ${MOST_CHARACTERS} characters.`);
    }
    if (!isRoom(talk)) {
      if (this.hasTurned(me.id, talk.id)) throw new ApiError(403, "Turn back to them first.");
      if (this.hasTurned(talk.id, me.id)) throw new ApiError(403, "They have turned away.");
    }
    const recent = "count(*) FROM words WHERE speaker = ? AND time > ? AND time <= ?";
    if (this.figure(recent, me.id, this.now() - 60_000, this.now()) >= MOST_IN_A_MINUTE) {
      throw new ApiError(429, `That is ${MOST_IN_A_MINUTE} in a minute. Let someone else speak.`);
    }
    this.add({ speaker: me.id, talk, text, time: this.now(), request });
  }

  add({ id, speaker, talk, text, time, request }: NewWord): void {
    const [room, listener] = isRoom(talk) ? [talk, null] : [null, talk.id];
    this.database
      .prepare("INSERT INTO words VALUES (?, ?, ?, ?, ?, ?, ?)")
      .run(id ?? null, speaker, room, listener, text, time, request ?? null);
  }

  page(me: Account, talk: Talk, after = 0, before = Infinity): { words: Word[]; more: boolean } {
    const words = this.database
      .prepare<object, Word>(
        `SELECT words.id, name AS speaker, text, time FROM words JOIN accounts ON accounts.id = speaker
         WHERE ${shownIn(talk)} AND words.id > @after AND words.id < @before
         ORDER BY words.id DESC LIMIT ${PAGE + 1}`,
      )
      .all({ me: me.id, talk: keyOf(talk), after, before });
    return { words: words.slice(0, PAGE).reverse(), more: words.length > PAGE };
  }

  hearing(me: Account): Omit<Hearing, "stamp"> {
    const names = this.database
      .prepare<object, Account>(
        `SELECT accounts.id, name FROM (
           SELECT id AS word, speaker AS other FROM words WHERE listener = @me UNION ALL
           SELECT id, listener FROM words WHERE speaker = @me AND listener IS NOT NULL
         ) JOIN accounts ON accounts.id = other
         GROUP BY other ORDER BY max(word) DESC LIMIT ${MOST_NAMES}`,
      )
      .all({ me: me.id });
    const talks = [...ROOMS, ...names].map((talk) => {
      const ids = { me: me.id, talk: keyOf(talk) };
      const read = "SELECT max(word) FROM reads WHERE account = @me AND talk = @talk";
      const unread = `SELECT 1 FROM words WHERE ${shownIn(talk)} AND ${HEARD} AND speaker != @me
                      AND id > coalesce((${read}), 0) LIMIT ${MOST_UNREAD}`;
      return {
        place: isRoom(talk) ? { room: talk } : { name: talk.name },
        last: this.last(me.id, talk),
        unread: this.figure(`count(*) FROM (${unread})`, ids),
      };
    });
    const turnedFrom = this.database.prepare<[string], string>(
      "SELECT name FROM turnings JOIN accounts ON id = away_from WHERE account = ? ORDER BY folded",
    );
    return { talks, turnedFrom: turnedFrom.pluck().all(me.id) };
  }

  /** The mark never goes back, nor past what has been said. */
  markRead(me: string, talk: Talk, upTo: number): void {
    this.database
      .prepare(
        "INSERT INTO reads VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET word = max(word, excluded.word)",
      )
      .run(me, keyOf(talk), Math.min(upTo, this.last(me, talk)));
  }

  turnAway(me: string, other: string, most = MOST_TURNINGS): void {
    if (this.hasTurned(me, other)) return;
    if (this.figure("count(*) FROM turnings WHERE account = ?", me) >= most) {
      throw new ApiError(409, `You cannot turn away from more than ${most} names.`);
    }
    this.database.prepare("INSERT INTO turnings VALUES (?, ?)").run(me, other);
  }

  turnBack(me: string, other: string): void {
    this.database
      .prepare("DELETE FROM turnings WHERE account = ? AND away_from = ?")
      .run(me, other);
  }

  dropOld(): void {
    this.database
      .prepare("DELETE FROM words WHERE room IS NOT NULL AND time <= ?")
      .run(this.now() - KEPT_MS);
  }

  private last(me: string, talk: Talk): number {
    const newest = `id FROM words WHERE ${shownIn(talk)} ORDER BY id DESC LIMIT 1`;
    return this.figure(newest, { me, talk: keyOf(talk) });
  }

  private hasTurned(me: string, other: string): boolean {
    return this.figure("1 FROM turnings WHERE account = ? AND away_from = ?", me, other) > 0;
  }

  /** Selects one number, which is 0 if there is no row. */
  private figure(selection: string, ...values: unknown[]): number {
    const select = this.database.prepare<unknown[], number>(`SELECT ${selection}`);
    return select.pluck().get(...values) ?? 0;
  }
}
