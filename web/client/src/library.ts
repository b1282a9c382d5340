import { Form, SYNC_VERSION } from "./abi.js";
import * as checked from "./arguments.js";
import { readBuiltInModule } from "./built-in.js";
import { openAlone } from "./driver.js";
import { RepriseError } from "./errors.js";
import type { Games } from "./generated/games.js";
import type { GameList, GameOutline } from "./generated/replay.js";
import type { Given, Input, Messages } from "./json.js";
import { Handle, Machine } from "./machine.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import type { MessagesOfRules, Rules } from "./rules.js";
import type { Sync, SyncOptions } from "./sync.js";
import { TabSync } from "./tabs/tab-sync.js";

/** The messages of a game by its name, or by its bundle: `Play<MessagesOf<typeof rules>>`. */
export type MessagesOf<Game extends string | Rules> = Game extends Rules
  ? MessagesOfRules<Game>
  : Game extends keyof Games
    ? Games[Game]
    : Messages;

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

  /** @internal */
  get handle(): Handle {
    return this.#handle;
  }

  games(): GameOutline[] {
    const { machine, pointer } = this.#handle;
    const list = machine.json((out) => machine.abi.library_games(pointer, Form.json, out));
    return (list as GameList).games;
  }

  /** Adds one version of a game from its bundle, if it is not here. New games use the newest. */
  addRules(rules: Rules): GameOutline {
    const { machine, pointer } = this.#handle;
    return machine.scripts.add(pointer, rules);
  }

  /** Adds a pack, which new games then use, and gives its hash. For "", its files name the game. */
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

  /** Given a bundle in place of a name, it adds that, and the play has the bundle's types. */
  start<Name extends string>(
    game: Name,
    options: StartOptions<MessagesOf<Name>["Setup"]>,
  ): Play<MessagesOf<Name>>;
  start<R extends Rules>(
    rules: R,
    options: Omit<StartOptions, "setup"> & { setup?: Given<MessagesOfRules<R>, "Setup"> },
  ): Play<MessagesOfRules<R>>;
  start(game: string | Rules, options: StartOptions): Play {
    const { machine, pointer } = this.#handle;
    const name = typeof game === "string" ? game : this.#addNewest(game);
    const seed = checked.seed(options.seed);
    const epoch = checked.milliseconds(options.epoch ?? 0);
    const [form, setup] = checked.optionalMessage(options.setup ?? undefined);
    const play = machine.create((slot, out) =>
      machine.abi.play_start(
        pointer,
        machine.lendName(name),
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
   * here, so any other device stops. The tabs of one browser share the game.
   */
  openSync<M extends Messages = Messages>(
    options: SyncOptions<M> & { rules?: undefined },
  ): Promise<Sync<M>>;
  /** With `rules`, it adds that bundle, and the sync has the bundle's types. */
  openSync<R extends Rules>(
    options: SyncOptions<MessagesOfRules<R>> & { rules: R },
  ): Promise<Sync<MessagesOfRules<R>>>;
  async openSync<M extends Messages>(
    options: SyncOptions<M> & { rules?: Rules },
  ): Promise<Sync<M>> {
    if (options.rules) this.addRules(options.rules);
    if (this.#handle.machine.abi.abi_version() < SYNC_VERSION) {
      throw new RepriseError("invalid", "the module has no sync; build it with a newer SDK");
    }
    const { tabs } = options.storage;
    if (!tabs) return openAlone(this.#handle, options);
    // Tabs pass a game's messages on without looking into them.
    return new TabSync(this, options as unknown as SyncOptions, tabs) as Sync<M>;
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

  /** Gives its game's name. */
  #addNewest(rules: Rules): string {
    const { name, rulesVersion } = this.addRules(rules);
    const newest = Math.max(...this.#handle.machine.scripts.versionsOf(name));
    if (newest === rulesVersion) return name;
    throw new RepriseError(
      "invalid",
      `a new game of ${name} takes the newest rules here, version ${String(newest)}`,
    );
  }
}
