// The pieces of page that both real-time games are built from.
import { html, Meter, setText } from "../dom.ts";
import partsCss from "./parts.css?inline";

/** Adds `content` to `root` behind a shadow root, which neither side's styles cross. */
export function enclose(root: HTMLElement, css: string, content: HTMLElement): HTMLElement {
  const holder = root.appendChild(html("div"));
  holder.attachShadow({ mode: "open" }).append(html("style", "", partsCss, css), content);
  return holder;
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
