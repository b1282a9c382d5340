// Accounts and sessions, one file each. This is the part to replace with your own.
import { createHash, randomBytes, randomUUID, scrypt, timingSafeEqual } from "node:crypto";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ApiError } from "../api.js";
import type { Credentials } from "../api/accounts.js";
import { createFile, readJson } from "./files.js";
import { Limiter } from "./limiter.js";

export const SESSION_MS = 30 * 24 * 3_600_000;

export interface Account {
  /** Random, and so safe in a path or a receipt. */
  id: string;
  /** Also their name in the register. */
  name: string;
}

interface StoredAccount extends Account {
  /** Kept with the key, so that it can be raised for new accounts. */
  cost: number;
  salt: string;
  key: string;
}

interface Session extends Account {
  expires: number;
}

/** Scrypt's N. With the r and p below, it is one of the settings that OWASP recommends. */
const PASSWORD_COST = 2 ** 15;

function deriveKey(password: string, salt: string, cost: number): Promise<Buffer> {
  const settings = { N: cost, r: 8, p: 3, maxmem: 2048 * cost };
  return new Promise((resolve, reject) => {
    scrypt(password.normalize("NFKC"), salt, 32, settings, (error, key) => {
      if (error) reject(error);
      else resolve(key);
    });
  });
}

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Names that differ only in case or spacing are one name. */
const fold = (name: string): string => name.normalize("NFKC").toLowerCase().replace(/\s+/g, "");

export function checkCredentials({ name, password }: Credentials): void {
  // 32 characters are at most the register's 128 bytes.
  if (!/^[^\p{C}\p{Zl}\p{Zp}\p{DI}]{2,32}$/u.test(name) || name !== name.trim()) {
    throw new ApiError(400, "A name is 2 to 32 visible characters.");
  }
  if (password.length < 8) throw new ApiError(400, "A password is at least 8 characters.");
}

export class Accounts {
  private readonly guesses: Limiter;

  constructor(
    private readonly folder: string,
    private readonly now: () => number,
    private readonly cost = PASSWORD_COST,
  ) {
    this.guesses = new Limiter(10, 60_000, now);
  }

  /** Returns nothing if the name is taken. */
  async create({ name, password }: Credentials): Promise<Account | undefined> {
    const account = { id: randomUUID(), name };
    const salt = randomBytes(16).toString("hex");
    const key = (await deriveKey(password, salt, this.cost)).toString("hex");
    const stored: StoredAccount = { ...account, cost: this.cost, salt, key };
    return (await createFile(this.accountFile(name), JSON.stringify(stored))) ? account : undefined;
  }

  async verify({ name, password }: Credentials): Promise<Account> {
    if (!this.guesses.allows(fold(name))) throw new ApiError(429, "Try again in a minute.");
    const stored = await readJson<StoredAccount>(this.accountFile(name));
    // An unknown name takes as long as a wrong password.
    const key = await deriveKey(password, stored?.salt ?? "", stored?.cost ?? this.cost);
    if (!stored || !timingSafeEqual(key, Buffer.from(stored.key, "hex"))) {
      throw new ApiError(401, "That name and password do not match.");
    }
    return { id: stored.id, name: stored.name };
  }

  /** Returns the token. Only its digest is kept, so a copy of the folder signs nobody in. */
  async openSession(account: Account): Promise<string> {
    const token = randomBytes(32).toString("base64url");
    const session: Session = { ...account, expires: this.now() + SESSION_MS };
    await createFile(this.sessionFile(token), JSON.stringify(session));
    return token;
  }

  async findSession(token: string): Promise<Account | undefined> {
    const session = await readJson<Session>(this.sessionFile(token));
    return session && this.now() < session.expires ? session : undefined;
  }

  async closeSession(token: string): Promise<void> {
    await rm(this.sessionFile(token), { force: true });
  }

  async dropExpiredSessions(): Promise<void> {
    const folder = join(this.folder, "sessions");
    const names = await readdir(folder).catch(() => []);
    for (const name of names.filter((name) => name.endsWith(".json"))) {
      const session = await readJson<Session>(join(folder, name));
      if (session && session.expires <= this.now()) await rm(join(folder, name), { force: true });
    }
  }

  private accountFile(name: string): string {
    return join(this.folder, "accounts", `${digest(fold(name))}.json`);
  }

  private sessionFile(token: string): string {
    return join(this.folder, "sessions", `${digest(token)}.json`);
  }
}
