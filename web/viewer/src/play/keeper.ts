// A game's run, kept in the browser. Tabs share it, and it is with the one that wrote it last.
import type { Library, Play } from "@reprise/client";
import { messageOf } from "../words.ts";
import { Run, type RunRecord } from "./run.ts";
import { Shelf } from "./shelf.ts";

const keepers = new Map<string, Keeper>();

export class Keeper {
  run?: Run;
  /** Why the run will not outlast the page, if it will not. */
  trouble = "";
  private readonly shelf: Shelf;
  private unreadable = false;

  private constructor(
    private readonly library: Library,
    game: string,
  ) {
    this.shelf = new Shelf(`reprise.${game}.run`);
  }

  /** It outlives a session, so that watching the run or looking at another game does not end it. */
  static of(library: Library, game: string): Keeper {
    const known = keepers.get(game);
    const keeper = known?.library === library ? known : new Keeper(library, game);
    keepers.set(game, keeper);
    return keeper;
  }

  /** Whether the browser holds a later run than this tab's. */
  get isBehind(): boolean {
    return this.shelf.hasNews;
  }

  /** Takes that run. */
  catchUp(): void {
    try {
      this.hold(Run.resume(this.library, JSON.parse(this.shelf.read() ?? "") as RunRecord));
      this.unreadable = false;
      this.trouble = "";
    } catch (error) {
      this.unreadable = true;
      this.trouble = `The run kept in this browser cannot be opened, and no other is kept until you choose New game. ${messageOf(error)}`;
    }
  }

  /** Begins another run, which is not yet written. */
  begin(play: Play): Run {
    return this.hold(new Run(play));
  }

  /** Only the player's choice of another run writes over one that could not be opened. */
  replace(play: Play): void {
    this.begin(play);
    this.unreadable = false;
    this.write();
  }

  /** Writes the run, which must not be behind. */
  keep(): void {
    if (!this.unreadable) this.write();
  }

  private hold(run: Run): Run {
    this.run?.play.free();
    run.play.game.listen("all");
    return (this.run = run);
  }

  private write(): void {
    try {
      // No two writes are alike, so that other tabs hear of each.
      this.shelf.write(JSON.stringify({ ...this.run?.record(), nonce: Math.random() }));
      this.trouble = "";
    } catch (error) {
      this.trouble = `This run will last only until the page is closed. ${messageOf(error)}`;
    }
  }
}
