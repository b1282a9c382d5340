// Deletes an account, and all that is kept of it.
import { randomUUID } from "node:crypto";
import { status } from "@grpc/grpc-js";
import { removeAccountFiles } from "./account-files.js";
import type { Account, Accounts } from "./accounts.js";
import type { Database } from "./database.js";
import { removeDesyncs } from "./desyncs.js";
import { desyncsFolder, PROGRAM, registerFile } from "./places.js";
import { ignore, register, Reprise } from "./reprise.js";
import { startService } from "./service.js";

/** Through a service of its own, since the game may not be running. */
async function deletePlayer(folder: string, player: string): Promise<void> {
  const service = await startService(PROGRAM, `sqlite:${registerFile(folder)}`);
  const reprise = new Reprise(service.address);
  try {
    await reprise
      .call(register.DeletePlayer, { requestId: randomUUID(), player })
      .catch(ignore(status.NOT_FOUND));
  } finally {
    reprise.close();
    await service.stop();
  }
}

/** Each step can be repeated, and the account goes last, so a second run finishes a failed one. */
export async function deleteAccount(
  accounts: Accounts,
  folder: string,
  account: Account,
): Promise<void> {
  const { database } = accounts;
  // First, or signing in would make a new hero.
  accounts.setHash(account, null);
  await deletePlayer(folder, account.name);
  removeDesyncs(desyncsFolder(folder), account);
  removeAccountFiles(database, folder, account);
  database.transaction(() => {
    database.prepare("DELETE FROM looks WHERE kind = 'name' AND key = ?").run(account.name);
    database.prepare("DELETE FROM reads WHERE talk = ?").run(account.id);
    // Its other rows go with this one, and so does all that was said to it.
    database.prepare("DELETE FROM accounts WHERE id = ?").run(account.id);
  })();
}

/** `secure_delete` misses old copies of a row: in the log, and in pages that were rearranged. */
export function eraseDeleted(database: Database): void {
  database.exec("VACUUM");
  if (database.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) !== 0) {
    throw new Error(
      `${database.name} is busy, and may still hold what was deleted; run this again`,
    );
  }
}
