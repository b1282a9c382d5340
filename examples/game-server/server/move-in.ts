// Moves Anamnesia Idle in: its players to the register, and the rest to this server's database.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import Sqlite from "better-sqlite3";
import { bringAccountFiles } from "./account-files.js";
import { Accounts } from "./accounts.js";
import { databaseFile, markBrought, openDatabase, wasBrought, type Database } from "./database.js";
import { messageOf } from "./files.js";
import { GAME } from "./game.js";
import { OldGame } from "./old-game.js";
import { PROGRAM, registerFile } from "./places.js";

interface Move {
  folder: string;
  dryRun: boolean;
  /** For `reprise register import`. */
  flags: string[];
}

/** Reads a database, and the logs beside it that hold its latest changes. Returns their digest. */
function readParts(file: string, use?: (suffix: string, bytes: Buffer) => void): string {
  const hash = createHash("sha256");
  for (const suffix of ["", "-wal", "-journal"].filter((suffix) => existsSync(file + suffix))) {
    const bytes = readFileSync(file + suffix);
    hash.update(bytes);
    use?.(suffix, bytes);
  }
  return hash.digest("hex");
}

/** SQLite writes beside a database even to read it, and so is given a copy. */
function openCopy(file: string, copy: string): { old: Database; digest: string } {
  try {
    const real = realpathSync(file);
    const digest = readParts(real, (suffix, bytes) => writeFileSync(copy + suffix, bytes));
    if (digest !== readParts(real)) throw new Error("it is being written to; stop the old server");
    const old = new Sqlite(copy);
    const verdict = old.pragma("quick_check(1)", { simple: true }) as string;
    if (verdict !== "ok") throw new Error(`it is damaged: ${verdict}`);
    if (!old.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'users'").get()) {
      throw new Error("it has no users, so it is not a database of Anamnesia Idle");
    }
    return { old, digest };
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

/** Returns what it prints, unless that is shown. */
function runOnRegister(folder: string, words: string[], output: "inherit" | "pipe"): string {
  const store = ["--store", `sqlite:${registerFile(folder)}`];
  const { error, status, stdout } = spawnSync(PROGRAM, [...words, ...store], {
    stdio: ["ignore", output, "inherit"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (error) throw error;
  if (status !== 0) throw new Error(`reprise ${words[0]} failed, so no account was moved in`);
  return stdout;
}

function hallNumbers(folder: string): Map<string, string> {
  const pages = runOnRegister(folder, ["hall", "list", "--json"], "pipe").trim().split("\n");
  const halls = pages.flatMap(
    (page) => (JSON.parse(page) as { halls: { name: string; number: string }[] }).halls,
  );
  return new Map(halls.map(({ name, number }) => [name, number]));
}

function move(file: string, { folder, dryRun, flags }: Move, scratch: string): void {
  const { old, digest } = openCopy(file, join(scratch, "old.sqlite"));
  // A dry run leaves nothing where there was nothing.
  const database = openDatabase(dryRun && !existsSync(databaseFile(folder)) ? scratch : folder);
  try {
    const accounts = new Accounts(database, Date.now);
    bringAccountFiles(accounts, folder, console.error);
    // It stays open while the register imports, so nobody signs up meanwhile, and nothing is kept
    // unless the register takes its part. If this is killed after that, both can be run again.
    database.exec("BEGIN IMMEDIATE");
    if (wasBrought(database, digest)) return console.log(`${file} has been moved in already.`);
    if (database.prepare("SELECT 1 FROM accounts").get()) {
      throw new Error(`${folder} has accounts already; give --data a new folder`);
    }
    const game = new OldGame(old, accounts, Date.now());
    game.bringPeople();

    runOnRegister(folder, ["register", "import", GAME, resolve(file), ...flags], "inherit");
    const numbers = dryRun ? undefined : hallNumbers(folder);
    game.bringHallLooks((name) => (numbers ? numbers.get(name) : name));

    markBrought(database, digest);
    database.exec(dryRun ? "ROLLBACK" : "COMMIT");
    console.log(["", ...game.notes()].join("\n"));
    console.log(`The game server ${dryRun ? "would take" : "took"} ${game.summary()}.`);
  } finally {
    database.close();
    old.close();
  }
}

export function moveIn(file: string, options: Move): void {
  const scratch = mkdtempSync(join(tmpdir(), "move-in-"));
  try {
    move(file, options, scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
