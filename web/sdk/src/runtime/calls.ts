// The requests that have a pack, but for `load`. docs/workers.md says what each holds.
import { Dice, streamName } from "../math/dice.js";
import type { Schema } from "../types.js";
import { problemOf } from "./content.js";
import { Fault, Refusal, sketch, wrongResult } from "./faults.js";
import { Imprint } from "./imprint.js";
import { firstIssue, fit, parseInput, readOptional } from "./input.js";
import type { Job } from "./job.js";
import { look, seatPicture } from "./look.js";
import { play } from "./play.js";
import type { Reply } from "./protocol.js";
import { readEvents, readState, requireWritable } from "./read.js";
import { sceneOf } from "./scene.js";
import { invalidity, readWanted, refusalOf, ticksOf } from "./wanted.js";
import { DEEPEST_STATE } from "./write.js";

const WAIT_WITH_NO_BOT = 1_000_000_000;

function requireValid(job: Job, state: object, tick: number): void {
  const why = invalidity(job, state, tick);
  if (why) throw new Refusal(why);
}

function unlessRefused<Result>(result: Result | string): Result {
  if (typeof result === "string") throw new Refusal(refusalOf(result));
  return result;
}

function requireObject(result: unknown, shape: string): void {
  if (typeof result !== "object" || !result || result instanceof Promise) {
    throw wrongResult(result, shape);
  }
}

function audit(job: Job): Reply {
  job.enter("in audit");
  const problems = job.game.audit ? job.game.audit(job.content) : [];
  if (!Array.isArray(problems)) throw wrongResult(problems, "an array of problems");
  return { problems: problems.map(problemOf) };
}

function start(job: Job): Reply {
  const { game, request, content } = job;
  if (game.room && !game.room.alsoAlone && !request.key) {
    throw new Refusal(`${game.name} is played only in a room; \`reprise room create\` starts one`);
  }
  job.enter("in the setup's schema");
  const setup = readOptional(game.setup, request.setup, "setup");
  job.enter("in start");
  const made = game.start(
    { content, seed: BigInt(request.seed ?? 0), ...sceneOf(job) },
    setup.value,
  );
  const state = job.writeState(job.state(unlessRefused(made)));
  // What `start` gave may be a constant of its module, which nothing should have a chance to change.
  const why = invalidity(job, readState(state, job.rules.classes), 0);
  if (why) throw new Fault(`it refuses the state that start made: ${why}`);
  return { setup: setup.text, state };
}

/** An arrow with no parameters, such as most games' `cap`, has no way to reach its arguments. */
function seesState(callback: unknown): boolean {
  return typeof callback === "function" && !String(callback).startsWith("() =>");
}

function open(job: Job): Reply {
  const { game, rules, stateText: text } = job;
  const { tick = 0, want = [] } = job.request;
  const state = job.takeState();
  requireWritable(state, text);
  const isSeen = ["validate", ...want].some((name) => seesState(Reflect.get(game, name)));
  const imprint = isSeen ? new Imprint(state, rules.classes) : undefined;
  requireValid(job, state, tick);
  const reply = readWanted(job, state, tick);
  if (imprint?.holds() ?? true) rules.opened = { text, state };
  return reply;
}

function read(job: Job): Reply {
  return readWanted(job, job.takeState(), job.request.tick ?? 0);
}

/** One that a player may give is a player's, since a server command in their log is a forgery. */
function issuer(job: Job): Reply {
  const { command, serverCommand } = job.game;
  const misfit = (schema: Schema) => {
    try {
      const { issues } = fit(schema, parseInput(job.request.command ?? "", "the command"));
      return issues && firstIssue(issues);
    } catch (thrown) {
      if (thrown instanceof Fault) throw thrown;
      return thrown instanceof Refusal ? thrown.message : job.tell(thrown);
    }
  };
  job.enter("in the command's schema");
  if (serverCommand === undefined || misfit(command) === undefined) return { server: false };
  const why = misfit(serverCommand);
  if (why !== undefined) throw new Refusal(`it is not a server command: ${why}`);
  return { server: true };
}

function commandText(job: Job, command: unknown): string | undefined {
  return command === undefined ? undefined : job.writeMessage(command, "command");
}

function bot(job: Job): Reply {
  const { game, request } = job;
  if (!game.bot) return { wait: WAIT_WITH_NO_BOT };
  const state = job.takeState();
  const dice = new Dice(request.seed ?? 0, streamName("bot") + BigInt(request.move ?? 0));
  const move = game.bot({ ...job.reading("in bot"), seat: request.seat ?? 0 }, state, dice);
  requireObject(move, "{ command, wait }");
  const stray = Object.keys(move).find((key) => key !== "command" && key !== "wait");
  if (stray) throw new Fault(`it returned the key ${sketch(stray)}, not { command, wait }`);
  return { wait: ticksOf(move.wait ?? 1, "its wait"), command: commandText(job, move.command) };
}

function press(job: Job): Reply {
  const { held = "", pressed = "" } = job.request;
  const state = job.takeState();
  const command = job.game.press?.(job.reading("in press"), state, { held, pressed });
  return { command: commandText(job, command) };
}

function adopt(job: Job): Reply {
  const { game, rules } = job;
  const { tick = 0, fromVersion } = job.request;
  let state: object;
  if (fromVersion && game.migrate) {
    const old = readState(job.stateText, rules.classes, true);
    const made = job.state(
      unlessRefused(game.migrate(old, fromVersion, job.reading("in migrate"))),
    );
    job.enter("after migrate");
    state = readState(job.writeState(made), rules.classes);
  } else {
    state = job.takeState();
  }
  const result: unknown = game.settle?.(job.reading("in settle"), state);
  if (result instanceof Promise) throw wrongResult(result, "nothing");
  job.enter("after settle");
  const text = job.writeState(state);
  requireValid(job, state, tick);
  return { state: text };
}

function importSave(job: Job): Reply {
  const { game, request, content } = job;
  if (!game.importSave) throw new Refusal(`${game.name} has no importer`);
  const json = parseInput(request.file ?? "", "the file", DEEPEST_STATE);
  job.enter("in importSave");
  const made = unlessRefused(game.importSave({ content, seed: BigInt(request.seed ?? 0) }, json));
  requireObject(made, "{ state }, or a string that says why it refuses");
  const { timeMs = 0, notes = [] } = made;
  if (!Number.isSafeInteger(timeMs)) {
    throw new Fault(`its timeMs is ${sketch(timeMs)}, and must be a whole number`);
  }
  const tick = ticksOf(made.tick ?? 0, "its tick");
  const state = job.writeState(job.state(made.state));
  const reply = { tick, timeMs, notes: notes.map(String), state };
  requireValid(job, readState(state, job.rules.classes), tick);
  return reply;
}

function savedOf(job: Job, { tick = 0, state }: { tick?: number; state: string }) {
  return { tick, state: readState(state, job.rules.classes) };
}

function ask(job: Job): Reply {
  const { game, request, rules } = job;
  const { question: name = "", saves = [] } = request;
  const question = Object.hasOwn(game.questions ?? {}, name) && game.questions?.[name];
  if (!question) throw new Refusal(`${game.name} has no question called ${sketch(name)}`);
  if (saves.length !== (question.saves ?? 0)) {
    throw new Refusal(`${name} is about ${question.saves ?? 0} saves, not ${saves.length}`);
  }
  const subjects = saves.map((save) => savedOf(job, save));
  job.enter(`in the schema of the question ${name}`);
  const asked = readOptional(question.request, request.request, "request").value;
  job.enter(`in the question ${name}`);
  const context = { content: job.content, tick: subjects[0]?.tick ?? 0, progress: rules.progress };
  const answer = unlessRefused(question.answer(context, asked, ...subjects));
  return { answer: job.writeMessage(answer, "answer") };
}

function recap(job: Job): Reply {
  const { game, request, rules } = job;
  if (!game.recap) throw new Refusal(`${game.name} has no recap`);
  const before = savedOf(job, request.before!);
  const after = { tick: request.tick ?? 0, state: job.takeState() };
  const events = readEvents(request.events, rules.classes);
  const told = game.recap(job.reading("in recap"), before, after, events);
  if (typeof told?.text !== "string") throw wrongResult(told, "{ text }, perhaps with data");
  return { data: job.writeMessage(told.data ?? {}, "data"), text: told.text };
}

export const calls = new Map<string, (job: Job) => Reply>(
  Object.entries({
    audit,
    start,
    open,
    read,
    play,
    issuer,
    bot,
    press,
    adopt,
    import: importSave,
    ask,
    recap,
    look,
    seatPicture,
  }),
);
