// Building elements. Text only ever goes in as text nodes, so a player's name is never markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number>;

function fill<E extends Element>(
  element: E,
  attributes: Attributes | string,
  children: Child[],
): E {
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (name !== "class" || value !== "") element.setAttribute(name, String(value));
  }
  setChildren(element, ...children);
  return element;
}

/** A string in place of the attributes is the class. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function path(d: string, fill: string, attributes: Attributes = {}): SVGPathElement {
  return svg("path", { d, fill, ...attributes });
}

export function oval(
  cx: number,
  cy: number,
  rx: number,
  ry: number,
  fill: string,
  attributes: Attributes = {},
): SVGEllipseElement {
  return svg("ellipse", { cx, cy, rx, ry, fill, ...attributes });
}

let gradients = 0;

/** A gradient from top to bottom, and the paint that refers to it. */
export function gradient(colours: readonly string[], slant = 0): [SVGElement, string] {
  const id = `reprise-gradient-${gradients++}`;
  const stops = colours.map((colour, i) =>
    svg("stop", { offset: i / (colours.length - 1), "stop-color": colour }),
  );
  return [svg("linearGradient", { id, x2: slant, y2: 1 }, ...stops), `url(#${id})`];
}

export function button(
  attributes: Attributes | string,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = html("button", attributes, ...children);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

export function setChildren(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Leaves equal text alone, and with it the reader's selection. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A part of a scene that is built again only when what it shows has changed. */
export function part<Shown>(
  element: Element,
  build: (shown: Shown) => Child[],
): (shown: Shown) => void {
  let last: string | undefined;
  return (shown) => {
    const key = JSON.stringify([shown]);
    if (key !== last) setChildren(element, ...build(shown));
    last = key;
  };
}

/** A bar. Its first child is the fill, for the scene's own styles to shape. */
export class Meter {
  readonly element: HTMLElement;
  readonly #fill = html("span");

  constructor(className: string, share = 0) {
    this.element = html("span", className, this.#fill);
    this.set(share);
  }

  set(share: number): void {
    this.#fill.style.width = `${(Math.min(Math.max(share || 0, 0), 1) * 100).toFixed(1)}%`;
  }
}

/** Plays an animation, unless the reader has asked for less motion. */
export function animate(
  element: Element,
  frames: Keyframe[],
  duration: number,
  delay = 0,
): Animation {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return element.animate(frames, still ? 0 : { duration, delay, easing: "ease-out" });
}

export function dropAnimations(root: Element): void {
  for (const animation of root.getAnimations({ subtree: true })) animation.finish();
}
