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
import { basename, join } from "node:path";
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
  content: string | undefined;
  dryRun: boolean;
  force: boolean;
}

/**
 * SQLite writes beside a database even to read it, so a copy is read, with the latest changes that
 * its log holds. Returns a digest of the original.
 */
function copyDatabase(file: string, copy: string): string {
  const digestParts = (use?: (suffix: string, bytes: Buffer) => void) => {
    const hash = createHash("sha256");
    for (const suffix of ["", "-wal", "-journal"].filter((suffix) => existsSync(file + suffix))) {
      const bytes = readFileSync(file + suffix);
      hash.update(bytes);
      use?.(suffix, bytes);
    }
    return hash.digest("hex");
  };
  const digest = digestParts((suffix, bytes) => writeFileSync(copy + suffix, bytes));
  if (digest !== digestParts()) throw new Error("it is being written to; stop the old server");
  return digest;
}

function openCopy(file: string, copy: string): { old: Database; digest: string } {
  try {
    const digest = copyDatabase(realpathSync(file), copy);
    const old = new Sqlite(copy);
    old.pragma("journal_mode = DELETE");
    const verdict = old.pragma("quick_check(1)", { simple: true }) as string;
    if (verdict !== "ok") throw new Error(`it is damaged: ${verdict}`);
    return { old, digest };
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

/** Returns what it prints, unless that is shown. */
function runReprise(words: string[], output: "inherit" | "pipe"): string {
  const { error, status, stdout } = spawnSync(PROGRAM, words, {
    stdio: ["ignore", output, "inherit"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (error) throw error;
  if (status !== 0) throw new Error(`reprise ${words[0]} failed, so no account was moved in`);
  return stdout;
}

function hallNumbers(store: string[]): Map<string, string> {
  const { halls } = JSON.parse(runReprise(["hall", "list", "--json", ...store], "pipe")) as {
    halls: { name: string; number: string }[];
  };
  return new Map(halls.map(({ name, number }) => [name, number]));
}

function move(file: string, { folder, content, dryRun, force }: Move, scratch: string): void {
  // A dry run leaves nothing where there was nothing.
  const home = (fileIn: (folder: string) => string) =>
    dryRun && !existsSync(fileIn(folder)) ? scratch : folder;
  const copy = join(mkdtempSync(join(scratch, "copy-")), basename(file));
  const { old, digest } = openCopy(file, copy);
  const database = openDatabase(home(databaseFile));
  try {
    const accounts = new Accounts(database, Date.now);
    bringAccountFiles(accounts, folder, console.error);
    // It stays open while the register imports, so nobody signs up meanwhile, and nothing is kept
    // unless the register takes its part too.
    database.exec("BEGIN IMMEDIATE");
    if (wasBrought(database, digest)) return console.log(`${file} has been moved in already.`);
    if (database.prepare("SELECT 1 FROM accounts").get()) {
      throw new Error(`${folder} has accounts already; move in to a new folder, with --data`);
    }
    const game = new OldGame(old, accounts, Date.now);
    game.bringPeople();

    const store = ["--store", `sqlite:${registerFile(home(registerFile))}`];
    const flags = [...(content ? ["--content", content] : []), ...(dryRun ? ["--dry-run"] : [])];
    if (force) flags.push("--force");
    runReprise(["register", "import", GAME, copy, ...store, ...flags], "inherit");
    const numbers = dryRun ? undefined : hallNumbers(store);
    game.bringHallLooks((name) => (numbers ? numbers.get(name) : name));

    markBrought(database, digest);
    database.exec(dryRun ? "ROLLBACK" : "COMMIT");
    for (const note of game.notes()) console.log(note);
    console.log(`${dryRun ? "A dry run. It would move in" : "Moved in"} ${game.summary()}.`);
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
