// Keeps a game that is played here in step with the true save. It draws nothing and sets no timer,
// so it runs the same in a page and in a test.
import type { Games, idle, Input, Library, Outcome, Play } from "@reprise/client";
import {
  ApiError,
  type CatchUpRequest,
  type CommitRequest,
  type SaveReply,
  type Write,
} from "../api.js";
import { fromBase64, isTransient, toBase64, type Call } from "./call.js";

const SAVE_EVERY_MS = 10_000;
const RETRY_AFTER_MS = 3000;
/** Longer than this is an absence. A hidden tab's timers may fire only once a minute. */
const GAP_MS = 120_000;
const TICK_MS = 100;
const RECORDING_BYTES = 256 * 1024;

export type IdlePlay = Play<Games["idle"]>;

export interface Clock {
  /** Never jumps, but may stand still while the machine sleeps. */
  steady(): number;
  /** Only ever used to notice such a sleep. */
  wall(): number;
}

export type News =
  /** A new play, or a new content pack: whatever draws the game must begin again. */
  | { kind: "opened"; play: IdlePlay }
  | { kind: "saved" }
  | { kind: "offline" }
  | { kind: "returned"; recaps: idle.Recap[]; lostMs: number }
  | { kind: "patched" }
  | { kind: "landed"; command: idle.Command }
  /** The server's save differed, and has taken the place of ours. */
  | { kind: "corrected" }
  /** A command did not reach the true save. */
  | { kind: "dropped"; reason: string }
  | { kind: "stopped"; why: "superseded" | "signed-out" | "failed"; detail?: string };

export interface SyncOptions {
  library: Library;
  call: Call;
  clock: Clock;
  /** Random, and new for each page. */
  device: string;
  tell(news: News): void;
}

interface Commit {
  request: CommitRequest;
  commands: number;
  recording: Uint8Array;
}

export class Sync {
  private play?: IdlePlay;
  private counter = "0";
  private pack = "";
  /** While away, nothing is played here until the server has resolved the absence. */
  private phase: "playing" | "away" | "stopped" = "away";
  private requests = 0;
  /** A write that has had no answer. Nothing else is sent until it has. */
  private unanswered: { commit?: Commit; catchUp?: CatchUpRequest } = {};
  private exchange?: Promise<void>;
  private nextExchange = 0;
  private lastWall = 0;
  private lostMs = 0;

  constructor(private readonly options: SyncOptions) {}

  /** Call it often. It plays the ticks that are due, and saves when it is time. */
  async update(): Promise<void> {
    this.advance();
    if (!this.exchange && this.options.clock.steady() >= this.nextExchange) await this.begin();
  }

  send(command: Input<idle.Command>): Outcome {
    this.advance();
    if (this.play && this.phase === "playing") return this.play.send(command);
    return { ok: false, reason: "the game is waiting for the server" };
  }

  /** Saves all that has been played so far, and says whether it could. */
  async save(): Promise<boolean> {
    while (this.exchange) await this.exchange;
    this.advance();
    await this.begin();
    return this.phase === "playing" && !this.unanswered.commit;
  }

  /** Unique among this player's requests. */
  newRequestId(): string {
    return `${this.options.device}-${++this.requests}`;
  }

  private advance(): void {
    if (!this.play || this.phase !== "playing") return;
    const { clock } = this.options;
    const due = this.play.ticksDue(clock.steady());
    const slept = clock.wall() - this.lastWall;
    this.lastWall = clock.wall();
    if (Math.max(due * TICK_MS, slept) > GAP_MS) {
      this.phase = "away";
      this.nextExchange = 0;
    } else {
      this.play.advance(due);
    }
  }

  private async begin(): Promise<void> {
    this.exchange = this.talk();
    await this.exchange;
    this.exchange = undefined;
  }

  private async talk(): Promise<void> {
    let pause = SAVE_EVERY_MS;
    try {
      if (this.unanswered.commit) await this.commit();
      do {
        // A catch-up starts from the stored save, so the last commands before a gap go first.
        const wasAway = this.phase === "away";
        if (!this.unanswered.catchUp) await this.commit();
        if (wasAway && this.phase === "away") await this.catchUp();
      } while (this.phase === "away");
    } catch (error) {
      pause = RETRY_AFTER_MS;
      if (isTransient(error)) this.options.tell({ kind: "offline" });
      else if (error instanceof ApiError && error.status === 401) this.stop("signed-out");
      else this.stop("failed", error instanceof Error ? error.message : String(error));
    }
    this.nextExchange = this.phase === "stopped" ? Infinity : this.options.clock.steady() + pause;
  }

  private async commit(): Promise<void> {
    const { play } = this;
    if (!play || this.phase === "stopped") return;
    const commit = (this.unanswered.commit ??= {
      request: {
        ...this.newRequest(),
        counter: this.counter,
        log: JSON.stringify(play.log()),
        claim: JSON.stringify(play.game.save()),
      },
      commands: play.logCount,
      recording: play.recording(),
    });
    const reply = await this.options.call("commit", commit.request);
    const { outcome, head } = reply;
    const received = this.options.clock.steady();
    if (outcome === "superseded") {
      this.stop("superseded");
    } else if (outcome === "outdated") {
      this.phase = "away";
    } else {
      await this.loadPack(head.contentHash);
      const answered = reply.illegalIndex === undefined ? commit.commands : reply.illegalIndex + 1;
      // Play went on meanwhile, and rebasing keeps it. That is no use if it ran ahead of the clock,
      // or if it followed from a save that has been replaced.
      if (outcome === "ahead" || outcome === "stale") this.open(head.save);
      else this.rebase(play, head.save, answered);
      this.adopt(reply, received);
      if (outcome !== "accepted") this.options.tell({ kind: "corrected" });
      if (reply.wantsRecording) await this.upload(head.counter, commit.recording);
    }
    this.unanswered = {};
  }

  private async catchUp(): Promise<void> {
    this.unanswered.catchUp ??= { ...this.newRequest(), onlyIfWriter: this.play !== undefined };
    const reply = await this.options.call("catch-up", this.unanswered.catchUp);
    const received = this.options.clock.steady();
    if (reply.superseded) return this.stop("superseded");
    await this.loadPack(reply.head.contentHash);
    this.unanswered = {};
    this.phase = "playing";
    this.lastWall = this.options.clock.wall();
    if (this.play?.logCount) {
      this.options.tell({ kind: "dropped", reason: "the game was updated before it was saved" });
    }
    this.open(reply.head.save);
    this.adopt(reply, received);
    const recaps = reply.recaps.map((json) => JSON.parse(json) as idle.Recap);
    this.options.tell({ kind: "returned", recaps, lostMs: this.lostMs });
    this.lostMs = 0;
  }

  private async loadPack(hash: string): Promise<void> {
    if (hash === this.pack) return;
    const { files } = await this.options.call("content", { hash });
    const pack = files.map(({ name, data }) => ({ name, data: fromBase64(data) }));
    this.options.library.addContent("idle", pack);
  }

  private open(save: string): void {
    const old = this.play;
    this.play = this.options.library.openSave(save).as("idle");
    this.play.record("fields", RECORDING_BYTES);
    this.options.tell({ kind: "opened", play: this.play });
    old?.free();
  }

  private rebase(play: IdlePlay, save: string, answered: number): void {
    const { refusals } = play.rebase(save, answered);
    if (play.game.envelope().contentHash !== this.pack) this.options.tell({ kind: "opened", play });
    for (const { reason } of refusals) this.options.tell({ kind: "dropped", reason });
  }

  private adopt({ head, serverCommands, lostMs, now }: SaveReply, received: number): void {
    const patched = this.pack !== "" && this.pack !== head.contentHash;
    this.lostMs += lostMs;
    this.counter = head.counter;
    this.pack = head.contentHash;
    this.play?.setClock(now, received);
    this.options.tell({ kind: "saved" });
    if (patched) this.options.tell({ kind: "patched" });
    for (const json of serverCommands) {
      this.options.tell({ kind: "landed", command: JSON.parse(json) as idle.Command });
    }
  }

  /** It is only evidence, so play does not depend on its arriving. */
  private async upload(counter: string, recording: Uint8Array): Promise<void> {
    await this.options.call("recording", { counter, replay: toBase64(recording) }).catch(() => {});
  }

  private newRequest(): Write {
    return { requestId: this.newRequestId(), device: this.options.device };
  }

  private stop(why: "superseded" | "signed-out" | "failed", detail?: string): void {
    this.phase = "stopped";
    this.options.tell({ kind: "stopped", why, detail });
  }
}
