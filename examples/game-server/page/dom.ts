// Building the page. Strings only ever become text nodes, so no player's name can become markup.

export type Child = Node | string | false | undefined;

type Tags = HTMLElementTagNameMap;

/** `kind` is a tag and its classes, such as "p.dim". */
export function h(kind: keyof Tags | `${keyof Tags}.${string}`, ...children: Child[]): HTMLElement {
  const [tag = "div", ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export interface ButtonOptions {
  look?: "primary" | "chip" | "row";
  pressed?: boolean;
  disabled?: boolean;
}

export function button(
  label: Child | Child[],
  act: () => unknown,
  options: ButtonOptions = {},
): HTMLElement {
  const element = h(options.look ? `button.${options.look}` : "button", ...[label].flat());
  // By the second click of a double click, another row may have moved under the pointer.
  element.onclick = ({ detail }) => void (detail < 2 && act());
  element.toggleAttribute("disabled", options.disabled ?? false);
  if (options.pressed !== undefined) element.setAttribute("aria-pressed", String(options.pressed));
  return element;
}

/** A name, with a second line under it. */
export function label(name: Child, detail: Child): HTMLElement {
  return h("span.label", h("bdi", name), h("small", detail));
}

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** Makes `old`'s children like `fresh`'s in place, so that a click or the focus survives a redraw. */
export function morph(old: Element, fresh: Element): void {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    const there = old.childNodes[index];
    if (!there) {
      old.append(node);
    } else if (
      there instanceof HTMLElement &&
      node instanceof HTMLElement &&
      there.tagName === node.tagName
    ) {
      for (const name of there.getAttributeNames()) {
        if (!node.hasAttribute(name)) there.removeAttribute(name);
      }
      for (const { name, value } of node.attributes) there.setAttribute(name, value);
      there.onclick = node.onclick;
      morph(there, node);
    } else if (!there.isEqualNode(node)) {
      there.replaceWith(node);
    }
  });
  while (old.childNodes.length > wanted.length) old.lastChild?.remove();
}

export function showDialog(title: Child, ...children: Child[]): HTMLDialogElement {
  const dialog = h("dialog", h("h2", title), ...children) as HTMLDialogElement;
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function notify(text: string, tone: "good" | "bad" = "good"): void {
  const notice = h(`p.${tone}`, text);
  byId("notices").append(notice);
  setTimeout(() => notice.remove(), 6000);
}

export const figure = (value: string | number): string => Number(value).toLocaleString("en");

/** The rules' and the service's reasons are clauses. */
export function sentence(reason: unknown): string {
  const text = reason instanceof Error ? reason.message : String(reason);
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");
}
