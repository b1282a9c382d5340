// The library's sync, given a clock, storage and a transport. Every decision is the library's.
import { crypto } from "#crypto";
import { Form, SYNC_VERSION, type Pointer } from "./abi.js";
import * as checked from "./arguments.js";
import { RepriseError } from "./errors.js";
import type { SyncReport } from "./generated/replay.js";
import type { Given, Messages } from "./json.js";
import { Handle } from "./machine.js";
import { outcomeOf, Play, type Outcome } from "./play.js";
import type { Rules } from "./rules.js";
import type { Kept, SyncStorage } from "./storage.js";
import { newsOf, statusOf, stopOf, type News, type SyncStatus } from "./sync-report.js";

/** By `reprise_task`. */
const TASKS = [
  undefined,
  "record",
  "pack",
  "CatchUp",
  "CommitSave",
  "GetContent",
  "rules",
] as const;
/** By `reprise_trouble`. */
const TROUBLES = ["unanswered", "signed-out", "refused"] as const;
const Storing = { done: 0, failed: 1, taken: 2 } as const;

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
export interface Clock {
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
  clock?: Clock;
}

function drawNonce(): string {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}

/** A play that is kept in step with the register, whether or not there is a connection. */
export class Sync<M extends Messages = Messages> {
  readonly #library: Handle;
  readonly #handle: Handle;
  readonly #options: SyncOptions<M>;
  readonly #nonce: string;
  /** Stores and calls that have not finished. */
  readonly #busy = new Set<Promise<void>>();
  #play?: Play<M>;
  #isClosed = false;
  #status: SyncStatus = { state: "catching-up", playable: false, unsent: 0, unstored: 0 };
  readonly #untold: News<M>[] = [];

  private constructor(library: Handle, pointer: Pointer, nonce: string, options: SyncOptions<M>) {
    this.#library = library;
    this.#handle = new Handle(library.machine, pointer, library.machine.abi.sync_free, library);
    this.#nonce = nonce;
    this.#options = options;
  }

  /** @internal */
  static async open<M extends Messages>(
    library: Handle,
    options: SyncOptions<M>,
  ): Promise<Sync<M>> {
    const { machine } = library;
    if (machine.abi.abi_version() < SYNC_VERSION) {
      throw new RepriseError("invalid", "the module has no sync; build it with a newer SDK");
    }
    const nonce = drawNonce();
    // Without storage it still plays, and its status says what closing would lose. What could not
    // be read is not ours, so it is never written over.
    const { record, pack } = await options.storage.take(nonce).catch((): Kept => {
      const refuse = () => Promise.reject(new Error("there is no storage"));
      options = { ...options, storage: { take: refuse, put: refuse, clear: refuse } };
      return {};
    });
    const pointer = machine.create((slot, out) =>
      machine.abi.sync_new(
        library.pointer,
        machine.lendName(nonce),
        ...machine.lend(record ?? ""),
        ...machine.lend(pack ?? ""),
        slot,
        out,
      ),
    );
    if (options.wholeClaims) machine.abi.sync_claim_whole(pointer, 1);
    return new Sync(library, pointer, nonce, options);
  }

  get status(): SyncStatus {
    return this.#status;
  }

  /** Call it often, from a timer. It plays the ticks that are due, and saves when it is time. */
  update(): void {
    if (this.#isClosed) return;
    this.#giveTime();
    this.#work();
  }

  /** Gives a command now. It is stored at once, and sent within a second. */
  send(command: Given<M, "Command">): Outcome {
    if (this.#isClosed) return { ok: false, reason: "the game has been closed" };
    this.#giveTime();
    const { machine, pointer } = this.#handle;
    const [form, body] = checked.message(command);
    const outcome = outcomeOf(machine, (out) =>
      machine.abi.sync_send(pointer, form, ...machine.lend(body), out),
    );
    this.#work();
    return outcome;
  }

  /** Stores and sends all that has been played so far, and says whether the register has it. */
  async save(): Promise<boolean> {
    this.#handle.machine.abi.sync_flush(this.#handle.pointer);
    this.update();
    await this.settled();
    return this.#status.state === "saved" || this.#status.state === "saving";
  }

  /** Waits until nothing is being stored or sent. */
  async settled(): Promise<void> {
    while (this.#busy.size > 0) await Promise.all(this.#busy);
  }

  /**
   * For signing out. If the register can be given everything, this leaves nothing on the device, and
   * the sync takes no more commands. If not, it gives false and plays on, and what is unsent stays
   * stored for the next time.
   */
  async close(): Promise<boolean> {
    if (this.#isClosed) return true;
    if (!(await this.save()) || this.#status.unsent > 0) return false;
    this.#isClosed = true;
    await this.#options.storage.clear(this.#nonce).catch(() => undefined);
    return true;
  }

  /** Ends it at once, as closing the page would. Its play goes too. */
  free(): void {
    this.#handle.free();
  }

  #giveTime(): void {
    const { clock } = this.#options;
    const steady = checked.milliseconds(clock ? clock.steady() : performance.now());
    const wall = checked.milliseconds(clock ? clock.wall() : Date.now());
    this.#handle.machine.abi.sync_update(this.#handle.pointer, steady, wall);
  }

  #work(): void {
    const { machine, pointer } = this.#handle;
    for (;;) {
      let task = 0;
      const bytes = machine.bytes((out) => {
        task = machine.abi.sync_next(pointer, out);
        return 0;
      });
      const name = TASKS[task];
      if (name === undefined) break;
      const done =
        name === "record" || name === "pack" ? this.#store(name, bytes) : this.#call(name, bytes);
      const finishing: Promise<void> = done.then((finish) => {
        this.#busy.delete(finishing);
        if (this.#handle.isFreed) return;
        // First, so that a reply's time is not moved on by the time that it took.
        this.#giveTime();
        machine.run(() => {
          finish();
          return 0;
        });
        this.#work();
      });
      this.#busy.add(finishing);
    }
    this.#report();
  }

  /** This and the next give what to tell the library. */
  async #store(part: keyof Kept, bytes: Uint8Array): Promise<() => void> {
    const { machine, pointer } = this.#handle;
    let outcome: number;
    try {
      const owns = await this.#options.storage.put(this.#nonce, part, bytes);
      outcome = owns ? Storing.done : Storing.taken;
    } catch {
      outcome = Storing.failed;
    }
    return () => {
      machine.abi.sync_stored(pointer, outcome);
    };
  }

  async #call(
    name: Parameters<Transport>[0] | "rules",
    request: Uint8Array<ArrayBuffer>,
  ): Promise<() => void> {
    const { machine, pointer } = this.#handle;
    try {
      const reply = await (name === "rules"
        ? this.#loadRules(request)
        : this.#options.transport(name, request));
      return () => {
        machine.abi.sync_answered(pointer, ...machine.lend(reply));
      };
    } catch (error) {
      const trouble = TROUBLES.indexOf(error instanceof CallError ? error.trouble : "unanswered");
      const message = error instanceof Error ? error.message : "";
      return () => {
        machine.abi.sync_failed(pointer, trouble, machine.lend(message)[0]);
      };
    }
  }

  /** Gives the task's reply, which is empty. */
  async #loadRules(request: Uint8Array): Promise<string> {
    const { loadRules } = this.#options;
    if (!loadRules) throw new CallError("refused", "openSync was given no loadRules");
    const wanted = JSON.parse(new TextDecoder().decode(request)) as RulesWanted;
    const rules = await loadRules({ ...wanted });
    const { scripts } = this.#library.machine;
    try {
      // Another sync of this library may have loaded them meanwhile.
      if (!scripts.find(wanted.game, wanted.rulesVersion))
        scripts.add(this.#library.pointer, rules);
    } catch (error) {
      throw error instanceof RepriseError ? new CallError("refused", error.message) : error;
    }
    return "";
  }

  #report(): void {
    const { machine, pointer } = this.#handle;
    const report = machine.json((out) =>
      machine.abi.sync_report(pointer, Form.json, out),
    ) as SyncReport;
    const play = () =>
      (this.#play ??= new Play(this.#library, machine.abi.sync_play(pointer), this.#handle));
    for (const news of report.news) this.#untold.push(newsOf(news, play));
    const before = this.#status;
    const status = (this.#status = statusOf(report));
    if (JSON.stringify(status) !== JSON.stringify(before))
      this.#untold.push({ kind: "status", status });
    if (status.state === "stopped" && before.state !== "stopped") this.#untold.push(stopOf(report));
    // From a queue, so that a listener which sends a command still hears everything in order.
    for (let news; (news = this.#untold.shift());) this.#options.tell(news);
  }
}
