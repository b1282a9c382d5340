import { Form, type Pointer, type Status } from "./abi.js";
import * as checked from "./arguments.js";
import { RepriseError } from "./errors.js";
import { Game } from "./game.js";
import type { Games } from "./generated/games.js";
import type { Rebased } from "./generated/replay.js";
import type { Given, Int64, Messages } from "./json.js";
import { Handle, type Machine } from "./machine.js";
import type { MessagesOfRules, Rules } from "./rules.js";

/** What came of a command. A refusal is part of play, so it is a value and not an exception. */
export type Outcome = { ok: true } | { ok: false; reason: string };

export interface CommandLog<Command = unknown> {
  commands: { tick: Int64; command: Command }[];
  /** How many commands came before this log, which makes it safe to send twice. */
  firstIndex?: Int64;
  /** Ticks at which the game was open and quiet, which show that somebody was there. */
  marks?: Int64[];
}

const RECORDING = ["nothing", "sparse", "ticks", "fields"] as const;
/** Beside the commands: a hash now and then, a hash of every tick, or its changed fields too. */
export type Recording = (typeof RECORDING)[number];

/** A game that takes commands, with the log of them that the server will want. */
export class Play<M extends Messages = Messages> {
  readonly game: Game<M>;
  readonly #handle: Handle;
  readonly #library: Handle;

  /** @internal A play that has an `owner` goes when that does. */
  constructor(library: Handle, pointer: Pointer, owner?: Handle) {
    const { machine } = library;
    const release = owner ? () => undefined : machine.abi.play_free;
    this.#library = library;
    this.#handle = new Handle(machine, pointer, release, owner ?? library);
    this.game = new Game(this.#handle, machine.abi.play_game);
  }

  /** @internal */
  get handle(): Handle {
    return this.#handle;
  }

  /** The same play with its messages typed. It throws if this is another game, or other rules. */
  as<Name extends keyof Games>(name: Name): Play<Games[Name]>;
  as<R extends Rules>(rules: R): Play<MessagesOfRules<R>>;
  as(game: keyof Games | Rules): unknown {
    this.game.as(game as Rules);
    return this;
  }

  /**
   * Applies and logs a command on this tick. One that is malformed throws, except that a script's
   * schema refuses it.
   */
  send(command: Given<M, "Command">): Outcome {
    const { machine, pointer } = this.#handle;
    const [form, body] = checked.message(command);
    return outcomeOf(machine, (out) =>
      machine.abi.play_send(pointer, form, ...machine.lend(body), out),
    );
  }

  /**
   * Sends the command, if any, that the game's own key bindings make of the keys that are `held`,
   * and of those among them that were `pressed` on this tick. A key is a lower-case character.
   */
  press(held: string, pressed: string): Outcome {
    const { machine, pointer } = this.#handle;
    return outcomeOf(machine, (out) =>
      machine.abi.play_press(pointer, machine.lendName(held), machine.lendName(pressed), out),
    );
  }

  advance(ticks: number): void {
    const { machine, pointer } = this.#handle;
    machine.run((out) => machine.abi.play_advance(pointer, checked.int64("ticks", ticks), out));
  }

  /** Advances with the game's bot at the controls. */
  bot(seed: number | bigint, ticks: number): void {
    const { machine, pointer } = this.#handle;
    machine.run((out) =>
      machine.abi.play_bot(pointer, checked.seed(seed), checked.int64("ticks", ticks), out),
    );
  }

  /** A play of its own, which is yours to free. */
  snapshot(): Play<M> {
    const { machine, pointer } = this.#handle;
    return new Play(this.#library, machine.abi.play_snapshot(pointer));
  }

  /** Restores the state, the log and the recording, and drops events not yet taken. */
  rollBack(snapshot: Play<M>): void {
    const { machine, pointer } = this.#handle;
    if (snapshot.game.name !== this.game.name) {
      throw new RepriseError("invalid", `the snapshot is of ${snapshot.game.name}`);
    }
    machine.abi.play_roll_back(pointer, this.#handle.pointerOf(snapshot.#handle));
  }

  /** The commands since the save that it was opened from or last rebased on. */
  log(): CommandLog<M["Command"]> {
    const { machine, pointer } = this.#handle;
    return machine.json((out) => machine.abi.play_log(pointer, Form.json, out)) as CommandLog<
      M["Command"]
    >;
  }

  logBytes(): Uint8Array<ArrayBuffer> {
    const { machine, pointer } = this.#handle;
    return machine.bytes((out) => machine.abi.play_log(pointer, Form.bytes, out));
  }

  /** How many commands the log holds. */
  get logCount(): number {
    return this.#handle.machine.abi.play_log_count(this.#handle.pointer);
  }

  /** Says that the server's clock read `serverNow` when a steady clock of yours read `localNow`. */
  setClock(serverNow: number, localNow: number): void {
    const { machine, pointer } = this.#handle;
    machine.abi.play_set_clock(
      pointer,
      checked.milliseconds(serverNow),
      checked.milliseconds(localNow),
    );
  }

  /** How many ticks the server's clock allows. If that is many, ask the server to catch up. */
  ticksDue(localNow: number): number {
    const { machine, pointer } = this.#handle;
    return Number(machine.abi.play_ticks_due(pointer, checked.milliseconds(localNow)));
  }

  /**
   * Goes on from the server's save, `head`, which answers the first `answered` commands of the
   * log. It applies the later ones again, runs to the tick that it had reached, and lists those
   * now refused. Events are not heard twice. A recording begins again from `head`.
   */
  rebase(head: Uint8Array | string | object, answered: number): Rebased {
    const { machine, pointer } = this.#handle;
    const count = checked.size("answered", answered);
    return machine.json((out) =>
      machine.abi.play_rebase(pointer, ...machine.lend(checked.save(head)), count, Form.json, out),
    ) as Rebased;
  }

  /** Begins a recording here. Once it holds about `mostBytes`, its older half is dropped. */
  record(detail: Recording, mostBytes = 16 * 2 ** 20): void {
    const { machine, pointer } = this.#handle;
    const level = checked.choice("a level of detail", RECORDING, detail);
    machine.run((out) =>
      machine.abi.play_record(pointer, level, checked.size("mostBytes", mostBytes), out),
    );
  }

  /** The recording so far as a whole replay file. It goes on recording. */
  recording(): Uint8Array<ArrayBuffer> {
    const { machine, pointer } = this.#handle;
    return machine.bytes((out) => machine.abi.play_recording(pointer, out));
  }

  free(): void {
    this.#handle.free();
  }
}

/** @internal */
export function outcomeOf(machine: Machine, call: (out: Pointer) => Status): Outcome {
  try {
    machine.run(call);
    return { ok: true };
  } catch (error) {
    if (error instanceof RepriseError && error.code === "refused") {
      return { ok: false, reason: error.message };
    }
    throw error;
  }
}
