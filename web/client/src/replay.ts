import { Form, type Pointer } from "./abi.js";
import { int64 } from "./arguments.js";
import { Game } from "./game.js";
import type {
  Moment,
  Moments,
  ReplayCheck,
  ReplayDiff,
  ReplayOutline,
} from "./generated/replay.js";
import { Handle } from "./machine.js";

/** A replay, with a place in it. It opens before the first tick's commands. */
export class Replay {
  readonly game: Game;
  readonly #handle: Handle;

  /** @internal */
  constructor(library: Handle, pointer: Pointer) {
    const { machine } = library;
    this.#handle = new Handle(machine, pointer, machine.abi.replay_free, library);
    this.game = new Game(this.#handle, machine.abi.replay_game);
  }

  /** What it says of itself, without running anything. */
  outline(): ReplayOutline {
    const { machine, pointer } = this.#handle;
    return machine.json((out) =>
      machine.abi.replay_outline(pointer, Form.json, out),
    ) as ReplayOutline;
  }

  /** Runs all of it and compares every hash, without moving. Seals are not examined. */
  check(): ReplayCheck {
    const { machine, pointer } = this.#handle;
    return machine.json((out) => machine.abi.replay_check(pointer, Form.json, out)) as ReplayCheck;
  }

  /** Where this one, on the left, parts from another of the same library. */
  diff(right: Replay): ReplayDiff {
    const { machine, pointer } = this.#handle;
    const other = this.#handle.pointerOf(right.#handle);
    return machine.json((out) =>
      machine.abi.replay_diff(pointer, other, Form.json, out),
    ) as ReplayDiff;
  }

  /** The commands from one tick to another, on one line each. At most 65,536. */
  commands(from: number, to: number): Moment[] {
    const { machine, pointer } = this.#handle;
    const reply = machine.json((out) =>
      machine.abi.replay_commands(pointer, int64("from", from), int64("to", to), Form.json, out),
    );
    return (reply as Moments).moments;
  }

  /** Jumps to a tick, after its commands. No events are heard. */
  seek(tick: number): void {
    const { machine, pointer } = this.#handle;
    machine.run((out) => machine.abi.replay_seek(pointer, int64("a tick", tick), out));
  }

  /** Plays on, as far as the last tick at most. An advance of 0 applies this tick's commands. */
  advance(ticks: number): void {
    const { machine, pointer } = this.#handle;
    machine.run((out) => machine.abi.replay_advance(pointer, int64("ticks", ticks), out));
  }

  free(): void {
    this.#handle.free();
  }
}
