// The game server's own database: all that is kept outside the register.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { messageOf } from "./files.js";

export type { Database };

/** `user_version` counts those that have run. Once one is released, add another and never edit it. */
const MIGRATIONS = [
  `CREATE TABLE accounts (
     id TEXT PRIMARY KEY,
     name TEXT NOT NULL UNIQUE,
     -- Not unique, since a game that moves in may have told apart names that this one would not.
     folded TEXT NOT NULL,
     password TEXT NOT NULL,
     origin TEXT NOT NULL CHECK (origin IN ('here', 'moving-in', 'moved-in'))
   ) STRICT;
   CREATE INDEX accounts_by_folded ON accounts (folded);

   CREATE TABLE sessions (
     digest TEXT PRIMARY KEY,
     account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
     expires INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX sessions_by_account ON sessions (account);

   -- The key is a player's name in the register, or a hall's number.
   CREATE TABLE looks (
     kind TEXT NOT NULL CHECK (kind IN ('name', 'hall')),
     key TEXT NOT NULL,
     look TEXT NOT NULL,
     PRIMARY KEY (kind, key)
   ) STRICT;

   -- What has been brought over from elsewhere, so that nothing comes twice.
   CREATE TABLE brought (source TEXT PRIMARY KEY) STRICT;`,

  `CREATE TABLE words (
     -- No id is used twice, or a new word could pass for one that has been read.
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     speaker TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
     room TEXT,
     listener TEXT REFERENCES accounts ON DELETE CASCADE,
     text TEXT NOT NULL,
     time INTEGER NOT NULL,
     request TEXT,
     UNIQUE (speaker, request),
     CHECK ((room IS NULL) != (listener IS NULL))
   ) STRICT;
   CREATE INDEX words_by_room ON words (room);
   CREATE INDEX words_by_speaker ON words (speaker, listener);
   CREATE INDEX words_by_listener ON words (listener, speaker);
   CREATE INDEX words_by_time ON words (time);

   -- The last word read in a talk, which is a room's name or the other account's id.
   CREATE TABLE reads (
     account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
     talk TEXT NOT NULL,
     word INTEGER NOT NULL,
     PRIMARY KEY (account, talk)
   ) STRICT;

   CREATE TABLE turnings (
     account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
     away_from TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
     PRIMARY KEY (account, away_from)
   ) STRICT;`,
];

export const databaseFile = (folder: string): string => join(folder, "game.db");

function migrate(database: Database): void {
  const version = database.pragma("user_version", { simple: true }) as number;
  if (version > MIGRATIONS.length) {
    throw new Error(
      `a newer game server wrote it: its tables are version ${version}, and this one knows up to ${MIGRATIONS.length}`,
    );
  }
  for (const migration of MIGRATIONS.slice(version)) database.exec(migration);
  database.pragma(`user_version = ${MIGRATIONS.length}`);
}

/** Creates it if need be, and brings its tables up to date. */
export function openDatabase(folder: string): Database {
  const file = databaseFile(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // SQLite would let anyone read it. The files that it keeps beside it take this mode too.
  if (!existsSync(file)) writeFileSync(file, "", { flag: "a", mode: 0o600 });
  const database = new Sqlite(file);
  try {
    database.pragma("journal_mode = WAL");
    // Or a power cut could take back a sign-up, and leave its player in the register.
    database.pragma("synchronous = FULL");
    database.pragma("foreign_keys = ON");
    database.pragma("secure_delete = ON");
    database.transaction(migrate).immediate(database);
    return database;
  } catch (error) {
    database.close();
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

export function wasBrought(database: Database, source: string): boolean {
  return database.prepare("SELECT 1 FROM brought WHERE source = ?").get(source) !== undefined;
}

export function markBrought(database: Database, source: string): void {
  database.prepare("INSERT INTO brought VALUES (?)").run(source);
}
