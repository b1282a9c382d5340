// The pieces of page that both real-time games are built from.
import { html, Meter, setText } from "../dom.ts";
import partsCss from "./widgets.css?inline";

/** Adds `content` to `root` behind a shadow root, which neither side's styles cross. */
export function enclose(root: HTMLElement, css: string, content: HTMLElement): HTMLElement {
  const holder = root.appendChild(html("div"));
  holder.attachShadow({ mode: "open" }).append(html("style", "", partsCss, css), content);
  return holder;
}

export function whenClickedByKey(button: HTMLElement, act: () => void): void {
  button.addEventListener("click", (event) => {
    if (event.detail === 0) act();
  });
}

/** A button that answers a second finger too, for which a browser makes no click. */
export function tapButton(className: string, act: () => void, label: string): HTMLButtonElement {
  const made = html("button", className, label);
  let pointer: number | undefined;
  made.addEventListener("pointerdown", (event) => {
    pointer = event.button === 0 ? event.pointerId : undefined;
  });
  made.addEventListener("pointerup", ({ pointerId, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = made.getBoundingClientRect();
    const within = x >= left && x <= right && y >= top && y <= bottom;
    if (pointerId === pointer && within && !made.disabled) act();
    pointer = undefined;
  });
  whenClickedByKey(made, act);
  return made;
}

/** A labelled bar with its figures. */
export class Gauge {
  readonly element: HTMLElement;
  private readonly label = html("b");
  private readonly meter = new Meter("track");
  private readonly figures = html("span");

  constructor(className: string) {
    this.element = html("div", `gauge ${className}`, this.label, this.figures, this.meter.element);
  }

  show(label: string, value: number, most: number): void {
    setText(this.label, label);
    setText(this.figures, `${value} / ${most}`);
    this.meter.set(value / most);
  }
}
