// The sync of one tab among several, which is by turns the leader and a mirror.
import { SYSTEM_CLOCK } from "../driver.js";
import type { Library } from "../library.js";
import { Handle } from "../machine.js";
import type { Outcome } from "../play.js";
import type { SyncStatus } from "../sync-report.js";
import type { SyncClock, Sync, SyncOptions } from "../sync.js";
import type { Channel, PageState, Tabs } from "./browser.js";
import { Election } from "./election.js";
import { Front } from "./front.js";
import { Leader } from "./leader.js";
import type { Command, Frame, Lead, Message, Opening, Plea, Request } from "./messages.js";
import { Mirror } from "./mirror.js";

export class TabSync implements Sync {
  readonly #handle: Handle;
  readonly #clock: SyncClock;
  readonly #front: Front;
  readonly #election: Election;
  /** Aborted once it has left the other tabs for good. */
  readonly #sharing = new AbortController();
  /** Unknown until the first call, before which nothing may be told. */
  #page?: PageState;
  #channel?: Channel;
  /** It has one of these at most. */
  #leader?: Leader;
  #mirror?: Mirror;
  /** It was opened to play here, and has yet to. If it leads now, it takes over from any device. */
  #isAsking = true;

  constructor(
    private readonly library: Library,
    private readonly options: SyncOptions,
    private readonly tabs: Tabs,
  ) {
    this.#handle = new Handle(library.handle.machine, 0, () => this.#release(), library.handle);
    this.#clock = options.clock ?? SYSTEM_CLOCK;
    this.#front = new Front(library, this.#handle, (command) => this.send(command), options.tell);
    this.#election = new Election(tabs, this.#clock, {
      won: (lead) => this.#lead(lead),
      lost: () => this.#standDown(),
      barred: (lead) => this.#lead(lead).goAlone(),
      plead: () => this.#plead(),
    });
  }

  get status(): SyncStatus {
    return this.#front.status;
  }

  update(): void {
    this.#handle.checkUsable();
    if (!this.#page) this.tabs.watch((page) => this.#turn(page), this.#sharing.signal);
    if (this.#leader) return this.#leader.update();
    const { outbox, requests } = this.#front;
    const isWaiting = outbox.orders.length > 0 || requests.length > 0;
    if (this.#channel && (this.#page === "visible" || isWaiting)) this.#election.checkOnLeader();
  }

  send(command: Command): Outcome {
    this.update();
    const { shown, outbox, status } = this.#front;
    if (!shown || !status.playable || this.#front.end) return this.#front.refusal;
    const enter = () => outbox.add(command, shown.game.tick, this.#clock.wall());
    const outcome = this.#leader?.send(command, outbox, enter);
    if (outcome) return outcome;
    const tried = shown.attempt(command);
    if (tried.ok) {
      enter();
      this.#plead();
      this.#tell();
    }
    return tried;
  }

  save(): Promise<boolean> {
    return this.#request("save");
  }

  async settled(): Promise<void> {
    await (this.#front.end ? this.#leader?.settled() : this.#request("settled"));
  }

  close(): Promise<boolean> {
    return this.#request("close");
  }

  free(): void {
    this.#handle.free();
  }

  async #request(call: Request["call"]): Promise<boolean> {
    this.update();
    if (this.#front.end) return this.#front.end === "closed";
    const answer = this.#front.request(call);
    this.#plead();
    return answer;
  }

  /** A suspended page gives up its lock and its channel, which would keep it out of the cache. */
  #turn(page: PageState): void {
    this.#page = page;
    if (page === "suspended") {
      if (this.#front.end) return this.#leave();
      this.#resign();
      this.#disconnect();
    } else if (!this.#channel) {
      this.#channel = this.tabs.connect((message) => this.#hear(message));
      this.#election.stand();
      this.#plead();
    } else {
      this.#leader?.announce();
      this.#considerLeading();
    }
  }

  #lead(lead: Lead): Leader {
    this.#mirror = undefined;
    const leader = (this.#leader = new Leader(lead, {
      library: this.library.handle,
      options: this.options,
      tabs: this.tabs,
      isHidden: () => this.#page !== "visible",
      post: (message) => this.#channel?.post(message),
      show: (play) => this.#front.show(play),
      take: (frame) => this.#take(frame),
      deposed: () => this.#standDown(),
      goAlone: () => this.#leave(),
    }));
    this.#plead();
    void leader.open(!this.#isAsking);
    return leader;
  }

  /** The tab that is being looked at leads, if the leader is not, as that one may be throttled. */
  #considerLeading(): void {
    if (this.#page === "visible" && this.#mirror?.shouldLead) this.#election.seize();
  }

  #standDown(): void {
    if (this.#front.end) return this.#leave();
    if (this.#page === "visible") this.#election.growPatient();
    this.#resign();
    this.#election.stand();
    this.#plead();
  }

  #resign(): void {
    if (this.#leader) this.#front.shown?.detach();
    this.#leader?.end();
    this.#leader = undefined;
  }

  #disconnect(): void {
    this.#election.withdraw();
    this.#channel?.close();
    this.#channel = this.#mirror = undefined;
  }

  /** Leaves the other tabs for good. If it leads, it goes on alone. */
  #leave(): void {
    this.#sharing.abort();
    this.#disconnect();
  }

  #release(): void {
    this.#leave();
    this.#front.release();
    this.#leader?.end();
  }

  #plead(): void {
    const { outbox, requests } = this.#front;
    const lead = (this.#leader ?? this.#election).lead?.id;
    const { tab, orders } = outbox;
    const plea: Plea = { kind: "plea", tab, lead, orders, requests, wants: this.#mirror?.wants };
    if (this.#leader) this.#leader.hear(plea);
    else this.#channel?.post(plea);
  }

  #hear(message: Message): void {
    if (message.kind === "plea") return this.#leader?.hear(message);
    const known = this.#election.lead?.id;
    if (this.#leader || !this.#election.hear(message.lead)) return this.#hearFormer(message);
    if (!this.#mirror || message.lead.id !== known) {
      this.#mirror = new Mirror(this.library, this.#front, this.options.loadRules, () => {
        this.#plead();
        this.#considerLeading();
      });
      this.#plead();
    }
    if (message.kind === "opening") return;
    this.#take(this.#mirror.follow(message, this.#isAsking));
    this.#considerLeading();
  }

  /** The next leader may not know what a former one handed back. */
  #hearFormer(message: Opening | Frame): void {
    if (message.kind === "opening") return;
    this.#front.note(message.news.filter(({ kind }) => kind === "handed-back"));
    this.#tell();
  }

  #take(frame: Frame): void {
    const isAboutToLead = frame.isHidden && this.#page === "visible";
    if (frame.status.playable && !isAboutToLead) this.#isAsking = false;
    this.#front.take(frame);
    // Not before a leader's last write, which the next one must read.
    if (this.#front.end && (!this.#leader || frame.storing !== "under-way")) this.#leave();
    this.#tell();
  }

  #tell(): void {
    this.#front.tell(this.#mirror?.isCurrent ?? true);
  }
}
