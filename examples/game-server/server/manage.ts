// What the game's owner does from the command line.
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { bringAccountFiles } from "./account-files.js";
import { Accounts } from "./accounts.js";
import { openDatabase } from "./database.js";
import { deleteAccount, eraseDeleted } from "./deletion.js";
import { messageOf } from "./files.js";
import { moveIn } from "./move-in.js";
import { dataFolder, registerFile } from "./places.js";

const USAGE = `usage: manage.sh reset-password NAME [--data FOLDER]
       manage.sh delete NAME [--data FOLDER]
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

type Task = (accounts: Accounts, name: string, folder: string) => Promise<void>;

const noAccount = (name: string, folder: string) =>
  new Error(`no account in ${folder} is called ${JSON.stringify(name)}`);

const resetPassword: Task = async (accounts, name, folder) => {
  const account = accounts.find(name);
  if (!account) throw noAccount(name, folder);
  await accounts.resetPassword(account, await readPassword());
  console.log(`${JSON.stringify(account.name)} has a new password, and is signed out everywhere.`);
};

const remove: Task = async (accounts, name, folder) => {
  // Only as it is spelt, or a second run could take another whose name is like it.
  const account = accounts.alike(name).find((account) => account.name === name);
  if (account) await deleteAccount(accounts, folder, account);
  // Even with none, since the last run may have failed here.
  eraseDeleted(accounts.database);
  if (!account) throw noAccount(name, folder);
  console.log(`${JSON.stringify(name)} is deleted.`);
};

async function onAccount(task: Task, name: string, folder: string): Promise<void> {
  if (!existsSync(registerFile(folder))) throw new Error(`${folder} holds no game; see --data`);
  const database = openDatabase(folder);
  try {
    const accounts = new Accounts(database, Date.now);
    bringAccountFiles(accounts, folder, console.error);
    await task(accounts, name, folder);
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
    if (flags.length === 0) {
      if (command === "reset-password") return onAccount(resetPassword, subject, folder);
      if (command === "delete") return onAccount(remove, subject, folder);
    }
  }
  throw new Error(`it takes a command and one argument\n${USAGE}`);
}

main().catch((error: unknown) => {
  console.error(`manage.sh: ${messageOf(error)}`);
  process.exitCode = 1;
});
