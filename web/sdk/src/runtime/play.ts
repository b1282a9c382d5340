// The `play` request.
import type { AdvanceContext, Definition, Listening } from "../types.js";
import { addChance } from "./chances.js";
import { Fault, Refusal, requireNoRefusal, wrongResult } from "./faults.js";
import { firstIssue, fit, parseInput } from "./input.js";
import type { Job } from "./job.js";
import { prepareNotice, type Act } from "./notices.js";
import type { Chance, Heard, Order, Posted, Reply, Told } from "./protocol.js";
import { postedOf, sceneOf, toldOf } from "./scene.js";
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

type Playing = AdvanceContext<unknown, unknown, unknown> & { seat: number };

function requireInOrder(ticks: number[], verb: string, least: number, most: number): void {
  for (const tick of ticks) {
    if (!Number.isInteger(tick) || tick < least || tick > most) {
      throw new Fault(`it ${verb} on tick ${tick}, which is not from ${least} to ${most}`);
    }
    least = tick;
  }
}

/** One pass over a request's commands, from its state. */
class Run {
  readonly events: Heard[] = [];
  readonly chances: Chance[] = [];
  readonly told: Told[] = [];
  readonly posted: Posted[] = [];
  readonly rewritten: [number, string][] = [];
  readonly state: object;
  tick: number;
  private readonly context: Playing;

  constructor(private readonly job: Job) {
    const { listen, chances, tick = 0 } = job.request;
    const hears = (level: Listening) =>
      listen === "all" || (listen !== undefined && level === listen);
    const emit = (event: unknown, level: Listening = "all") => {
      if (hears(level)) this.events.push([this.context.tick, job.writeMessage(event, "event")]);
    };
    this.state = job.takeState();
    this.tick = tick;
    const { inRoom, secretDice } = sceneOf(job);
    this.context = {
      content: job.content,
      tick,
      seat: 0,
      inRoom,
      secretDice,
      emit,
      hears,
      reportChance: (kind, probability, lucky) => {
        if (chances) addChance(this.chances, this.context.tick, kind, probability, lucky);
      },
      tell: (audience, event) => {
        if (inRoom) this.told.push(toldOf(job, this.context.tick, audience, event));
      },
      post: (to, body) => void this.posted.push(postedOf(job, to, body)),
    };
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
    const { context, events, told } = this;
    const heard = events.length;
    const toldBefore = told.length;
    context.tick = from;
    const result: unknown = this.job.game.advance!(context, this.state, count);
    if (result instanceof Promise) throw wrongResult(result, "nothing");
    const emittedOn = events.slice(heard).map(([tick]) => tick);
    const toldOn = told.slice(toldBefore).map(({ tick }) => tick);
    requireInOrder(emittedOn, "emitted", from, from + count);
    requireInOrder(toldOn, "told", from, from + count);
  }

  private prepareCommand(order: Order, index: number): Act {
    const { job, context, state } = this;
    const { game } = job;
    job.enter("in the command's schema", context);
    const input = parseInput(order.command ?? "", "the command");
    const shortest = JSON.stringify(input);
    const command = commandOf(game, order, input);
    job.enter(order.server ? "in applyServerCommand" : "in apply", context);
    return () => {
      if (order.server) {
        requireNoRefusal(game.applyServerCommand!(context, state, command), "a server command");
      } else {
        const refusal = refusalOf(game.apply(context, state, command));
        if (refusal) return refusal;
      }
      if (shortest !== order.command) this.rewritten.push([index, shortest]);
      return undefined;
    };
  }

  /** Gives why the order was not applied, if it was not, and whether the state may have changed. */
  apply(order: Order, index: number): { reply: Reply; spoilt: boolean } | undefined {
    const { job, context, state } = this;
    let began = false;
    context.seat = order.seat ?? 0;
    try {
      const act = order.notice
        ? prepareNotice(job, context, state, order)
        : this.prepareCommand(order, index);
      began = true;
      const refusal = act();
      return refusal ? { reply: { refusal }, spoilt: true } : undefined;
    } catch (thrown) {
      if (thrown instanceof Refusal) return { reply: { refusal: thrown.message }, spoilt: began };
      if (thrown instanceof Fault) throw thrown;
      return { reply: { refusal: job.tell(thrown), threw: true }, spoilt: began };
    } finally {
      context.seat = 0;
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
    chances: run.chances.length > 0 ? run.chances : undefined,
    rewritten: run.rewritten.length > 0 ? run.rewritten : undefined,
    told: run.told.length > 0 ? run.told : undefined,
    posted: run.posted.length > 0 ? run.posted : undefined,
    ...(stop ? stop.reply : readWanted(job, run.state, run.tick)),
    state,
  };
}
