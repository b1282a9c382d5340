import { Form } from "./abi.js";
import * as checked from "./arguments.js";
import { readBuiltInModule } from "./built-in.js";
import type { Games } from "./generated/games.js";
import type { GameList, GameOutline } from "./generated/replay.js";
import type { Input, Messages } from "./json.js";
import { Handle, Machine } from "./machine.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { Sync, type SyncOptions } from "./sync.js";

export type MessagesOf<Name extends string> = Name extends keyof Games ? Games[Name] : Messages;

export interface ContentFile {
  /** Its path inside the pack, such as "items.json". */
  name: string;
  data: Uint8Array | string;
}

export interface StartOptions<Setup = unknown> {
  seed: number | bigint;
  /** The time of tick 0, in milliseconds since 1970. */
  epoch?: number;
  setup?: Input<Setup> | Uint8Array;
}

/** The games of one WebAssembly module, and their content packs. */
export class Library {
  readonly #handle: Handle;

  private constructor(machine: Machine) {
    const pointer = machine.create(machine.abi.library_new);
    this.#handle = new Handle(machine, pointer, machine.abi.library_free);
  }

  /** Loads the built-in games, or the module of a plug-in game. Each has a memory of its own. */
  static async load(module?: Uint8Array | ArrayBuffer | WebAssembly.Module): Promise<Library> {
    module ??= await readBuiltInModule();
    return new Library(await Machine.load(module));
  }

  games(): GameOutline[] {
    const { machine, pointer } = this.#handle;
    const list = machine.json((out) => machine.abi.library_games(pointer, Form.json, out));
    return (list as GameList).games;
  }

  /** Adds a pack, which new games then use, and gives its hash. */
  addContent(game: string, files: readonly ContentFile[]): string {
    const { machine, pointer } = this.#handle;
    return machine.text((out) => {
      const words = files.flatMap(({ name, data }) => [
        machine.lendName(name),
        ...machine.lend(data),
      ]);
      const table = machine.lendWords(words);
      return machine.abi.library_add_content(
        pointer,
        machine.lendName(game),
        table,
        files.length,
        out,
      );
    });
  }

  start<Name extends string>(
    game: Name,
    options: StartOptions<MessagesOf<Name>["Setup"]>,
  ): Play<MessagesOf<Name>> {
    const { machine, pointer } = this.#handle;
    const seed = checked.seed(options.seed);
    const epoch = checked.milliseconds(options.epoch ?? 0);
    const [form, setup] = checked.message(options.setup ?? {});
    const play = machine.create((slot, out) =>
      machine.abi.play_start(
        pointer,
        machine.lendName(game),
        seed,
        epoch,
        form,
        ...machine.lend(setup),
        slot,
        out,
      ),
    );
    return new Play(this.#handle, play);
  }

  /** Plays on from a save: its bytes, its JSON text, or that text parsed. */
  openSave(save: Uint8Array | string | object): Play {
    const { machine, pointer } = this.#handle;
    const play = machine.create((slot, out) =>
      machine.abi.play_open(pointer, ...machine.lend(checked.save(save)), slot, out),
    );
    return new Play(this.#handle, play);
  }

  /**
   * Plays a player's game in step with the register. Opening one is the player's asking to play
   * here, so any other tab or device stops.
   */
  openSync<M extends Messages = Messages>(options: SyncOptions<M>): Promise<Sync<M>> {
    return Sync.open(this.#handle, options);
  }

  /** A damaged replay opens as far as it is sound, and its outline says so. */
  openReplay(file: Uint8Array): Replay {
    const { machine, pointer } = this.#handle;
    const replay = machine.create((slot, out) =>
      machine.abi.replay_open(pointer, ...machine.lend(file), slot, out),
    );
    return new Replay(this.#handle, replay);
  }

  /** Also frees every play, sync and replay that was opened from it. */
  free(): void {
    this.#handle.free();
  }
}
