// What a sync is to a page, and what it needs from one.
import type { Given, Messages } from "./json.js";
import type { Outcome } from "./play.js";
import type { Rules } from "./rules.js";
import type { SyncStorage } from "./storage.js";
import type { News, SyncStatus } from "./sync-report.js";

/**
 * Has your server make that call of the register, with the player added to the request. Request and
 * reply are protobuf bytes. It must fail by a deadline, rather than wait for ever.
 */
export type Transport = (
  call: "CatchUp" | "CommitSave" | "GetContent",
  request: Uint8Array<ArrayBuffer>,
) => Promise<Uint8Array>;

/**
 * For a transport or `loadRules` to throw where trying again is no use. Any other failure is tried again.
 * - `signed-out`: the sync stops, and what is unsent stays in storage.
 * - `refused`: the register said INVALID_ARGUMENT, NOT_FOUND or OUT_OF_RANGE, or a bundle is gone.
 */
export class CallError extends Error {
  override readonly name = "CallError";

  constructor(
    readonly trouble: "signed-out" | "refused",
    message: string,
  ) {
    super(message);
  }
}

/** Both are in milliseconds. */
export interface SyncClock {
  /** Never jumps, but may stand still while the machine sleeps. */
  steady(): number;
  wall(): number;
}

/** The bundle that a save was made under. */
export interface RulesWanted {
  game: string;
  rulesVersion: number;
  /** Its BLAKE2b-256 in hex, as `b2sum -l 256` prints it. */
  bundleHash: string;
}

export interface SyncOptions<M extends Messages = Messages> {
  transport: Transport;
  storage: SyncStorage;
  tell: (news: News<M>) => void;
  /**
   * Gives a bundle's default export, when a save needs rules that the library lacks. Play goes on
   * meanwhile. It must fail by a deadline. Left out, such a save stops the sync as `outdated`.
   */
  loadRules?: (wanted: RulesWanted) => Promise<Rules>;
  /**
   * Sends the whole state with each commit, so that the register can name the fields of a mismatch.
   * Left out, only its hash is sent until there has been one.
   */
  wholeClaims?: boolean;
  /** Left out, `performance.now` and `Date.now`. */
  clock?: SyncClock;
}

/** A play that is kept in step with the register, whether or not there is a connection. */
export interface Sync<M extends Messages = Messages> {
  readonly status: SyncStatus;
  /** Call it often, from a timer. It plays the ticks that are due, and saves when it is time. */
  update(): void;
  /** Gives a command now. It is stored at once, and sent within a second. */
  send(command: Given<M, "Command">): Outcome;
  /** Stores and sends all that has been played so far, and says whether the register has it. */
  save(): Promise<boolean>;
  /** Waits until nothing is being stored or sent. */
  settled(): Promise<void>;
  /**
   * For signing out. If the register can be given everything, this leaves none of the game on the
   * device, the sync takes no more commands, and other tabs stop as `signed-out`. If not, it gives
   * false and plays on, and what is unsent stays stored for the next time.
   */
  close(): Promise<boolean>;
  /** Ends it at once, as closing the page would. Its play goes too. */
  free(): void;
}
