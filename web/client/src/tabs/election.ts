// Which tab leads: the one that holds the lock. It may be taken at any moment, since the storage
// then refuses the writes of the tab that had it.
import { drawNonce } from "../driver.js";
import type { SyncClock } from "../sync.js";
import type { Tabs } from "./browser.js";
import type { Lead } from "./messages.js";

/** A leader is asked whether it is there after this long, which also wakes a throttled one. */
const QUIET_MS = 250;
const FIRST_PATIENCE_MS = 2000;

interface Candidate {
  won(lead: Lead): void;
  lost(): void;
  /** The browser will give this page no lock. */
  barred(lead: Lead): void;
  /** It is to ask the leader for an answer. */
  plead(): void;
}

export class Election {
  /** Another tab's, as last heard. */
  lead?: Lead;
  #term = 0;
  /** Aborting it gives up the lock, or the place in its queue. */
  #ticket?: AbortController;
  #isSeizing = false;
  #heardAt = 0;
  #askedAt?: number;
  #patience = FIRST_PATIENCE_MS;

  constructor(
    private readonly tabs: Tabs,
    private readonly clock: SyncClock,
    private readonly candidate: Candidate,
  ) {}

  /** Waits for the lock, at the back of the queue. */
  stand(): void {
    this.#request((signal) => ({ signal }));
  }

  seize(): void {
    if (this.#isSeizing) return;
    this.#request(() => ({ steal: true }));
    this.#isSeizing = true;
  }

  withdraw(): void {
    this.#ticket?.abort();
    this.#isSeizing = false;
    this.#askedAt = undefined;
    this.lead = undefined;
  }

  /** So that two tabs which are only slow do not take the lead from each other for ever. */
  growPatient(): void {
    this.#patience *= 2;
  }

  /** False if a later lead is known, as when a frozen leader wakes. */
  hear(lead: Lead): boolean {
    if (lead.term < this.#term) return false;
    this.lead = lead;
    this.#term = lead.term;
    this.#heardAt = this.clock.steady();
    this.#askedAt = undefined;
    return true;
  }

  /** Asks after a leader that is quiet, and replaces one that does not answer. */
  checkOnLeader(): void {
    const now = this.clock.steady();
    if (this.#askedAt !== undefined) {
      if (now - this.#askedAt >= this.#patience) this.seize();
    } else if (now - this.#heardAt >= QUIET_MS) {
      this.#askedAt = now;
      this.candidate.plead();
    }
  }

  #request(optionsOf: (signal: AbortSignal) => LockOptions): void {
    this.withdraw();
    this.#heardAt = this.clock.steady();
    const { signal } = (this.#ticket = new AbortController());
    const hold = () =>
      new Promise<void>((release) => {
        if (signal.aborted) return release();
        signal.addEventListener("abort", () => release());
        this.candidate.won(this.#newLead());
      });
    this.tabs.lock(optionsOf(signal), hold).catch((error: Error) => {
      if (signal.aborted) return;
      if (error.name === "AbortError") this.candidate.lost();
      else this.candidate.barred(this.#newLead());
    });
  }

  #newLead(): Lead {
    // By the clock too, since a new tab has not heard the term of a leader that is frozen.
    this.#term = Math.max(this.#term + 1, this.clock.wall());
    return { id: drawNonce(), term: this.#term };
  }
}
