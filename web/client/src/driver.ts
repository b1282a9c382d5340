// The library's sync, given a clock, storage and a transport. Every decision is the library's.
import { crypto } from "#crypto";
import { Form } from "./abi.js";
import * as checked from "./arguments.js";
import { RepriseError } from "./errors.js";
import type { SyncReport } from "./generated/replay.js";
import type { Given, Messages } from "./json.js";
import { Handle } from "./machine.js";
import { outcomeOf, Play, type Outcome } from "./play.js";
import type { Kept, Part } from "./storage.js";
import {
  changeOf,
  newsOf,
  OPENING,
  statusOf,
  stopOf,
  Teller,
  type News,
  type SyncStatus,
} from "./sync-report.js";
import {
  CallError,
  type SyncClock,
  type RulesWanted,
  type Sync,
  type SyncOptions,
  type Transport,
} from "./sync.js";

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

export const SYSTEM_CLOCK: SyncClock = { steady: () => performance.now(), wall: () => Date.now() };
export const CLOSED: Outcome = { ok: false, reason: "the game has been closed" };

export function drawNonce(): string {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}

export interface DriverOptions<M extends Messages> extends Omit<
  SyncOptions<M>,
  "storage" | "tell"
> {
  nonce: string;
  /** What was stored. Left out, nothing could be read, and so nothing is written over it. */
  kept?: Kept;
  put: (part: Part, bytes: Uint8Array) => Promise<boolean>;
  clear: () => Promise<void>;
  /** The player has not asked to play here: another tab was playing until now. */
  carriesOn?: boolean;
  /** Comes last in each step. A reply may have changed the play in any way. */
  report: (news: News<M>[], hasHadReply: boolean) => void;
}

/** Opens a sync that shares its game with no other. */
export async function openAlone<M extends Messages>(
  library: Handle,
  options: SyncOptions<M>,
): Promise<Sync<M>> {
  const { storage } = options;
  const nonce = drawNonce();
  const teller = new Teller(options.tell);
  return new Driver<M>(library, {
    ...options,
    nonce,
    // Without storage it still plays, and its status says what closing would lose.
    kept: await storage.take(nonce).catch(() => undefined),
    put: (part, bytes) => storage.put(nonce, part, bytes),
    clear: () => storage.clear(nonce),
    report: (news) => teller.tell(news),
  });
}

export class Driver<M extends Messages> implements Sync<M> {
  readonly #library: Handle;
  readonly #handle: Handle;
  readonly #options: DriverOptions<M>;
  /** Stores and calls that have not finished. */
  readonly #busy = new Set<Promise<void>>();
  #play?: Play<M>;
  #isClosed = false;
  #status = OPENING;

  constructor(library: Handle, options: DriverOptions<M>) {
    const { machine } = library;
    const pointer = machine.create((slot, out) =>
      machine.abi.sync_new(
        library.pointer,
        machine.lendName(options.nonce),
        ...machine.lend(options.kept?.record ?? ""),
        ...machine.lend(options.kept?.pack ?? ""),
        slot,
        out,
      ),
    );
    if (options.wholeClaims) machine.abi.sync_claim_whole(pointer, 1);
    if (options.carriesOn) machine.abi.sync_carry_on(pointer);
    this.#library = library;
    this.#handle = new Handle(machine, pointer, machine.abi.sync_free, library);
    this.#options = options;
  }

  get status(): SyncStatus {
    return this.#status;
  }

  update(): void {
    if (this.#isClosed) return;
    this.#giveTime();
    this.#work();
  }

  send(command: Given<M, "Command">): Outcome {
    if (this.#isClosed) return CLOSED;
    const outcome = this.apply(command);
    this.#work();
    return outcome;
  }

  /** As `send`, but nothing is stored or told until the next update. */
  apply(command: Given<M, "Command">): Outcome {
    if (this.#isClosed) return CLOSED;
    this.#giveTime();
    const { machine, pointer } = this.#handle;
    const [form, body] = checked.message(command);
    return outcomeOf(machine, (out) =>
      machine.abi.sync_send(pointer, form, ...machine.lend(body), out),
    );
  }

  /** Has the next update store and send everything. */
  flush(): void {
    this.#handle.machine.abi.sync_flush(this.#handle.pointer);
  }

  async save(): Promise<boolean> {
    this.flush();
    this.update();
    await this.settled();
    return this.#status.state === "saved" || this.#status.state === "saving";
  }

  async settled(): Promise<void> {
    while (this.#busy.size > 0) await Promise.all(this.#busy);
  }

  async close(): Promise<boolean> {
    if (this.#isClosed) return true;
    if (!(await this.save()) || this.#status.unsent > 0 || this.#handle.isFreed) return false;
    this.#isClosed = true;
    if (this.#options.kept) await this.#options.clear().catch(() => undefined);
    return true;
  }

  free(): void {
    this.#handle.free();
  }

  #giveTime(): void {
    const { clock = SYSTEM_CLOCK } = this.#options;
    const steady = checked.milliseconds(clock.steady());
    const wall = checked.milliseconds(clock.wall());
    this.#handle.machine.abi.sync_update(this.#handle.pointer, steady, wall);
  }

  #work(hasHadReply = false): void {
    const { machine, pointer } = this.#handle;
    for (;;) {
      let task = 0;
      const bytes = machine.bytes((out) => {
        task = machine.abi.sync_next(pointer, out);
        return 0;
      });
      const name = TASKS[task];
      if (name === undefined) break;
      const isStore = name === "record" || name === "pack";
      const done = isStore ? this.#store(name, bytes) : this.#call(name, bytes);
      const finishing: Promise<void> = done.then((finish) => {
        this.#busy.delete(finishing);
        if (this.#handle.isFreed) return;
        // First, so that a reply's time is not moved on by the time that it took.
        this.#giveTime();
        machine.run(() => {
          finish();
          return 0;
        });
        this.#work(!isStore);
      });
      this.#busy.add(finishing);
    }
    this.#options.report(this.#takeNews(), hasHadReply);
  }

  /** This and the next give what to tell the library. */
  async #store(part: Part, bytes: Uint8Array): Promise<() => void> {
    const { machine, pointer } = this.#handle;
    const { kept, put } = this.#options;
    let outcome: number = Storing.failed;
    try {
      if (kept) outcome = (await put(part, bytes)) ? Storing.done : Storing.taken;
    } catch {
      // The library plays on, and counts what is unstored.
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

  #takeNews(): News<M>[] {
    const { machine, pointer } = this.#handle;
    const report = machine.json((out) =>
      machine.abi.sync_report(pointer, Form.json, out),
    ) as SyncReport;
    const play = () =>
      (this.#play ??= new Play(this.#library, machine.abi.sync_play(pointer), this.#handle));
    const news = report.news.map((piece) => newsOf(piece, play));
    const before = this.#status;
    const status = (this.#status = statusOf(report));
    news.push(...changeOf<M>(before, status));
    if (status.state === "stopped" && before.state !== "stopped") news.push(stopOf(report));
    return news;
  }
}
