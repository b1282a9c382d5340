// The `play` request.
import type { AdvanceContext, Definition, Level } from "../types.js";
import { Fault, Refusal, wrongResult } from "./faults.js";
import { firstIssue, fit, parseInput } from "./input.js";
import type { Job } from "./job.js";
import type { Heard, Order, Reply } from "./protocol.js";
import { invalidity, readWanted, refusalOf } from "./wanted.js";
import { checkState } from "./write.js";

const STEPS_AT_ONCE = 64;
const ADVANCE_AT_ONCE = 16_384;

/** What the command's schema makes of it. */
function commandOf(game: Definition, { command: text = "", server }: Order, input: unknown) {
  if (server) {
    const result = game.serverCommand && fit(game.serverCommand, input);
    if (result && !result.issues) return result.value;
    const why = result ? firstIssue(result.issues) : "the game has none";
    throw new Refusal(`this is not a server command: ${why}`);
  }
  const result = fit(game.command, input);
  if (!result.issues) return result.value;
  if (game.serverCommand && !fit(game.serverCommand, JSON.parse(text)).issues) {
    throw new Refusal("only the server may give this command");
  }
  throw new Refusal(firstIssue(result.issues));
}

function makeSteps(game: Definition, context: Playing, state: object, from: number, to: number) {
  for (let tick = from + 1; tick <= to; tick++) {
    context.tick = tick;
    const result: unknown = game.step!(context, state);
    if (result !== undefined && result instanceof Promise) throw wrongResult(result, "nothing");
  }
}

type Playing = AdvanceContext<unknown>;

/** One pass over a request's commands, from its state. */
class Run {
  readonly events: Heard[] = [];
  readonly rewritten: [number, string][] = [];
  readonly state: object;
  tick: number;
  private readonly context: Playing;

  constructor(private readonly job: Job) {
    const { listen, tick = 0 } = job.request;
    const hears = (level: Level) => listen === "all" || (listen !== undefined && level === listen);
    const emit = (event: unknown, level: Level = "all") => {
      if (hears(level)) this.events.push([this.context.tick, job.writeMessage(event, "event")]);
    };
    this.state = job.takeState();
    this.tick = tick;
    this.context = { content: job.content, tick, emit, hears };
  }

  makeTicks(until: number): void {
    const { job, context, state } = this;
    const { game, request, rules } = job;
    const stepping = request.plain === true || request.listen === "all";
    if (game.step && (stepping || !game.advance)) {
      job.enter("in step", context);
      for (let tick = this.tick; tick < until; tick += STEPS_AT_ONCE) {
        makeSteps(game, context, state, tick, Math.min(until, tick + STEPS_AT_ONCE));
        rules.progress();
      }
    } else if (game.advance) {
      job.enter("in advance", context);
      const most = stepping ? 1 : ADVANCE_AT_ONCE;
      for (let tick = this.tick; tick < until; tick += most) {
        this.advance(tick, Math.min(most, until - tick));
        rules.progress();
      }
    }
    context.tick = this.tick = Math.max(this.tick, until);
  }

  private advance(from: number, count: number): void {
    const { context, events } = this;
    const heard = events.length;
    context.tick = from;
    const result: unknown = this.job.game.advance!(context, this.state, count);
    if (result instanceof Promise) throw wrongResult(result, "nothing");
    let least = from;
    for (const [tick] of events.slice(heard)) {
      if (!Number.isInteger(tick) || tick < least || tick > from + count) {
        throw new Fault(
          `it emitted on tick ${tick}, which is not from ${least} to ${from + count}`,
        );
      }
      least = tick;
    }
  }

  /** Gives why the command was not applied, if it was not, and whether the state may have changed. */
  apply(order: Order, index: number): { reply: Reply; spoilt: boolean } | undefined {
    const { job, context, state } = this;
    const { game } = job;
    let began = false;
    try {
      job.enter("in the command's schema", context);
      const input = parseInput(order.command ?? "", "the command");
      const shortest = JSON.stringify(input);
      const command = commandOf(game, order, input);
      began = true;
      if (order.server) {
        job.enter("in applyServerCommand", context);
        const result: unknown = game.applyServerCommand!(context, state, command);
        if (typeof result === "string" || result instanceof Promise) {
          throw wrongResult(result, "nothing, since a server command cannot be refused");
        }
      } else {
        job.enter("in apply", context);
        const refusal = refusalOf(game.apply(context, state, command));
        if (refusal) return { reply: { refusal }, spoilt: true };
      }
      if (shortest !== order.command) this.rewritten.push([index, shortest]);
      return undefined;
    } catch (thrown) {
      if (thrown instanceof Refusal) return { reply: { refusal: thrown.message }, spoilt: began };
      if (thrown instanceof Fault) throw thrown;
      return { reply: { refusal: job.tell(thrown), threw: true }, spoilt: began };
    }
  }

  /** Plays the orders, and then on to `until`. It stops at one that is not applied. */
  play(orders: Order[], until: number) {
    for (const [index, order] of orders.entries()) {
      this.makeTicks(order.tick ?? 0);
      // An honest client has just saved. A log must get no command past a state that it could not.
      if (index > 0 || this.tick !== (this.job.request.tick ?? 0)) {
        this.job.enter("after play", this);
        checkState(this.state, this.job.rules.classes);
      }
      const stop = this.apply(order, index);
      if (stop) return { ...stop, index };
      this.job.rules.progress();
    }
    this.makeTicks(until);
    return undefined;
  }
}

export function play(job: Job): Reply {
  const { commands = [], until = 0 } = job.request;
  let run = new Run(job);
  const stop = run.play(commands, until);
  if (stop?.spoilt) {
    // Refusals are rare, so playing again costs less than a copy before each command would.
    const { tick } = run;
    run = new Run(job);
    if (run.play(commands.slice(0, stop.index), tick)) {
      throw new Fault(
        "it took a command and then refused it; do the rules keep state in a module?",
      );
    }
  }
  job.enter("after play", run);
  const state = job.writeState(run.state);
  // Once stored, it could never be opened again, not even by rules that would mend it.
  const why = invalidity(job, run.state, run.tick);
  if (why) throw new Fault(`it refuses a state that play has reached: ${why}`);
  return {
    applied: stop ? stop.index : commands.length,
    events: run.events.length > 0 ? run.events : undefined,
    rewritten: run.rewritten.length > 0 ? run.rewritten : undefined,
    ...(stop ? stop.reply : readWanted(job, run.state, run.tick)),
    state,
  };
}
