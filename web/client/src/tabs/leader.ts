// Runs the game for every tab: it takes their orders, and says how things stand after each step.
import { Driver, SYSTEM_CLOCK } from "../driver.js";
import type { Messages } from "../json.js";
import type { Handle } from "../machine.js";
import type { Outcome, Play } from "../play.js";
import type { Kept, Part } from "../storage.js";
import { OPENING, type News, type SyncStatus } from "../sync-report.js";
import type { SyncOptions } from "../sync.js";
import { PROTOCOL, type Tabs } from "./browser.js";
import type {
  Command,
  Frame,
  Lead,
  Message,
  Moves,
  Order,
  Plea,
  Request,
  Stop,
} from "./messages.js";
import type { Outbox } from "./outbox.js";
import { isInDoubt, NO_RECEIPTS, receiptOf, withReceipt } from "./receipts.js";

const IN_DOUBT = "it may not have been given, since its tab was out of touch";

/** The tab that leads. */
export interface Host {
  readonly library: Handle;
  readonly options: SyncOptions;
  readonly tabs: Tabs;
  isHidden(): boolean;
  /** To the other tabs. The next two are for this one. */
  post(message: Message): void;
  show(play: Play): void;
  take(frame: Frame): void;
  /** Another tab has taken the storage. */
  deposed(): void;
  /** This game cannot be shared. */
  goAlone(): void;
}

export class Leader {
  readonly #owner: string;
  #driver?: Driver<Messages>;
  #play?: Play;
  #isAlone = false;
  #isEnded = false;
  #isClosed = false;
  #stop?: Stop;

  #kept: Kept = {};
  #storing: Frame["storing"] = "done";
  #taken = NO_RECEIPTS;
  #secured = NO_RECEIPTS;
  /** By tab, the last that has not been dealt with in full. */
  readonly #pleas = new Map<string, Plea>();
  readonly #begun = new Set<string>();

  /** These are for the next frame. */
  #news: News[] = [];
  #commands: Moves["commands"] = [];
  #answers: Frame["answers"] = {};
  #wanted = new Set<Plea["wants"]>();
  #isAwaited = false;
  #lastTick?: number;

  constructor(
    readonly lead: Lead,
    private readonly host: Host,
  ) {
    this.#owner = `${PROTOCOL} ${lead.id}`;
  }

  async open(carriesOn: boolean): Promise<void> {
    const { library, options } = this.host;
    // A page that has been frozen may find its connection to the storage closed, once.
    const take = () => options.storage.take(this.#owner);
    const kept = await take()
      .catch(() => (this.#isEnded ? undefined : take()))
      .catch(() => undefined);
    if (this.#isEnded) return;
    if (kept) {
      this.#kept = { record: kept.record, pack: kept.pack };
      this.#taken = this.#secured = kept.receipts ?? NO_RECEIPTS;
      // Only closing leaves receipts with no record. The lock can come before word of that does.
      if (carriesOn && kept.receipts && !kept.record) {
        this.#isClosed = true;
        return this.#publish(OPENING);
      }
    } else {
      this.#taken = { tabs: [], forgottenUntil: this.#wallTime() };
      this.goAlone();
    }
    this.#driver = new Driver(library, {
      ...options,
      nonce: this.lead.id,
      kept,
      carriesOn: carriesOn && kept !== undefined,
      put: (part, bytes) => this.#put(part, bytes),
      clear: () => options.storage.clear(this.#owner),
      report: (news, hasHadReply) => this.#step(news, hasHadReply),
    });
    this.announce();
  }

  update(): void {
    this.#driver?.update();
  }

  /** As `update`, and there is a frame even if nothing has changed. */
  announce(): void {
    this.#isAwaited = true;
    if (this.#driver) this.#driver.update();
    else this.host.post({ kind: "opening", lead: this.lead });
  }

  async settled(): Promise<void> {
    await this.#driver?.settled();
  }

  hear(plea: Plea): void {
    this.#wanted.add(plea.wants);
    if (plea.lead === this.lead.id) this.#pleas.set(plea.tab, plea);
    this.announce();
  }

  /** Gives a command of its own tab's, unless it has yet to open. `enter` makes an order of it. */
  send(command: Command, outbox: Outbox, enter: () => Order): Outcome | undefined {
    const outcome = this.#driver?.apply(command);
    if (outcome?.ok) this.#note(outbox.tab, enter(), outbox.oldest);
    this.update();
    return outcome;
  }

  /** From now on the last tab to open the game has it, as if there were no locks. */
  goAlone(): void {
    this.#isAlone = true;
    this.host.goAlone();
  }

  end(): void {
    this.#isEnded = true;
    this.#driver?.free();
    this.#driver = undefined;
  }

  async #put(part: Part, bytes: Uint8Array): Promise<boolean> {
    const { options, tabs } = this.host;
    const receipts = this.#taken;
    this.#kept[part] = bytes;
    this.#storing = "under-way";
    try {
      const owns = await (part === "record"
        ? tabs.putRecord(this.#owner, bytes, receipts)
        : options.storage.put(this.#owner, part, bytes));
      if (owns && part === "record") this.#secured = receipts;
      // The storage may tell of a successor before the lock does. Any other owner supersedes us.
      if (!owns && !this.#isAlone && (await tabs.owner()).startsWith(PROTOCOL) && !this.#isEnded)
        this.host.deposed();
      this.#storing = "done";
      return owns;
    } catch (error) {
      this.#storing = "failed";
      throw error;
    } finally {
      this.#isAwaited = true;
    }
  }

  #step(news: News[], hasHadReply: boolean): void {
    const driver = this.#driver;
    if (!driver) return;
    for (const piece of news) {
      if (piece.kind === "opened") this.#show(piece.play);
      else if (piece.kind === "stopped") this.#stop = piece;
      else if (piece.kind !== "status") this.#news.push(piece);
    }
    this.#isAwaited ||= news.length > 0 || hasHadReply;
    if (hasHadReply) this.#wanted.add("save");
    if (driver.status.playable && this.#takeOrders(driver)) return driver.update();
    this.#beginRequests(driver);
    if (this.#isAwaited || this.#play?.game.tick !== this.#lastTick) this.#publish(driver.status);
  }

  #show(play: Play): void {
    this.#play = play;
    this.#wanted.add("save");
    // Its page presses keys and advances it, which no other tab could follow.
    if (!play.game.alwaysOn) this.goAlone();
    this.host.show(play);
  }

  /** True if any were new. */
  #takeOrders(driver: Driver<Messages>): boolean {
    const before = this.#taken;
    for (const { tab, orders } of this.#pleas.values()) {
      const oldest = orders[0]?.number ?? 0;
      for (const order of orders) {
        if (order.number <= receiptOf(this.#taken, tab).number) continue;
        const reason = this.#refusalOf(driver, order);
        this.#note(tab, order, oldest, reason);
        // A refusal is told only once it is stored, or the next leader might take the order.
        if (reason !== undefined) driver.flush();
      }
    }
    return this.#taken !== before;
  }

  /** Applies the order, unless there is a reason not to. */
  #refusalOf(driver: Driver<Messages>, order: Order): string | undefined {
    if (isInDoubt(this.#taken, order, this.#wallTime())) return IN_DOUBT;
    try {
      const outcome = driver.apply(order.command);
      return outcome.ok ? undefined : outcome.reason;
    } catch (error) {
      return error instanceof Error ? error.message : String(error);
    }
  }

  #wallTime(): number {
    return (this.host.options.clock ?? SYSTEM_CLOCK).wall();
  }

  #note(tab: string, order: Order, oldest: number, reason?: string): void {
    this.#taken = withReceipt(this.#taken, tab, order, oldest, reason);
    this.#isAwaited = true;
    if (reason === undefined && this.#play)
      this.#commands.push({ tick: this.#play.game.tick, command: order.command });
  }

  #beginRequests(driver: Driver<Messages>): void {
    for (const [tab, { requests }] of this.#pleas) {
      for (const request of requests.splice(0)) {
        if (!this.#begun.has(request.id)) void this.#answer(driver, request);
      }
      if (driver.status.playable) this.#pleas.delete(tab);
    }
  }

  async #answer(driver: Driver<Messages>, { id, call }: Request): Promise<void> {
    this.#begun.add(id);
    // Not from within a step.
    await Promise.resolve();
    const answer = !this.#isEnded && (await driver[call]()) !== false;
    if (this.#isEnded) return;
    this.#isClosed ||= call === "close" && answer;
    this.#begun.delete(id);
    this.#answers[id] = answer;
    this.#publish(driver.status);
  }

  #publish(status: SyncStatus): void {
    // Where nothing can be stored, the register is the only safe place.
    if (this.#storing === "failed" || this.#isAlone)
      if (status.unsent === 0) this.#secured = this.#taken;
    const frame: Frame = {
      kind: "frame",
      lead: this.lead,
      isHidden: this.host.isHidden(),
      storing: this.#storing,
      status,
      news: this.#news.splice(0),
      moves: this.#takeMoves(status.playable),
      taken: this.#taken,
      secured: this.#secured,
      answers: this.#answers,
      stop: this.#stop,
      isClosed: this.#isClosed,
    };
    this.#answers = {};
    this.#isAwaited = false;
    this.host.post(frame);
    this.host.take(frame);
  }

  #takeMoves(isPlayable: boolean): Moves | undefined {
    if (!this.#play) return undefined;
    const { game } = this.#play;
    const moves: Moves = { commands: this.#commands.splice(0), tick: (this.#lastTick = game.tick) };
    // Only then is the record that of the play.
    if (isPlayable && this.#storing !== "under-way" && this.#wanted.delete("kept"))
      moves.kept = { ...this.#kept };
    if (this.#wanted.delete("save") || moves.kept) moves.save = game.saveBytes();
    return moves;
  }
}
