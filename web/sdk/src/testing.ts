// Plays a built bundle in a studio's own tests, with no `reprise` program. It sends the requests
// that a server would, so every state is written and checked, and a fault throws with its line.
import type { Seed } from "./math/dice.js";
import { join, split, type Reply, type Request, type Want } from "./runtime/protocol.js";
import type { Bundle, GameTypes, Timed } from "./types.js";

const MOST_MOVES_PER_TICK = 256;

export interface PackOptions {
  /** Laid over the built-in pack. A value that is not a string stands for its JSON. */
  files?: Record<string, unknown>;
}

export interface PlayOptions extends PackOptions {
  /** Which events to gather: the notable ones unless given. Hearing all means stepping. */
  listen?: "notable" | "all";
}

/** A bundle with one pack loaded. */
class Worker {
  readonly rulesVersion: number;
  private readonly serve: (request: string) => string;

  constructor(rules: Bundle, options: PackOptions) {
    this.serve = rules.serve();
    const described = this.call({ call: "describe" });
    this.rulesVersion = described.rulesVersion as number;
    const files = { ...(described.files as Record<string, string>) };
    for (const [name, file] of Object.entries(options.files ?? {})) {
      files[name] = typeof file === "string" ? file : JSON.stringify(file);
    }
    const { problems = [] } = this.call({ call: "load", files });
    const lines = problems.map((problem) => Object.values(problem).filter(Boolean).join(": "));
    if (lines.length > 0) throw new Error(lines.join("\n"));
  }

  call(request: Request, state?: string): Reply & { state: string } {
    const [reply, text] = split<Reply>(this.serve(join(request, state)));
    const why = reply.failed ?? reply.refused ?? (reply.threw ? reply.refusal : undefined);
    if (why !== undefined) throw new Error(why);
    return { ...reply, state: text };
  }
}

/** One player's game. Anything that the rules fail at or throw is thrown. */
export class TestGame<Types extends GameTypes = GameTypes> {
  /** Those heard so far. */
  readonly events: Timed<Types["Event"]>[] = [];

  private constructor(
    private readonly rules: Bundle<Types>,
    private readonly worker: Worker,
    private readonly options: PlayOptions,
    private saved: { text: string; tick: number },
  ) {}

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

  /** The state as it is saved. */
  get text(): string {
    return this.saved.text;
  }

  /** A copy of the state, with its classes. */
  get state(): Types["State"] {
    return this.rules.parse(this.text);
  }

  get tick(): number {
    return this.saved.tick;
  }

  get cap(): number | undefined {
    return this.read("cap").cap;
  }

  get finished(): boolean {
    return this.read("finished").finished ?? false;
  }

  get scores(): Record<string, bigint> {
    const { scores = [] } = this.read("scores");
    return Object.fromEntries(scores.map(([name, value]) => [name, BigInt(value)]));
  }

  get picture(): string {
    return this.read("picture").picture ?? "";
  }

  /** Gives why the rules refuse the command, or nothing if they apply it. */
  send(command: Types["Command"]): string | undefined {
    return this.offer(JSON.stringify(command), false);
  }

  sendAsServer(command: Types["ServerCommand"]): string | undefined {
    return this.offer(JSON.stringify(command), true);
  }

  /** Makes ticks. With `plain` it steps, even if the game has an `advance`. */
  advance(ticks: number, { plain = false } = {}): this {
    if (!Number.isSafeInteger(ticks) || ticks < 0) {
      throw new RangeError(`advance takes a whole number of ticks from 0, not ${ticks}`);
    }
    this.play({ until: this.tick + ticks, plain });
    return this;
  }

  /** Lets the bot play, move for move as `reprise run` does. Its commands must not be refused. */
  bot(ticks: number, seed: Seed = 1): this {
    const until = this.tick + ticks;
    for (let moves = 0; this.tick < until;) {
      const move = String((BigInt(this.tick) << 16n) + BigInt(moves++));
      const reply = this.call({ call: "bot", seed: String(seed), move });
      const { command, wait } = reply as { command?: string; wait?: number };
      const refusal = command && this.offer(command, false);
      if (refusal) {
        throw new Error(
          `on tick ${this.tick} the rules refused their bot's ${command}: ${refusal}`,
        );
      }
      if (!wait && moves < MOST_MOVES_PER_TICK) continue;
      moves = 0;
      this.advance(Math.min(wait || 1, until - this.tick));
    }
    return this;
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
    const { tick } = this;
    const from = this.worker.rulesVersion;
    if (from > worker.rulesVersion) {
      throw new Error(`a game cannot move from rules ${from} back to ${worker.rulesVersion}`);
    }
    const fromVersion = from === worker.rulesVersion ? undefined : from;
    const { state } = worker.call({ call: "adopt", tick, fromVersion }, this.text);
    return new TestGame(rules, worker, options, { text: state, tick });
  }

  private call(request: Request) {
    return this.worker.call({ ...request, tick: this.tick }, this.text);
  }

  private read(want: Want): Reply {
    return this.call({ call: "read", want: [want] });
  }

  private offer(command: string, server: boolean): string | undefined {
    return this.play({ until: this.tick, commands: [{ tick: this.tick, command, server }] });
  }

  private play(request: Partial<Request> & { until: number }): string | undefined {
    const listen = this.options.listen ?? "notable";
    const { state, events = [], refusal } = this.call({ call: "play", listen, ...request });
    this.saved = { text: state, tick: request.until };
    for (const [tick, event] of events) this.events.push({ tick, event: this.rules.parse(event) });
    return refusal;
  }
}
