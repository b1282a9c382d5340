// Keeps both sides of a rejected stretch of play, in one folder, for `reprise diff`.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ApiError } from "../api.js";
import type { CommitSaveResponse__Output } from "../generated/reprise/v1/CommitSaveResponse.js";
import type { Account } from "./accounts.js";
import { createFile, namesIn, readJson } from "./files.js";
import { Limiter } from "./limiter.js";
import { present } from "./reprise.js";

export class Desyncs {
  /** A cheat can be rejected at will, and must not fill the disk by it. */
  private readonly kept: Limiter;

  constructor(
    private readonly folder: string,
    private readonly log: (line: string) => void,
    now: () => number,
  ) {
    this.kept = new Limiter(10, 24 * 3_600_000, now);
  }

  /** Stores the server's side, after which the page's is wanted. */
  async open(account: Account, reply: CommitSaveResponse__Output): Promise<void> {
    if (!this.kept.allows(account.id)) return;
    const { counter } = present(reply.head);
    const { verdict, mismatches, illegalCommand, replay } = reply;
    const report = { player: account.name, counter, verdict, mismatches, illegalCommand };
    const folder = this.folderOf(account, counter);
    await createFile(join(folder, "server.replay"), replay);
    await createFile(join(folder, "verdict.json"), JSON.stringify(report, null, 2));
  }

  /** Stores the page's side. It is taken once, and only where it was asked for. */
  async attach(account: Account, counter: string, replay: Uint8Array): Promise<void> {
    const folder = this.folderOf(account, counter);
    if (!(await readJson(join(folder, "verdict.json")))) {
      throw new ApiError(404, "No recording was asked for.");
    }
    if (await createFile(join(folder, "client.replay"), replay)) {
      this.log(`A save was rejected. See: reprise diff ${folder}/{server,client}.replay`);
    }
  }

  private folderOf(account: Account, counter: string): string {
    return join(this.folder, `${account.id}-${counter}`);
  }
}

export function removeDesyncs(folder: string, account: Account): void {
  for (const name of namesIn(folder)) {
    if (name.startsWith(`${account.id}-`)) rmSync(join(folder, name), { recursive: true });
  }
}
