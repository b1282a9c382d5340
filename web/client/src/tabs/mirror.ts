// Follows the game of one leader.
import { Driver, drawNonce } from "../driver.js";
import { RepriseError } from "../errors.js";
import type { Library } from "../library.js";
import type { Play } from "../play.js";
import type { Kept } from "../storage.js";
import { CallError, type SyncOptions } from "../sync.js";
import type { Front } from "./front.js";
import type { Frame, Moves, Plea } from "./messages.js";

export class Mirror {
  /**
   * - `lacking`: the leader's save needs a pack or rules that are not here.
   * - `lost`: and they are not to be had, unless this tab leads and asks the server.
   */
  #state: "behind" | "in-step" | "lacking" | "loading" | "lost" = "behind";

  #isLeaderAway = false;

  /** `changed` is called when what it wants is no longer what it last said. */
  constructor(
    private readonly library: Library,
    private readonly front: Front,
    private readonly loadRules: SyncOptions["loadRules"],
    private readonly changed: () => void,
  ) {}

  get wants(): Plea["wants"] {
    if (this.#state === "behind") return "save";
    return this.#state === "lacking" ? "kept" : undefined;
  }

  /** It has a game to show, under the leader's pack and rules. */
  get isCurrent(): boolean {
    return this.front.shown !== undefined && ["behind", "in-step"].includes(this.#state);
  }

  get shouldLead(): boolean {
    return this.#isLeaderAway || this.#state === "lost";
  }

  /** Moves what is shown, and gives the frame as it is for this tab. */
  follow(frame: Frame, isAsking: boolean): Frame {
    const { wants } = this;
    if (frame.moves) this.#move(frame.moves);
    // Only the reply to a catch-up tells of the absence, so the leader is left to take it.
    const isBusy = frame.storing !== "done" || frame.status.state === "catching-up";
    this.#isLeaderAway = frame.isHidden && !isBusy && !frame.stop;
    if (this.wants && this.wants !== wants) this.changed();
    // This tab's page may have the rules that the leader lacks, or have been opened to take over.
    const goesOn = frame.stop && (frame.stop.why === "outdated" || isAsking);
    return {
      ...frame,
      // The evidence of a desync is for the leader's page to upload.
      news: frame.news.map((news) =>
        news.kind === "corrected" ? { ...news, recording: undefined } : news,
      ),
      stop: goesOn ? undefined : frame.stop,
      status: { ...frame.status, ...(goesOn && { state: "catching-up" }), mirror: true },
    };
  }

  #move(moves: Moves): void {
    const { save, kept, commands } = moves;
    const wasInStep = this.#state === "in-step";
    if (wasInStep && !this.front.shown?.repeat(moves)) this.#state = "behind";
    if (!save || this.#state === "loading") return;
    const play = this.#open(save);
    if (play) {
      this.#state = "in-step";
      this.front.show(play, wasInStep ? [] : commands);
    } else if (kept) {
      void this.#load(kept, save);
    } else if (this.#state !== "lost") {
      this.#state = "lacking";
    }
  }

  #open(save: Uint8Array): Play | undefined {
    try {
      return this.library.openSave(save);
    } catch (error) {
      if (error instanceof RepriseError) return undefined;
      throw error;
    }
  }

  /** A sync loads what its record needs, so this opens one that can reach nothing else. */
  async #load(kept: Kept, save: Uint8Array): Promise<void> {
    this.#state = "loading";
    const driver = new Driver(this.library.handle, {
      nonce: drawNonce(),
      kept,
      loadRules: this.loadRules,
      transport: () => Promise.reject(new CallError("signed-out", "this is only a mirror")),
      put: () => Promise.resolve(true),
      clear: () => Promise.resolve(),
      report: () => undefined,
    });
    driver.update();
    await driver.settled();
    driver.free();
    const play = this.#open(save);
    play?.free();
    this.#state = play ? "behind" : "lost";
    this.changed();
  }
}
