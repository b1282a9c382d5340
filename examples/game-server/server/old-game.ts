// Reads the accounts, talk and looks in Anamnesia Idle's database, and notes all that it cannot keep.
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ROOMS } from "../api/talk.js";
import { readLook } from "../look.js";
import type { Account, Accounts } from "./accounts.js";
import type { Database } from "./database.js";
import { keepLook } from "./looks.js";
import type { Hash } from "./passwords.js";
import { KEPT_MS, tidy, WordStore, type Talk } from "./words.js";

const id = z.int();
const look = z.unknown().optional();
const User = z.object({ id, name: z.string().min(1), password: z.unknown(), look });
const Hall = z.object({ name: z.string(), look });
const Message = z.object({
  id,
  from_id: id,
  to_id: id.nullable(),
  room: z.string().nullable(),
  body: z.string(),
  created_at: z.int(),
});
const Read = z.object({ user_id: id, talk: z.string(), last_id: id });
const Block = z.object({ user_id: id, blocked_id: id });

const TABLES = ["users", "sessions", "messages", "chat_reads", "blocks", "halls"] as const;
type Table = (typeof TABLES)[number];
const MOST_CELL_BYTES = 64 * 1024;

/** Its own is 2^14. A greater one than these would let a sign-in take all the memory. */
const COSTS = Array.from({ length: 16 }, (_, i) => 4 << i);

/** It is `scrypt$N$SALT$KEY`, with a key of 64 bytes. */
function readPassword(stored: unknown): Hash | null {
  const [, n, salt, key] = /^scrypt\$(\d+)\$([\w+/=]+)\$([\w+/]{86}==)$/.exec(String(stored)) ?? [];
  if (!salt || !key || !COSTS.includes(Number(n))) return null;
  return { cost: Number(n), lanes: 1, normalized: false, salt, key };
}

const quoted = (name: string) => `"${tidy(name)}"`;

export class OldGame {
  private readonly people = new Map<number, Account>();
  private readonly store: WordStore;
  private readonly kept = { accounts: 0, words: 0, "read marks": 0, "turnings away": 0, looks: 0 };
  /** With how often each applies. */
  private readonly noted = new Map<string, number>();

  constructor(
    private readonly old: Database,
    private readonly accounts: Accounts,
    private readonly now: number,
  ) {
    this.store = new WordStore(accounts.database, () => now);
    for (const table of TABLES) this.checkSizes(table);
  }

  bringPeople(): void {
    this.bringAccounts();
    this.bringWords();
    this.bringReads();
    this.bringTurnings();
  }

  bringHallLooks(numberOf: (name: string) => string | undefined): void {
    for (const { name, look } of this.rows("halls", Hall)) {
      this.bringLook("hall", numberOf(name), look, `the hall ${quoted(name)}`);
    }
  }

  notes(): string[] {
    return [...this.noted].map(([note, times]) => (times > 1 ? `${note} (${times} times)` : note));
  }

  summary(): string {
    const counts = Object.entries(this.kept).map(([what, count]) => `${what} (${count})`);
    return counts.join(", ");
  }

  private bringAccounts(): void {
    for (const { id, name, password, look } of this.rows("users", User)) {
      const [twin] = this.accounts.alike(name);
      if (twin?.name === name) throw new Error(`two users are called ${quoted(name)}`);
      if (twin) {
        const both = `${quoted(twin.name)} and ${quoted(name)}`;
        this.note(`Kept both ${both}, which here would be one name: each must keep to its spacing`);
      }
      const hash = readPassword(password);
      if (!hash)
        this.note(`Dropped the unreadable password of ${quoted(name)}: use reset-password`);
      const account: Account = { id: randomUUID(), name, origin: "moving-in" };
      this.accounts.add(account, hash);
      this.people.set(id, account);
      this.kept.accounts++;
      this.bringLook("name", name, look, quoted(name));
    }
    // Their cookies have another name, and perhaps another host.
    const sessions = [...this.rows("sessions", z.unknown())].length;
    if (sessions > 0) this.note(`Dropped all sessions (${sessions}), so everyone signs in again`);
  }

  private bringWords(): void {
    for (const row of this.rows("messages", Message)) {
      const speaker = this.people.get(row.from_id);
      const talk = this.talkOf(row.to_id === null ? `room:${row.room}` : `user:${row.to_id}`);
      const text = tidy(row.body);
      if (!speaker || !talk || talk === speaker) {
        this.note("Dropped a word whose speaker, listener or room is unknown");
      } else if (row.to_id === null && row.created_at <= this.now - KEPT_MS) {
        this.note("Dropped a room's word that is over a month old");
      } else if (!text) {
        this.note("Dropped a word that shows nothing");
      } else {
        if (text !== row.body) this.note("Dropped line breaks or control characters from a word");
        this.store.add({ id: row.id, speaker: speaker.id, talk, text, time: row.created_at });
        this.kept.words++;
      }
    }
  }

  private bringReads(): void {
    for (const row of this.rows("chat_reads", Read)) {
      const [reader, talk] = [this.people.get(row.user_id), this.talkOf(row.talk)];
      if (reader && talk) {
        this.store.markRead(reader.id, talk, row.last_id);
        this.kept["read marks"]++;
      } else this.note("Dropped a read mark whose reader or talk is unknown");
    }
  }

  private bringTurnings(): void {
    for (const row of this.rows("blocks", Block)) {
      const [one, other] = [this.people.get(row.user_id), this.people.get(row.blocked_id)];
      if (one && other && one !== other) {
        this.store.turnAway(one.id, other.id, Infinity);
        this.kept["turnings away"]++;
      } else this.note("Dropped a turning away whose names are unknown");
    }
  }

  private bringLook(kind: string, key: string | undefined, stored: unknown, whose: string): void {
    if (stored === null || stored === undefined) return;
    const look = readLook(stored);
    if (!look) return this.note(`Dropped the look of ${whose}, which is blank or damaged`);
    if (key === undefined) return this.note(`Dropped the look of ${whose}, which did not arrive`);
    if (!isDeepStrictEqual(look, JSON.parse(stored as string))) {
      this.note(`Dropped unknown keys from the look of ${whose}`);
    }
    keepLook(this.accounts.database, kind === "hall" ? { hall: key } : { player: key }, look);
    this.kept.looks++;
  }

  /** Of `room:NAME` or `user:ID`. */
  private talkOf(key: string): Talk | undefined {
    const room = ROOMS.find((room) => key === `room:${room}`);
    return room ?? this.people.get(Number(/^user:(\d+)$/.exec(key)?.[1]));
  }

  /** An older database lacks some tables, and they have none. */
  private columns(table: Table): string[] {
    return (this.old.pragma(`table_xinfo(${table})`) as { name: string }[]).map(({ name }) => name);
  }

  /** Unlike `length`, `octet_length` measures a text without reading it. */
  private checkSizes(table: Table): void {
    for (const column of this.columns(table)) {
      const size = `octet_length("${column.replaceAll('"', '""')}")`;
      const row = this.old
        .prepare<[], number>(`SELECT rowid FROM ${table} WHERE ${size} > ${MOST_CELL_BYTES}`)
        .pluck()
        .get();
      if (row === undefined) continue;
      throw new Error(
        `row ${row} of ${table} has over ${MOST_CELL_BYTES} bytes in ${quoted(column)}`,
      );
    }
  }

  private *rows<Row>(table: Table, schema: z.ZodType<Row>): Generator<Row> {
    if (this.columns(table).length === 0) return;
    const select = this.old.prepare<[], { row: number }>(
      `SELECT rowid AS row, * FROM ${table} ORDER BY 1`,
    );
    for (const row of select.iterate()) {
      const { data, error } = schema.safeParse(row);
      if (error)
        this.note(
          `Dropped row ${row.row} of ${table}, whose ${error.issues[0]?.path.join()} is damaged`,
        );
      else yield data;
    }
  }

  private note(note: string): void {
    this.noted.set(note, (this.noted.get(note) ?? 0) + 1);
  }
}
