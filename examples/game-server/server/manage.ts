// What the game's owner does from the command line.
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { bringAccountFiles } from "./account-files.js";
import { Accounts } from "./accounts.js";
import { openDatabase } from "./database.js";
import { messageOf } from "./files.js";
import { moveIn } from "./move-in.js";
import { dataFolder, registerFile } from "./places.js";

const USAGE = `usage: manage.sh reset-password NAME [--data FOLDER]
       manage.sh import OLD.sqlite [--data FOLDER] [--content FOLDER] [--dry-run] [--force]`;

/** Twice from a terminal, unseen. Otherwise it is the first line of standard input. */
async function readPassword(): Promise<string> {
  const terminal = process.stdin.isTTY === true;
  const reader = createInterface({ input: process.stdin, terminal, historySize: 0 });
  const lines: AsyncIterator<string, undefined> = reader[Symbol.asyncIterator]();
  const ask = async (prompt: string) => {
    if (terminal) process.stderr.write(prompt);
    const { value } = await lines.next();
    if (terminal) process.stderr.write("\n");
    if (value === undefined) throw new Error("no password was given");
    return value;
  };
  try {
    const password = await ask("New password: ");
    if (terminal && password !== (await ask("Again: "))) throw new Error("the passwords differ");
    return password;
  } finally {
    reader.close();
  }
}

async function resetPassword(name: string, folder: string): Promise<void> {
  if (!existsSync(registerFile(folder))) throw new Error(`${folder} holds no game; see --data`);
  const database = openDatabase(folder);
  try {
    const accounts = new Accounts(database, Date.now);
    bringAccountFiles(accounts, folder, console.error);
    const account = accounts.find(name);
    if (!account) throw new Error(`no account in ${folder} is called ${JSON.stringify(name)}`);
    await accounts.resetPassword(account, await readPassword());
    console.log(
      `${JSON.stringify(account.name)} has a new password, and is signed out everywhere.`,
    );
  } finally {
    database.close();
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      data: { type: "string" },
      content: { type: "string" },
      "dry-run": { type: "boolean" },
      force: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  const { data, help, ...forRegister } = values;
  const flags = Object.entries(forRegister).map(([flag, value]) =>
    value === true ? `--${flag}` : `--${flag}=${value}`,
  );
  const [command, subject, ...extra] = positionals;
  if (help) return console.log(USAGE);
  if (subject !== undefined && extra.length === 0) {
    const folder = dataFolder(data);
    const dryRun = values["dry-run"] ?? false;
    if (command === "import") return moveIn(subject, { folder, dryRun, flags });
    if (command === "reset-password" && flags.length === 0) return resetPassword(subject, folder);
  }
  throw new Error(`it takes a command and one argument\n${USAGE}`);
}

main().catch((error: unknown) => {
  console.error(`manage.sh: ${messageOf(error)}`);
  process.exitCode = 1;
});
