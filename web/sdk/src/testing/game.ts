import type { Seed } from "../math/dice.js";
import type { Bundle, GameTypes } from "../types.js";
import { Played, scoresByName, type PlayOptions } from "./played.js";
import { Worker } from "./worker.js";

/** One player's game. Anything that the rules fail at or throw is thrown. */
export class TestGame<Types extends GameTypes = GameTypes> extends Played<Types> {
  /** Starts a new game, with the seed 1 unless given. */
  static start<Types extends GameTypes>(
    rules: Bundle<Types>,
    options: PlayOptions & { seed?: Seed; setup?: Types["Setup"] } = {},
  ): TestGame<Types> {
    const worker = new Worker(rules, options);
    const seed = String(options.seed ?? 1);
    const { state } = worker.call({ call: "start", seed, setup: JSON.stringify(options.setup) });
    return new TestGame(rules, worker, options, { text: state, tick: 0 });
  }

  /** Goes on from a state's JSON, such as another game's `text`, if `validate` takes it. */
  static open<Types extends GameTypes>(
    rules: Bundle<Types>,
    text: string,
    options: PlayOptions & { tick?: number } = {},
  ): TestGame<Types> {
    const worker = new Worker(rules, options);
    const { tick = 0 } = options;
    worker.call({ call: "open", tick }, text);
    return new TestGame(rules, worker, options, { text, tick });
  }

  get cap(): number | undefined {
    return this.read("cap").cap;
  }

  get scores(): Record<string, bigint> {
    return scoresByName(this.read("scores").scores);
  }

  get picture(): string {
    return this.read("picture").picture ?? "";
  }

  /** Gives why the rules refuse the command, or nothing if they apply it. */
  send(command: Types["Command"]): string | undefined {
    return this.offer({ command: JSON.stringify(command) });
  }

  /** Lets the bot play, move for move as `reprise run` does. Its commands must not be refused. */
  bot(ticks: number, { seed = 1 }: { seed?: Seed } = {}): this {
    return this.playBots(ticks, seed, () => [0]);
  }

  /** Asks a question about the given games, which may be none, this one, or two. */
  ask(question: string, request?: unknown, ...about: TestGame<Types>[]): unknown {
    const saves = about.map(({ tick, text }) => ({ tick, state: text }));
    const asked = { call: "ask", question, request: JSON.stringify(request), saves };
    return this.rules.parse(this.worker.call(asked).answer as string);
  }

  /** Gives this player's game under other rules, or another pack, as an upgrade would. */
  migrate<Next extends GameTypes>(rules: Bundle<Next>, options: PlayOptions = {}): TestGame<Next> {
    const worker = new Worker(rules, options);
    return new TestGame(rules, worker, options, this.adoptedBy(worker));
  }
}
