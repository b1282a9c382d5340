/** By `reprise_status`, from 1. */
const CODES = ["invalid", "not-found", "damaged", "refused", "too-large", "rules-failed"] as const;

/**
 * - `invalid`: an argument is malformed, or an object was used after `free`.
 * - `not-found`: it needs a game, rules, content or file that is not here.
 * - `damaged`: a replay is cut short, or fails its checksum.
 * - `refused`: the rules do not allow it now.
 * - `too-large`: it passes a limit.
 * - `rules-failed`: a script has a fault, at the line that the message names.
 */
export type ErrorCode = (typeof CODES)[number];

/** A call failed, and changed nothing. */
export class RepriseError extends Error {
  override readonly name = "RepriseError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function codeOf(status: number): ErrorCode {
  return CODES[status - 1] ?? "invalid";
}
