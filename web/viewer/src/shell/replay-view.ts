import { html, setChildren } from "../dom.ts";
import { markOf, placeOf, type Bookmark } from "./bookmark.ts";
import { diffFinding, finding, firstDifference } from "./findings.ts";
import type { NamedBytes } from "./input-files.ts";
import { checkReplays, type CheckReport } from "./check.ts";
import type { Pane } from "./pane.ts";
import type { Playback, Standpoint } from "./playback.ts";
import type { GameFiles } from "./loaded-games.ts";
import { PlaybackControls } from "./playback-controls.ts";
import { buildRoomBar } from "./room-bar.ts";
import { ScenePane } from "./scene-pane.ts";
import { ScriptPane } from "./script-pane.ts";
import { ScriptPlayback } from "./script-playback.ts";

/** While playing, the panels of text change no faster than they can be read. */
const PANEL_INTERVAL_MS = 200;

export interface ShownReplay extends NamedBytes {
  playback: Playback | ScriptPlayback;
  close: () => void;
}

/** One replay, or two side by side, under one clock. */
export class ReplayView {
  readonly controls: PlaybackControls;
  readonly #panes: Pane[];
  readonly #comparison = html("div", { class: "comparison", role: "status" });
  readonly #listening = new AbortController();
  #difference: number | undefined;
  #panelTimer: number | undefined;
  #isPlaying = false;

  constructor(
    root: HTMLElement,
    private readonly shown: readonly ShownReplay[],
    gameFiles: GameFiles,
    seeAs: (standpoint: Standpoint) => void,
    left?: Bookmark,
  ) {
    const two = shown.length > 1;
    const facts = shown.map(({ playback }) => playback.facts);
    const first = Math.min(...facts.map((each) => each.first));
    const alone = two ? undefined : facts[0];
    const stops = alone?.room?.stops;
    this.#panes = shown.map(({ name, data, playback, close }, i) => {
      const inspector = markOf(left, data) ?? left?.panes[0]?.inspector;
      const letter = two ? "AB"[i] : undefined;
      const options = { name, letter, close, goTo: this.#goTo, inspector };
      return playback instanceof ScriptPlayback
        ? new ScriptPane(playback, options, this.#changed)
        : new ScenePane(playback, options);
    });
    this.controls = new PlaybackControls({
      first,
      last: Math.max(...facts.map((each) => each.last)),
      ticksPerSecond: facts[0]?.ticksPerSecond ?? 0,
      stepTicks: stops?.map(({ tick }) => tick),
      seek: (tick) => this.#panes.forEach((pane) => pane.seek(tick)),
      advanceTo: (tick) => this.#panes.forEach((pane) => pane.advanceTo(tick)),
      moved: (playing) => {
        for (const pane of this.#panes) pane.showClock(this.controls.place);
        this.#isPlaying = playing;
        this.#changed();
      },
    });
    const panes = html(
      "div",
      two ? "panes two" : "panes",
      ...this.#panes.map((pane) => pane.element),
    );
    const bar = alone && buildRoomBar(alone, seeAs);
    root.append(
      html("div", "replay-view", two ? this.#comparison : bar, panes, this.controls.element),
    );
    this.#comparison.append(finding("warn", "Comparing them…", null));
    this.controls.seek(left ? placeOf(left, stops) : first);
    if (left) this.controls.pace = left.pace;
    this.controls.focus();

    const { signal } = this.#listening;
    addEventListener("keydown", this.#onKey, { signal });
    // Only a replay that needs a script waits for one.
    const scripts = this.#panes.some((pane) => pane instanceof ScriptPane) ? gameFiles.scripts : [];
    const request = { gameFiles: { ...gameFiles, scripts }, files: shown.map(({ data }) => data) };
    void checkReplays(request, this.#showReport, signal);
  }

  bookmark(): Bookmark {
    const { place, pace } = this.controls;
    const room = this.#panes[0]?.facts.room;
    return {
      tick: this.controls.tickAt(place),
      steps: room?.stops[place - 1]?.steps,
      standpoint: room?.standpoint,
      pace,
      panes: this.#panes.map((pane, i) => ({
        file: (this.shown[i] as ShownReplay).data,
        inspector: pane.inspector.mark(),
      })),
    };
  }

  dispose(): void {
    this.#listening.abort();
    this.controls.pause();
    clearTimeout(this.#panelTimer);
    for (const pane of this.#panes) pane.dispose();
  }

  readonly #showReport = (report: CheckReport): void => {
    if ("check" in report) return this.#panes[report.file]?.showCheck(report.check);
    const { diff } = report;
    const [left, right] = this.#panes.map((pane) => pane.facts.outline);
    if (typeof diff === "string") {
      const reason = diff.replace(/^Left:/, "A:").replace(/^Right:/, "B:");
      setChildren(
        this.#comparison,
        finding("bad", "They cannot be compared", null, html("p", {}, reason)),
      );
    } else if (left && right) {
      this.#difference = firstDifference(diff, left, right);
      if (this.#difference !== undefined) this.controls.mark(this.#difference);
      setChildren(this.#comparison, diffFinding(diff, this.#difference, this.#goTo));
    }
  };

  readonly #goTo = (tick: number): void => this.controls.goTo(tick);

  readonly #changed = (): void => {
    if (!this.#isPlaying) this.#updatePanels();
    else this.#panelTimer ??= window.setTimeout(this.#updatePanels, PANEL_INTERVAL_MS);
  };

  readonly #updatePanels = (): void => {
    clearTimeout(this.#panelTimer);
    this.#panelTimer = undefined;
    const sights = this.#panes.map((pane) => pane.sight());
    // One that has ended, or has yet to begin, is on another tick, and so is no measure of the other.
    const others = sights[0]?.tick === sights[1]?.tick ? [sights[1], sights[0]] : [];
    this.#panes.forEach((pane, i) => pane.updatePanels(sights[i], others[i]));
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    // A control keeps the keys that it has a use for.
    const owners = `input:not([type=range]), select${key === " " ? ", button, summary" : ""}`;
    if (ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(owners)))
      return;
    if (key === "d" && this.#difference !== undefined) this.#goTo(this.#difference);
    else if (this.controls.press(event)) event.preventDefault();
  };
}
