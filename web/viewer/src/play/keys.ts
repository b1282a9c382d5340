// The keyboard and the on-screen pads, as the characters of a game's own key bindings.
import { html } from "../dom.ts";
import type { Point } from "./brush.ts";
import { whenClickedByKey } from "./widgets.ts";

/** By `KeyboardEvent.code`, so that a key keeps its place on any layout. */
export type Bindings = Readonly<Record<string, string>>;

export const WALKING: Bindings = {
  ...letters("wasd"),
  ArrowUp: "w",
  ArrowLeft: "a",
  ArrowDown: "s",
  ArrowRight: "d",
};

export function letters(keys: string): Bindings {
  return Object.fromEntries([...keys].map((key) => [`Key${key.toUpperCase()}`, key]));
}

/** Whether the key is one that the focused element has its own use for. */
function isForElement(event: KeyboardEvent, paused: boolean): boolean {
  const target = event.composedPath()[0];
  if (!(target instanceof Element)) return false;
  if (target.matches("input, textarea, select")) return true;
  // In play Space jumps or strikes, whichever button was used last.
  const activates = event.key === "Enter" || (paused && event.key === " ");
  return activates && target.matches("button, a, summary");
}

export class Keys {
  /** What each key or finger holds down. */
  private readonly holders = new Map<string | number, string>();
  private pressed = "";

  constructor(bindings: Bindings, signal: AbortSignal, isPaused: () => boolean) {
    const down = (event: KeyboardEvent): void => {
      const key = bindings[event.code];
      if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
      if (isForElement(event, isPaused())) return;
      event.preventDefault();
      if (!event.repeat) this.hold(event.code, key);
    };
    // No release is reported once the focus has gone elsewhere.
    const releaseAll = (): void => {
      this.holders.clear();
      this.pressed = "";
    };
    addEventListener("keydown", down, { signal });
    addEventListener("keyup", (event) => this.holders.delete(event.code), { signal });
    // The pad that a finger came down on may be gone by the time that it lifts.
    for (const end of ["pointerup", "pointercancel"] as const) {
      addEventListener(end, (event) => this.holders.delete(event.pointerId), { signal });
    }
    addEventListener("blur", releaseAll, { signal });
    document.addEventListener("visibilitychange", releaseAll, { signal });
  }

  /** The keys for one tick. A tap that began and ended since the last counts as held for it. */
  take(): { held: string; pressed: string } {
    const { pressed } = this;
    this.pressed = "";
    return { held: [...new Set([...this.holders.values(), ...pressed])].join(""), pressed };
  }

  /** A button that holds `key` for as long as a finger is on it. */
  holdButton(button: HTMLElement, key: string): HTMLElement {
    this.follow(button, () => key);
    whenClickedByKey(button, () => (this.pressed += key));
    return button;
  }

  /** Four buttons over which one thumb can slide, and between which it holds a diagonal. */
  directionPad(): HTMLElement {
    const pad = html("div", "pad");
    for (const [name, key] of Object.entries({ Up: "w", Left: "a", Right: "d", Down: "s" })) {
      const button = pad.appendChild(html("button", { "aria-label": name, "data-key": key }));
      whenClickedByKey(button, () => (this.pressed += key));
    }
    this.follow(pad, ({ x, y }) => {
      const least = Math.max(0.08, Math.abs(x) / 2, Math.abs(y) / 2);
      return (y < -least ? "w" : y > least ? "s" : "") + (x < -least ? "a" : x > least ? "d" : "");
    });
    return pad;
  }

  private hold(holder: string | number, keys: string): void {
    const before = this.holders.get(holder) ?? "";
    this.pressed += [...keys].filter((key) => !before.includes(key)).join("");
    this.holders.set(holder, keys);
  }

  /** `keysAt` is given a finger's offset from the middle, in widths and heights of the element. */
  private follow(element: HTMLElement, keysAt: (offset: Point) => string): void {
    const track = (event: PointerEvent): void => {
      const box = element.getBoundingClientRect();
      const keys = keysAt({
        x: (event.clientX - box.left) / box.width - 0.5,
        y: (event.clientY - box.top) / box.height - 0.5,
      });
      this.hold(event.pointerId, keys);
      element.dataset.held = keys;
    };
    element.style.touchAction = "none";
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      track(event);
    });
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId)) track(event);
    });
    element.addEventListener("lostpointercapture", () => delete element.dataset.held);
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }
}
