// A game being played, with what it takes to play it again: where it began, and each input since.
import type { Library, Messages, Outcome, Play } from "@reprise/client";

/** At its tick, a command, or the keys that were held and pressed. */
type Input = [tick: number, command: object] | [tick: number, held: string, pressed: string];

/** A run as JSON. */
export interface RunRecord {
  start: object;
  inputs: Input[];
  end: object;
}

/** About three hours of busy play, in a fifth of the room that a browser gives. */
const MOST_INPUTS = 50_000;

export class Run<M extends Messages = Messages> {
  private start: object;
  private inputs: Input[] = [];

  constructor(readonly play: Play<M>) {
    this.start = play.game.save() as object;
    play.record("sparse");
  }

  /** Its replay is whole if the inputs still lead to the end, and otherwise begins there. */
  static resume(library: Library, { start, inputs, end }: RunRecord): Run {
    const last = library.openSave(end);
    let run: Run | undefined;
    try {
      run = new Run(library.openSave(start));
      for (const [tick, given, pressed] of inputs) {
        run.advanceTo(tick);
        if (typeof given === "string") run.press(given, pressed ?? "");
        else run.send(given);
      }
      run.advanceTo(last.game.tick);
      if (run.play.game.stateHash() === last.game.stateHash()) {
        last.free();
        return run;
      }
    } catch {
      // Only the replay's earlier part is lost.
    }
    run?.play.free();
    return new Run(last);
  }

  get isUntouched(): boolean {
    return this.inputs.length === 0;
  }

  press(held: string, pressed: string): void {
    const before = this.play.logCount;
    this.play.press(held, pressed);
    if (this.play.logCount > before) this.note([this.play.game.tick, held, pressed]);
  }

  send(command: Parameters<Play<M>["send"]>[0]): Outcome {
    const outcome = this.play.send(command);
    if (outcome.ok) this.note([this.play.game.tick, command as object]);
    return outcome;
  }

  record(): RunRecord {
    return { start: this.start, inputs: this.inputs, end: this.play.game.save() as object };
  }

  private advanceTo(tick: number): void {
    this.play.advance(tick - this.play.game.tick);
  }

  private note(input: Input): void {
    if (this.inputs.length === MOST_INPUTS) {
      this.start = this.play.game.save() as object;
      this.inputs = [];
    } else this.inputs.push(input);
  }
}
