// The page's use of the client library's sync: it drives it, and keeps what it tells for drawing.
import {
  browserStorage,
  type Game,
  type Games,
  type idle,
  type Input,
  type Library,
  type News,
  type Refusal,
  type Sync,
  type SyncStatus,
} from "@reprise/client";
import { toBase64, transportOf, type Call } from "../call.ts";
import { notify } from "../kit/notices.tsx";
import { Store } from "../kit/store.ts";
import { sentence, TICK_MS } from "../kit/words.ts";
import { Catalog } from "./catalog.ts";
import { Hero } from "./hero.ts";

type Idle = Games["idle"];

const RECORDING_BYTES = 256 * 1024;
const MOST_HEARD = 200;
/** The hero is read afresh after an event or an order, and otherwise this often. */
const QUIET_TICKS = 10;
/** A shorter absence gets no recap. */
const AWAY_MS = 60_000;

export interface Heard {
  /** Counts up, and so tells two like events apart. */
  key: number;
  tick: number;
  event: idle.Event;
  /** The server's command that raised it, if one did. */
  cause?: idle.Command;
}

export interface Absence {
  /** One for each pack that the time passed under. */
  recaps: idle.Recap[];
  /** The recap of any time that passed under earlier rules, which comes only in words. */
  earlier: string;
  playedMs: number;
  lostToCapMs: number;
  /** What waited for the player meanwhile, such as bouts and deliveries. */
  arrived: Pick<Heard, "event" | "cause">[];
}

const NO_ABSENCE: Absence = { recaps: [], earlier: "", playedMs: 0, lostToCapMs: 0, arrived: [] };

/** What must not pass unseen while the tab is hidden. */
function isWeighty({ event }: Pick<Heard, "event">): boolean {
  const { died, stopped, settled, granted, revoked, rareDrop, trophy, ambushed } = event;
  return (
    !!(died ?? stopped ?? settled ?? granted ?? revoked ?? rareDrop ?? trophy) ||
    ambushed?.won === false
  );
}

export class Session {
  readonly hero = new Store<Hero | undefined>(undefined);
  /** The state at every tick, for what must move smoothly. */
  readonly live = new Store<idle.State | undefined>(undefined);
  /** The latest events, oldest first. */
  readonly heard = new Store<Heard[]>([]);
  readonly status = new Store<SyncStatus | undefined>(undefined);
  readonly absence = new Store<Absence | undefined>(undefined);
  readonly undone = new Store<Refusal[]>([]);
  readonly stop = new Store<Extract<News, { kind: "stopped" }> | undefined>(undefined);

  sync!: Sync<Idle>;
  #opened?: { game: Game<Idle>; catalog: Catalog };
  #lastKey = 0;

  private constructor(
    /** Their name in the register. */
    readonly player: string,
    readonly library: Library,
    private readonly call: Call,
  ) {}

  static async open(player: string, library: Library, call: Call): Promise<Session> {
    const session = new Session(player, library, call);
    session.sync = await library.openSync<Idle>({
      transport: transportOf(call),
      storage: browserStorage(player),
      tell: (news) => session.#tell(news),
    });
    session.#drive();
    return session;
  }

  /** Says whether the rules took it. If not, the player is told why. */
  send(command: Input<idle.Command>): boolean {
    const outcome = this.sync.send(command);
    if (!outcome.ok) notify({ text: sentence(outcome.reason), tone: "bad" });
    this.#read(true);
    return outcome.ok;
  }

  #drive(): void {
    const { sync } = this;
    // This is the last event that a closing tab is sure to get.
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) void sync.save();
    });
    addEventListener("online", () => void sync.save());
    addEventListener("beforeunload", (event) => {
      if (sync.status.unstored > 0) event.preventDefault();
    });
    sync.update();
    setInterval(() => {
      sync.update();
      if (document.hidden) this.#hear(this.#takeEvents());
      else this.#read(false);
    }, TICK_MS);
  }

  #read(hasChanged: boolean): void {
    if (!this.#opened) return;
    const { game, catalog } = this.#opened;
    const events = this.#takeEvents();
    const state = game.state();
    const quietFor = Math.abs(game.tick - (this.hero.get()?.tick ?? 0));
    if (hasChanged || events.length > 0 || quietFor >= QUIET_TICKS)
      this.hero.set(new Hero(this, game, catalog, state));
    this.live.set(state);
    this.#hear(events);
  }

  #takeEvents(): Omit<Heard, "key">[] {
    const events = this.#opened?.game.takeEvents().events ?? [];
    return events.map(({ tick, event }) => ({ tick: Number(tick), event }));
  }

  #hear(events: Omit<Heard, "key">[]): void {
    if (events.length === 0) return;
    if (document.hidden && events.some(isWeighty))
      this.#beAway({ arrived: events.filter(isWeighty) });
    const fresh = events.map((heard) => ({ ...heard, key: ++this.#lastKey }));
    this.heard.set([...this.heard.get(), ...fresh].slice(-MOST_HEARD));
  }

  /** Adds to a recap that has not been read yet. */
  #beAway(parts: Partial<Absence>): void {
    const unread = this.absence.get() ?? NO_ABSENCE;
    const more = { ...NO_ABSENCE, ...parts };
    this.absence.set({
      recaps: [...unread.recaps, ...more.recaps],
      earlier: unread.earlier + more.earlier,
      playedMs: unread.playedMs + more.playedMs,
      lostToCapMs: unread.lostToCapMs + more.lostToCapMs,
      arrived: [...unread.arrived, ...more.arrived].slice(-MOST_HEARD),
    });
  }

  #tell(news: News<Idle>): void {
    switch (news.kind) {
      case "opened": {
        const { game } = news.play;
        game.listen("all");
        news.play.record("fields", RECORDING_BYTES);
        this.#opened = { game, catalog: new Catalog(game) };
        break;
      }
      case "status":
        return this.status.set(news.status);
      case "caught-up": {
        const recaps = news.recaps as idle.Recap[];
        const playedMs = recaps.reduce((sum, { ticks }) => sum + Number(ticks) * TICK_MS, 0);
        const { earlierText: earlier, lostToCapMs } = news;
        if (playedMs >= AWAY_MS || earlier)
          this.#beAway({ recaps, earlier, playedMs, lostToCapMs });
        break;
      }
      case "landed": {
        // First, so that whoever tells of it sees what it did.
        this.#read(true);
        const tick = this.#opened?.game.tick ?? 0;
        const arrived = news.events.map((event) => ({ tick, event, cause: news.command }));
        return this.absence.get() ? this.#beAway({ arrived }) : this.#hear(arrived);
      }
      case "patched":
        return notify({ text: "The game has been updated." });
      case "corrected":
        if (news.recording) {
          const replay = toBase64(news.recording);
          // It is only evidence, so play does not depend on its arriving.
          this.call("recording", { counter: news.counter, replay }).catch(() => {});
        }
        notify({
          text: "This page was out of step, and has gone back to the server's save.",
          tone: "bad",
        });
        break;
      case "handed-back":
        return this.undone.set([...this.undone.get(), ...news.refusals]);
      case "stopped":
        return this.stop.set(news);
    }
    this.#read(true);
  }
}
