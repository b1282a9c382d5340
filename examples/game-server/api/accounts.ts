import type { Nothing } from "../api.js";

export interface Credentials {
  name: string;
  password: string;
}

/** The only calls that need no session. */
export interface AccountCalls {
  "sign-up": (request: Credentials) => { name: string };
  "sign-in": (request: Credentials) => { name: string };
  "sign-out": (request: Nothing) => Nothing;
  me: (request: Nothing) => { name: string | null };
}
