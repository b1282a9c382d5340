// The play that a page is given. It stays the same object, and goes on hearing and recording, while
// the play behind it is replaced: by a leader's save, or as the tab gains or loses the lead.
import { Game, type EventLog, type Listening, type LoggedEvent } from "../game.js";
import type { Library } from "../library.js";
import type { Handle } from "../machine.js";
import { Play, type Outcome, type Recording } from "../play.js";
import type { Command, Moves } from "./messages.js";

/** As in the library: the events that are kept, and the pause that is an absence, which has none. */
const MOST_EVENTS = 65_536;
const LONGEST_PAUSE_SECONDS = 120;

function packOf({ game }: Play): string {
  const { rulesVersion, contentHash } = game.envelope();
  return `${rulesVersion} ${contentHash}`;
}

class ShownGame extends Game {
  #level: Listening = "nothing";
  /** Heard by plays that have been replaced. */
  #events: LoggedEvent[] = [];
  #dropped = 0;

  constructor(
    handle: Handle,
    private heard: Game,
  ) {
    super(handle, handle.machine.abi.play_game);
  }

  override listen(level: Listening): void {
    this.heard.listen(level);
    this.#level = level;
  }

  override takeEvents(): EventLog {
    this.keepEvents();
    const log: EventLog = { events: this.#events, droppedCount: `${this.#dropped}` };
    this.forgetEvents();
    return log;
  }

  keepEvents(): void {
    const { events, droppedCount } = this.heard.takeEvents();
    const all = this.#events.concat(events);
    this.#events = all.slice(-MOST_EVENTS);
    this.#dropped += Number(droppedCount) + all.length - this.#events.length;
  }

  forgetEvents(): void {
    this.#events = [];
    this.#dropped = 0;
  }

  listenTo(game: Game): void {
    this.heard = game;
    game.listen(this.#level);
  }
}

export class Shown extends Play {
  override readonly game: ShownGame;
  /** Where its commands go while the game is shared. */
  route?: (command: Command) => Outcome;
  readonly #library: Library;
  /** The leader's play, or a copy. Events come only from this, and so come once. */
  #truth: Play;
  /** The same with this tab's orders that the leader has yet to take. */
  #trial?: Play;
  #pack: string;
  #recording?: [Recording, number?];
  /** Ticks a second. */
  #rate?: number;

  /** It owns each play that it is given, and goes when `owner` does. */
  constructor(library: Library, owner: Handle, play: Play) {
    super(library.handle, 0, owner);
    this.game = new ShownGame(this.handle, play.game);
    this.handle.target = play.handle;
    this.#library = library;
    this.#truth = play;
    this.#pack = packOf(play);
  }

  override send(command: Command): Outcome {
    return this.route ? this.route(command) : super.send(command);
  }

  override press(held: string, pressed: string): Outcome {
    if (!this.route) return super.press(held, pressed);
    const trial = this.snapshot();
    try {
      const outcome = trial.press(held, pressed);
      const made = trial.log().commands[this.logCount];
      return made ? this.route(made.command) : outcome;
    } finally {
      trial.free();
    }
  }

  override record(...how: [Recording, number?]): void {
    this.#truth.record(...how);
    this.#recording = how;
  }

  /** Shows `play` from now on. True if it is under another pack or other rules. */
  show(play: Play, commands: Moves["commands"]): boolean {
    const isFresh = this.#pack !== (this.#pack = packOf(play));
    if (play !== this.#truth) {
      if (!isFresh) this.#hearUpTo(play, commands);
      this.#replace(play);
    }
    if (isFresh) this.game.forgetEvents();
    return isFresh;
  }

  /** Goes on with a copy, since the leader's own play is about to go. */
  detach(): void {
    this.game.keepEvents();
    this.#replace(this.#truth.snapshot());
  }

  /** Does as the leader did. False if it could not, or if that would be to play an absence. */
  repeat({ commands, tick }: Moves): boolean {
    const truth = this.#truth;
    try {
      for (const given of commands)
        if (!this.#advanceTo(given.tick) || !truth.send(given.command).ok) return false;
      return this.#advanceTo(tick);
    } catch {
      return false;
    }
  }

  /** Shows what a command would do, until the next `showTruth`. */
  attempt(command: Command): Outcome {
    this.#trial ??= this.#truth.snapshot();
    this.handle.target = this.#trial.handle;
    return this.#trial.send(command);
  }

  showTruth(): void {
    this.#trial?.free();
    this.#trial = undefined;
    this.handle.target = this.#truth.handle;
  }

  release(): void {
    this.showTruth();
    this.#truth.free();
  }

  #advanceTo(tick: number): boolean {
    const ticks = tick - this.#truth.game.tick;
    const { name } = this.game;
    this.#rate ??= this.#library.games().find((game) => game.name === name)?.ticksPerSecond ?? 0;
    if (ticks < 0 || ticks > LONGEST_PAUSE_SECONDS * this.#rate) return false;
    this.#truth.advance(ticks);
    return true;
  }

  /** Hears what happened between the two plays, if time and those commands account for it. */
  #hearUpTo({ game }: Play, commands: Moves["commands"]): void {
    this.game.keepEvents();
    const truth = this.#truth.game;
    if (truth.tick === game.tick && commands.length === 0) return;
    if (this.repeat({ commands, tick: game.tick }) && truth.stateHash() === game.stateHash())
      this.game.keepEvents();
  }

  #replace(play: Play): void {
    this.release();
    this.#truth = play;
    this.handle.target = play.handle;
    this.game.listenTo(play.game);
    if (this.#recording) play.record(...this.#recording);
  }
}
