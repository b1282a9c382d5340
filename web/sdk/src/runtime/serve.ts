// Makes a bundle's default export, which answers the requests of docs/workers.md.
import { checkDefinition } from "../check-definition.js";
import type { Cipher } from "../math/secret-dice.js";
import type { Bundle, Definition } from "../types.js";
import { calls } from "./calls.js";
import { Classes } from "./classes.js";
import { loadContent } from "./content.js";
import { Fault, Refusal, sketch, type Trace } from "./faults.js";
import { Job, type Rules } from "./job.js";
import { join, PROTOCOL, split, type Reply, type Request } from "./protocol.js";
import { readTagged } from "./read.js";

const MOST_PACKS = 16;
// A guild may be open for years, and with no `step` has nothing to show for most of them.
const IDLE_KEYFRAME_TICKS = 3_600_000;
// Enough to reach the studio's own frame from the bottom of a library's overflowing stack.
const MOST_FRAMES = 50_000;

function describeRoom(room: NonNullable<Definition["room"]>) {
  const { seats, ticksPerSecond = 1, sharedDice, spectators, followsPatches, alsoAlone } = room;
  const flags = { spectators, followsPatches, alsoAlone };
  return {
    seats,
    roomTicksPerSecond: ticksPerSecond,
    brings: room.brings && `${room.brings.game}/${room.brings.question}`,
    sharedDice,
    ...flags,
  };
}

function describe(game: Definition, files: Record<string, string>): Reply {
  const { room } = game;
  const isIdle = !game.step && !game.advance;
  const has: string[] = [
    ...(["advance", "recap", "importSave", "room", "mail"] as const).filter((name) => game[name]),
    // Any number of its ticks can be skipped.
    ...(isIdle ? ["advance"] : []),
    ...(room?.view ? ["view"] : []),
  ];
  return {
    protocol: PROTOCOL,
    name: game.name,
    summary: game.summary ?? "",
    rulesVersion: game.rulesVersion,
    clock: game.clock ?? "none",
    ticksPerSecond: game.ticksPerSecond ?? 0,
    keyframeTicks: game.keyframeTicks ?? (room && isIdle ? IDLE_KEYFRAME_TICKS : 3600),
    keys: game.keys ?? "",
    has,
    ...(room && describeRoom(room)),
    questions: Object.entries(game.questions ?? {}).map(([name, question]) => ({
      name,
      summary: question.summary,
      saves: question.saves ?? 0,
      long: question.long ?? false,
    })),
    files,
  };
}

class Server {
  /** Contents by their packs' numbers, with the one used longest ago first. */
  private readonly packs = new Map<number, unknown>();
  private latest: number | undefined;

  constructor(
    private readonly rules: Rules,
    private readonly builtIn: Record<string, string>,
  ) {}

  reply(message: string): string {
    // The host's setting is put back before it can see the change.
    const frames = Error.stackTraceLimit;
    if (frames !== undefined) Reflect.set(Error, "stackTraceLimit", MOST_FRAMES);
    let job: Job | undefined;
    try {
      job = new Job(this.rules, ...split<Request>(message));
      const { state, ...header } = this.answer(job);
      return join(header, state);
    } catch (thrown) {
      if (thrown instanceof Refusal) return join({ refused: thrown.message });
      return join({ failed: job ? job.tell(thrown) : "the request's header is not JSON" });
    } finally {
      if (frames !== undefined) Reflect.set(Error, "stackTraceLimit", frames);
    }
  }

  private answer(job: Job): Reply {
    const { call, pack = 0, files } = job.request;
    if (call === "describe") return describe(job.game, this.builtIn);
    const answer = calls.get(call);
    if (!answer && call !== "load") throw new Fault(`there is no call ${sketch(call)}`);
    if (files || !answer) {
      job.enter("in content");
      const { content, problems, read } = loadContent(job, files ?? {});
      if (problems.length === 0) this.keep(pack, content);
      else this.packs.delete(pack);
      if (!answer) return { problems, read };
      if (problems[0]) throw new Fault(`${problems[0].file}: ${problems[0].message}`);
    }
    if (!job.game.content) return answer(job);
    if (!this.packs.has(pack)) return { needsFiles: true };
    job.content = this.packs.get(pack);
    if (pack !== this.latest) this.keep(pack, job.content);
    return answer(job);
  }

  private keep(pack: number, content: unknown): void {
    this.packs.delete(pack);
    this.packs.set(pack, content);
    this.latest = pack;
    if (this.packs.size > MOST_PACKS) this.packs.delete(this.packs.keys().next().value!);
  }
}

export function makeBundle(
  game: unknown,
  files: [string, string][],
  trace: Trace,
  cipher?: Cipher,
): Bundle {
  checkDefinition(game);
  const classes = new Classes(game.classes);
  return {
    serve(progress = () => {}) {
      const server = new Server(
        { game, classes, trace, progress, cipher },
        Object.fromEntries(files),
      );
      return (request) => server.reply(request);
    },
    locate: (stack) => trace(String(stack)).place,
    parse: (text) => readTagged(text, classes),
  };
}
