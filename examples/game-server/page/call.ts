import { CallError, type Transport } from "@reprise/client";
import { ApiError, REPLY_HEADER, type Calls, type ReplyOf, type RequestOf } from "../api.js";

export type Call = <Name extends keyof Calls>(
  name: Name,
  request: RequestOf<Name>,
  /** Left out, the call is given up after `TIMEOUT_MS`. */
  signal?: AbortSignal,
) => Promise<ReplyOf<Name>>;

const TIMEOUT_MS = 15_000;

/** Calls the game server at `origin`. Every failure is an ApiError; with no reply, of status 0. */
export function connect(origin: string, send: typeof fetch = fetch): Call {
  return async <Name extends keyof Calls>(
    name: Name,
    request: RequestOf<Name>,
    signal?: AbortSignal,
  ) => {
    const body = JSON.stringify(request);
    let response: Response;
    let reply: unknown;
    try {
      response = await send(`${origin}/api/${name}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
        // So that the last save outlives its tab. Browsers allow 64 KiB of these in flight.
        keepalive: name === "CommitSave" && body.length < 48_000,
        signal: signal ?? AbortSignal.timeout(TIMEOUT_MS),
      });
      if (!response.headers.has(REPLY_HEADER)) throw new Error("something else answered");
      reply = await response.json();
    } catch {
      throw new ApiError(0, "The server cannot be reached.");
    }
    if (!response.ok) throw new ApiError(response.status, (reply as { error: string }).error);
    return reply as ReplyOf<Name>;
  };
}

/** The call may or may not have taken effect, so it is to be sent again unchanged. */
export function isTransient(error: unknown): boolean {
  return (
    error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500)
  );
}

/** How a sync reaches the register. */
export function transportOf(call: Call): Transport {
  return async (name, request) => {
    try {
      return fromBase64((await call(name, { request: toBase64(request) })).reply);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status === 401) throw new CallError("signed-out", error.message);
      if ([400, 404, 413].includes(error.status)) throw new CallError("refused", error.message);
      throw error;
    }
  };
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
