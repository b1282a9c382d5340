// What a tab's page sees, whichever tab leads: one play, a status, news, and answers to its calls.
import { CLOSED, drawNonce } from "../driver.js";
import type { Messages } from "../json.js";
import type { Library } from "../library.js";
import type { Handle } from "../machine.js";
import type { Outcome, Play } from "../play.js";
import { changeOf, OPENING, Teller, type News } from "../sync-report.js";
import type { Sync } from "../sync.js";
import type { Frame, Moves, Request, Stop } from "./messages.js";
import { Outbox } from "./outbox.js";
import { Shown } from "./shown.js";

const SIGNED_OUT: Stop = { kind: "stopped", why: "signed-out", detail: "in another tab" };

export class Front {
  readonly outbox = new Outbox(drawNonce());
  shown?: Shown;
  status = OPENING;
  end?: "stopped" | "closed";
  readonly #teller: Teller<Messages>;
  readonly #requests = new Map<Request, (answer: boolean) => void>();
  #leaderStatus = OPENING;
  #untold: News[] = [];
  #stop?: Stop;

  constructor(
    private readonly library: Library,
    private readonly owner: Handle,
    private readonly send: Sync["send"],
    tell: (news: News) => void,
  ) {
    this.#teller = new Teller(tell);
  }

  get requests(): Request[] {
    return [...this.#requests.keys()];
  }

  /** What a command is told while the game takes none. */
  get refusal(): Outcome {
    if (this.end === "closed") return CLOSED;
    const reason = this.end ? "the game has stopped" : "the game is waiting for the server";
    return { ok: false, reason };
  }

  request(call: Request["call"]): Promise<boolean> {
    return new Promise((resolve) => this.#requests.set({ id: drawNonce(), call }, resolve));
  }

  /** `commands` are those that may lead to it from what is shown. */
  show(play: Play, commands: Moves["commands"] = []): void {
    if (this.shown?.show(play, commands) === false) return;
    this.shown ??= new Shown(this.library, this.owner, play);
    if (play.game.alwaysOn) this.shown.route = this.send;
    this.#untold.unshift({ kind: "opened", play: this.shown });
  }

  note(news: News[]): void {
    this.#untold.push(...news);
  }

  take(frame: Frame): void {
    const { taken, stop, isClosed } = frame;
    const isLast = stop !== undefined || isClosed;
    this.#leaderStatus = frame.status;
    this.note(frame.news);
    // There will be no next leader, and the library accounts for all that this one took.
    this.note(this.outbox.settle(taken, isLast ? taken : frame.secured));
    if (isLast && !this.end) {
      const hasClosed = isClosed && this.requests.some(({ call }) => call === "close");
      this.end = isClosed ? "closed" : "stopped";
      this.#stop = hasClosed ? undefined : (stop ?? SIGNED_OUT);
      this.note(this.outbox.abandon("the game has stopped"));
    }
    this.#answer(({ id }) => frame.answers[id] ?? (isLast ? isClosed : undefined));
    this.shown?.showTruth();
    try {
      for (const { command } of this.outbox.untaken) this.shown?.attempt(command);
    } catch {
      // The leader will hand it back.
    }
  }

  /** Unless `isCurrent`, the play is not yet the one that the news is about, so that waits. */
  tell(isCurrent: boolean): void {
    const before = this.status;
    const status = (this.status = { ...this.#leaderStatus });
    const waiting = this.outbox.unloggedCount;
    status.unsent += waiting;
    status.unstored += waiting;
    if (waiting > 0 && status.state === "saved") status.state = "saving";
    if (!isCurrent) Object.assign(status, { state: "catching-up", playable: false });
    if (this.#stop) Object.assign(status, { state: "stopped", playable: false });
    this.#teller.tell([
      ...(isCurrent ? this.#untold.splice(0) : []),
      ...changeOf<Messages>(before, status),
      ...(this.#stop && before.state !== "stopped" ? [this.#stop] : []),
    ]);
  }

  release(): void {
    this.end ??= "stopped";
    this.shown?.release();
    this.#answer(() => false);
  }

  #answer(answerOf: (request: Request) => boolean | undefined): void {
    for (const [request, resolve] of this.#requests) {
      const answer = answerOf(request);
      if (answer === undefined) continue;
      this.#requests.delete(request);
      resolve(answer);
    }
  }
}
