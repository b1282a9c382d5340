// Release 1.0.0 kept each account and each session in a file. They stay until the account goes.
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import type { Account, Accounts } from "./accounts.js";
import { markBrought, wasBrought, type Database } from "./database.js";
import { messageOf, namesIn } from "./files.js";
import { OUR_SETTINGS } from "./passwords.js";

const AccountFile = z.object({
  id: z.uuid(),
  name: z.string().min(1),
  cost: z.int().positive(),
  salt: z.hex().length(32),
  key: z.hex().length(64),
});
const SessionFile = z.object({ id: z.uuid(), expires: z.int() });

function reasonOf(error: unknown): string {
  if (error instanceof z.ZodError) {
    return error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ");
  }
  // Its message quotes the file, which holds a key.
  return error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
}

/** Brings over those that have not come yet. One that is damaged is tried again at the next start. */
export function bringAccountFiles(
  accounts: Accounts,
  folder: string,
  log: (line: string) => void,
): void {
  const { database } = accounts;

  /** A file is named by the digest of its folded name, or of its token. Returns those that failed. */
  function bringEach(kind: string, fate: string, bring: (json: unknown, digest: string) => void) {
    const failed: string[] = [];
    for (const name of namesIn(join(folder, kind)).filter((name) => name.endsWith(".json"))) {
      if (wasBrought(database, `${kind}/${name}`)) continue;
      const [file, digest] = [join(folder, kind, name), basename(name, ".json")];
      try {
        bring(JSON.parse(readFileSync(file, "utf8")), digest);
        markBrought(database, `${kind}/${name}`);
      } catch (error) {
        if (!database.inTransaction) throw error;
        log(`${file} was not brought over (${reasonOf(error)}). ${fate}`);
        failed.push(digest);
      }
    }
    return failed;
  }

  const bringAll = database.transaction(() => {
    const fate = "Its name stays taken until the file is mended or removed.";
    const unread = bringEach("accounts", fate, (json) => {
      const { id, name, cost, salt, key } = AccountFile.parse(json);
      // Scrypt was given the salt's hex digits themselves.
      const bytes = { salt: btoa(salt), key: Buffer.from(key, "hex").toString("base64") };
      accounts.add({ id, name, origin: "here" }, { cost, ...OUR_SETTINGS, ...bytes });
    });
    for (const digest of unread) accounts.held.add(digest);

    bringEach("sessions", "It signs nobody in, and may be removed.", (json, digest) => {
      const { id, expires } = SessionFile.parse(json);
      accounts.addSession(digest, id, expires);
    });
  });
  bringAll.immediate();
}

export function removeAccountFiles(database: Database, folder: string, { id }: Account): void {
  for (const kind of ["accounts", "sessions"]) {
    for (const name of namesIn(join(folder, kind))) {
      const file = join(folder, kind, name);
      if (!readFileSync(file).includes(id)) continue;
      rmSync(file);
      database.prepare("DELETE FROM brought WHERE source = ?").run(`${kind}/${name}`);
    }
  }
}
