// Accounts and sessions. This is the part to replace with your own.
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { ApiError } from "../api.js";
import type { Credentials } from "../api/accounts.js";
import type { Database } from "./database.js";
import { Limiter } from "./limiter.js";
import { checkPassword, hashPassword, opens, PASSWORD_COST, type Hash } from "./passwords.js";

export const SESSION_MS = 30 * 24 * 3_600_000;

export interface Account {
  /** Random, and so safe in a path or a receipt. */
  id: string;
  /** Also their name in the register. */
  name: string;
  /** One that came from another game is "moving-in" until its save has been seen in the register. */
  origin: "here" | "moving-in" | "moved-in";
}

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

const foldCase = (name: string): string =>
  name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

/** Names that differ only in case, width, spacing or what is invisible are one name. */
export const fold = (name: string): string => foldCase(name).replace(/[\s\p{DI}]/gu, "");

export class Accounts {
  /** Folded and digested, the names of accounts that exist but could not be read. */
  readonly held = new Set<string>();
  private readonly guesses: Limiter;

  constructor(
    readonly database: Database,
    private readonly now: () => number,
    private readonly cost = PASSWORD_COST,
  ) {
    this.guesses = new Limiter(10, 60_000, now);
  }

  /** There are several only if they moved in so. */
  alike(name: string): Account[] {
    return this.database
      .prepare<[string], Account>("SELECT id, name, origin FROM accounts WHERE folded = ?")
      .all(fold(name));
  }

  /** The account that is spelt most like this. */
  find(name: string): Account | undefined {
    const alike = this.alike(name);
    if (alike.length === 1) return alike[0];
    return (
      alike.find((account) => account.name === name) ??
      alike.find((account) => foldCase(account.name) === foldCase(name))
    );
  }

  /** Returns nothing if the name is taken. */
  async create({ name, password }: Credentials): Promise<Account | undefined> {
    checkPassword(password);
    const hash = await hashPassword(password, this.cost);
    const account: Account = { id: randomUUID(), name, origin: "here" };
    const create = this.database.transaction(() => {
      if (this.alike(name).length > 0 || this.held.has(digest(fold(name)))) return undefined;
      this.add(account, hash);
      return account;
    });
    return create.immediate();
  }

  /** With no hash, no password opens it until one is set. */
  add({ id, name, origin }: Account, hash: Hash | null): void {
    this.database
      .prepare("INSERT INTO accounts VALUES (?, ?, ?, ?, ?)")
      .run(id, name, fold(name), JSON.stringify(hash), origin);
  }

  async verify({ name, password }: Credentials): Promise<Account> {
    if (!this.guesses.allows(fold(name))) throw new ApiError(429, "Try again in a minute.");
    const account = this.find(name);
    const hash = account && this.hashOf(account);
    // An unknown name takes as long as a wrong password.
    if (!hash) await hashPassword(password, this.cost);
    // The password may have been reset while it was being tried.
    else if ((await opens(password, hash)) && this.hashOf(account)?.key === hash.key)
      return account;
    throw new ApiError(401, "That name and password do not match.");
  }

  async resetPassword(account: Account, password: string): Promise<void> {
    checkPassword(password);
    this.setHash(account, await hashPassword(password, this.cost));
  }

  /** It also ends the account's sessions. With no hash, nobody can sign in to it. */
  setHash({ id }: Account, hash: Hash | null): void {
    const text = JSON.stringify(hash);
    this.database.transaction(() => {
      this.database.prepare("UPDATE accounts SET password = ? WHERE id = ?").run(text, id);
      this.database.prepare("DELETE FROM sessions WHERE account = ?").run(id);
    })();
  }

  /** Returns the token. Only its digest is kept, so a copy of the database signs nobody in. */
  openSession({ id }: Account): string {
    const token = randomBytes(32).toString("base64url");
    this.addSession(digest(token), id, this.now() + SESSION_MS);
    return token;
  }

  addSession(tokenDigest: string, accountId: string, expires: number): void {
    this.database
      .prepare("INSERT INTO sessions VALUES (?, ?, ?)")
      .run(tokenDigest, accountId, expires);
  }

  findSession(token: string): Account | undefined {
    return this.database
      .prepare<[string, number], Account>(
        `SELECT id, name, origin FROM sessions JOIN accounts ON id = account
         WHERE digest = ? AND expires > ?`,
      )
      .get(digest(token), this.now());
  }

  closeSession(token: string): void {
    this.database.prepare("DELETE FROM sessions WHERE digest = ?").run(digest(token));
  }

  dropExpiredSessions(): void {
    this.database.prepare("DELETE FROM sessions WHERE expires <= ?").run(this.now());
  }

  noteArrival({ id }: Account): void {
    this.database.prepare("UPDATE accounts SET origin = 'moved-in' WHERE id = ?").run(id);
  }

  private hashOf({ id }: Account): Hash | null {
    const select = this.database.prepare<[string], string>(
      "SELECT password FROM accounts WHERE id = ?",
    );
    return JSON.parse(select.pluck().get(id) ?? "null") as Hash | null;
  }
}
