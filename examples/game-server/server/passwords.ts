import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { ApiError } from "../api.js";

/** Scrypt's N. With the r and p below, it is one of the settings that OWASP recommends. */
export const PASSWORD_COST = 2 ** 15;
const MOST_PASSWORD = 256;

/** A key with all that went into it, so that one made under other settings still opens. */
export interface Hash {
  cost: number;
  /** Scrypt's p. */
  lanes: number;
  /** Whether the password was put in the form NFKC first. */
  normalized: boolean;
  /** In base64, as is the key. */
  salt: string;
  key: string;
}

export const OUR_SETTINGS = { lanes: 3, normalized: true };

function deriveKey(password: string, hash: Omit<Hash, "key">, bytes: number): Promise<Buffer> {
  const text = hash.normalized ? password.normalize("NFKC") : password;
  const settings = { N: hash.cost, r: 8, p: hash.lanes, maxmem: 2048 * hash.cost };
  return new Promise((resolve, reject) => {
    scrypt(text, Buffer.from(hash.salt, "base64"), bytes, settings, (error, key) => {
      if (error) reject(error);
      else resolve(key);
    });
  });
}

export async function hashPassword(password: string, cost: number): Promise<Hash> {
  const settings = { cost, ...OUR_SETTINGS, salt: randomBytes(16).toString("base64") };
  return { ...settings, key: (await deriveKey(password, settings, 32)).toString("base64") };
}

export async function opens(password: string, hash: Hash): Promise<boolean> {
  const key = Buffer.from(hash.key, "base64");
  return timingSafeEqual(await deriveKey(password, hash, key.length), key);
}

export function checkPassword(password: string): void {
  if (password.length < 8 || password.length > MOST_PASSWORD) {
    throw new ApiError(400, `A password is 8 to ${MOST_PASSWORD} characters.`);
  }
}
