import { button, html, path, setChildren, setText, svg } from "../dom.ts";
import { capitalised, clock, count } from "../words.ts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 60, 600, 3600];
/** A game of turns has no pace of its own. This leaves time to read one. */
const TURNS_PER_SECOND = 0.75;
/** After a hidden tab or a slow frame, play goes on from where it was. */
const LONGEST_FRAME_MS = 250;

const GLYPHS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 3L12 4.4 8.3 8l3.7 3.6-1.5 1.4-5-5z",
  play: "M4.5 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "M5.5 3L4 4.4 7.7 8 4 11.6 5.5 13l5-5z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
};

function glyph(name: keyof typeof GLYPHS): SVGElement {
  return svg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    path(GLYPHS[name], "currentColor"),
  );
}

export interface Timeline {
  first: number;
  last: number;
  /** 0 in a game of turns. */
  ticksPerSecond: number;
  /** In a room, places are steps from 1 and not ticks. This is the tick of each. */
  stepTicks?: readonly number[];
  seek: (tick: number) => void;
  advanceTo: (tick: number) => void;
  /** The place has changed, or play has stopped. */
  moved: (playing: boolean) => void;
}

export interface Pace {
  speed: number;
  isPlaying: boolean;
}

/** The one clock that every pane follows, and its controls. */
export class PlaybackControls {
  readonly element: HTMLElement;
  readonly #play = button({ class: "primary play", "aria-keyshortcuts": "Space" }, () =>
    this.toggle(),
  );
  readonly #scrubber: HTMLInputElement;
  readonly #tickBox: HTMLInputElement;
  readonly #track: HTMLElement;
  readonly #time = html("span", "time");
  readonly #speed = html(
    "select",
    { "aria-label": "Speed" },
    ...SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`)),
  );
  #tick: number;
  #frame: number | undefined;

  constructor(private readonly timeline: Timeline) {
    const { first, last, stepTicks } = timeline;
    const unit = stepTicks ? "step" : "tick";
    this.#tick = first;
    this.#speed.value = "1";
    this.#scrubber = html("input", {
      type: "range",
      min: first,
      max: last,
      "aria-label": "Position",
    });
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));
    this.#tickBox = html("input", {
      type: "number",
      min: first,
      max: last,
      "aria-label": capitalised(unit),
    });
    this.#tickBox.style.width = `${String(last).length + 3}ch`;
    this.#tickBox.addEventListener("focus", () => this.pause());
    this.#tickBox.addEventListener("change", () => this.goTo(this.#tickBox.valueAsNumber));
    this.#track = html("div", "track", this.#scrubber);

    const control = (name: keyof typeof GLYPHS, label: string, act: () => void): HTMLElement =>
      button({ "aria-label": label, title: label }, act, glyph(name));
    this.element = html(
      "div",
      { class: "playback-controls", role: "group", "aria-label": "Playback" },
      html(
        "div",
        "buttons",
        control("start", "To the start", () => this.goTo(first)),
        control("back", "Step back", () => this.step(-1)),
        this.#play,
        control("forward", "Step forward", () => this.step(1)),
        control("end", "To the end", () => this.goTo(last)),
      ),
      this.#track,
      this.#time,
      html(
        "span",
        "place",
        html("span", {}, unit),
        this.#tickBox,
        html("span", {}, `of ${count(last)}`),
      ),
      this.#speed,
    );
    this.#showPlaying();
  }

  get place(): number {
    return this.#tick;
  }

  get pace(): Pace {
    return { speed: Number(this.#speed.value), isPlaying: this.#frame !== undefined };
  }

  set pace({ speed, isPlaying }: Pace) {
    this.#speed.value = String(speed);
    if (isPlaying && this.#tick < this.timeline.last) this.play();
  }

  focus(): void {
    this.#play.focus({ preventScroll: true });
  }

  /** Flags a tick on the scrubber. */
  mark(tick: number): void {
    const { first, last } = this.timeline;
    const mark = html("span", "mark");
    mark.style.setProperty("--share", String((tick - first) / Math.max(last - first, 1)));
    this.#track.append(mark);
  }

  seek(tick: number): void {
    const { first, last } = this.timeline;
    if (!Number.isNaN(tick)) this.#tick = Math.min(Math.max(Math.round(tick), first), last);
    this.timeline.seek(this.#tick);
    this.#showPlace();
  }

  /** Seeks, and stays there. */
  goTo(tick: number): void {
    this.pause();
    this.seek(tick);
  }

  step(ticks: number): void {
    this.pause();
    if (ticks < 0) this.seek(this.#tick + ticks);
    else this.#advance(ticks);
  }

  toggle(): void {
    if (this.#frame === undefined) this.play();
    else this.pause();
  }

  play(): void {
    const { first, last } = this.timeline;
    if (this.#tick === last) this.seek(first);
    let before: number | undefined;
    // So that the first tick comes at once, however slow the game.
    let due = 1;
    const frame = (now: number): void => {
      this.#frame = requestAnimationFrame(frame);
      const seconds = Math.min(now - (before ?? now), LONGEST_FRAME_MS) / 1000;
      before = now;
      due += seconds * this.#placesPerSecond() * Number(this.#speed.value);
      if (due >= 1) this.#advance(Math.floor(due));
      due %= 1;
      if (this.#tick === last) this.pause();
    };
    this.#frame ??= requestAnimationFrame(frame);
    this.#showPlaying();
  }

  pause(): void {
    if (this.#frame === undefined) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    this.#showPlaying();
    this.timeline.moved(false);
  }

  /** Acts on one of its keys, and says whether it was one. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const { first, last, ticksPerSecond, stepTicks } = this.timeline;
    const stride = shiftKey ? 10 * (stepTicks ? 1 : ticksPerSecond || 1) : 1;
    if (key === " ") this.toggle();
    else if (key === "ArrowLeft") this.step(-stride);
    else if (key === "ArrowRight") this.step(stride);
    else if (key === "Home") this.goTo(first);
    else if (key === "End") this.goTo(last);
    else if (key === "[") this.#changeSpeed(-1);
    else if (key === "]") this.#changeSpeed(1);
    else return false;
    return true;
  }

  tickAt(place: number): number {
    return this.timeline.stepTicks?.[place - 1] ?? place;
  }

  /** Steps that share a tick take one each, and a long wait takes no longer than a turn. */
  #placesPerSecond(): number {
    const { ticksPerSecond, stepTicks, last } = this.timeline;
    if (!stepTicks) return ticksPerSecond || TURNS_PER_SECOND;
    const wait = this.tickAt(Math.min(this.#tick + 1, last)) - this.tickAt(this.#tick);
    return Math.max(ticksPerSecond / Math.max(wait, 1), TURNS_PER_SECOND);
  }

  #changeSpeed(by: number): void {
    const index = this.#speed.selectedIndex + by;
    if (index in SPEEDS) this.#speed.selectedIndex = index;
  }

  #advance(ticks: number): void {
    this.#tick = Math.min(this.#tick + ticks, this.timeline.last);
    this.timeline.advanceTo(this.#tick);
    this.#showPlace();
  }

  #showPlace(): void {
    const { last, ticksPerSecond: rate } = this.timeline;
    this.#scrubber.value = this.#tickBox.value = String(this.#tick);
    const timeAt = (place: number): string => clock(this.tickAt(place) / rate);
    if (rate > 0) setText(this.#time, `${timeAt(this.#tick)} / ${timeAt(last)}`);
    this.timeline.moved(this.#frame !== undefined);
  }

  #showPlaying(): void {
    const playing = this.#frame !== undefined;
    this.#play.title = playing ? "Pause" : "Play";
    this.#play.setAttribute("aria-label", this.#play.title);
    setChildren(this.#play, glyph(playing ? "pause" : "play"));
  }
}
