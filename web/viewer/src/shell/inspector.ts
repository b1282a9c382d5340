import { html, setText } from "../dom.ts";

const MOST_MATCHES = 200;
/** A state with no more fields than this begins with them open. */
const FEW_FIELDS = 6;

type Branch = Record<string, unknown>;

function isBranch(value: unknown): value is Branch {
  return typeof value === "object" && value !== null;
}

function member(value: unknown, key: string): unknown {
  return isBranch(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

function preview(value: unknown): string {
  if (!isBranch(value)) return value === "" ? '""' : String(value);
  const size = Object.keys(value).length;
  return Array.isArray(value) ? `[${size}]` : `{${size}}`;
}

/** Every value under this one, by a path such as `bank.copper-ore` or `queue[0].count`. */
function* leaves(value: unknown, path = ""): Generator<[string, unknown]> {
  if (!isBranch(value)) {
    yield [path, value];
    return;
  }
  for (const [key, child] of Object.entries(value)) {
    yield* leaves(child, Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  }
}

/** The other replay's value in the same place. Without it, nothing is being compared. */
type Against = { value: unknown } | undefined;

/** Rows are updated in place, so that what is open, focused or selected stays so during play. */
class Rows {
  readonly element = html("ul");
  readonly #rows = new Map<string, Row>();

  update(branch: Branch, against: Against, beginOpen = false): void {
    for (const [key, row] of this.#rows) {
      if (Object.hasOwn(branch, key) && isBranch(branch[key]) === row.opens) continue;
      row.element.remove();
      this.#rows.delete(key);
    }
    let next = this.element.firstElementChild;
    for (const [key, value] of Object.entries(branch)) {
      const row = this.#rows.get(key) ?? new Row(key, isBranch(value), beginOpen);
      this.#rows.set(key, row);
      if (row.element === next) next = next.nextElementSibling;
      else this.element.insertBefore(row.element, next);
      row.update(value, against && { value: member(against.value, key) });
    }
  }
}

class Row {
  readonly element = html("li");
  readonly #value = html("span", "value");
  #updateChildren?: () => void;
  #latest: [unknown, Against] = [undefined, undefined];

  constructor(
    key: string,
    readonly opens: boolean,
    beginOpen: boolean,
  ) {
    const line = html(opens ? "summary" : "div", "row", html("span", "key", key), " ", this.#value);
    if (!opens) {
      this.element.append(line);
      return;
    }
    const children = new Rows();
    const details = html("details", {}, line, children.element);
    details.open = beginOpen;
    this.#updateChildren = () => {
      if (details.open) children.update(this.#latest[0] as Branch, this.#latest[1]);
    };
    details.addEventListener("toggle", this.#updateChildren);
    this.element.append(details);
  }

  update(value: unknown, against: Against): void {
    this.#latest = [value, against];
    setText(this.#value, preview(value));
    const differs =
      against !== undefined && JSON.stringify(value) !== JSON.stringify(against.value);
    this.element.classList.toggle("differs", differs);
    this.#updateChildren?.();
  }
}

/** The game's state as a tree, or as the paths that match a search. */
export class Inspector {
  readonly search = html("input", {
    type: "search",
    placeholder: "Find a field",
    "aria-label": "Find a field",
  });
  readonly #rows = new Rows();
  readonly element = html(
    "div",
    { class: "inspector", tabindex: 0, role: "group", "aria-label": "State" },
    this.#rows.element,
  );
  #latest: [unknown, Against] = [{}, undefined];

  constructor() {
    this.search.addEventListener("input", () => this.update(...this.#latest));
  }

  update(whole: unknown, other: Against): void {
    this.#latest = [whole, other];
    // A script's whole state may be one number.
    const asBranch = (value: unknown): Branch => (isBranch(value) ? value : { state: value });
    const [state, against] = [asBranch(whole), other && { value: asBranch(other.value) }];
    const wanted = this.search.value.trim().toLowerCase();
    if (wanted === "") {
      this.#rows.update(state, against, Object.keys(state).length <= FEW_FIELDS);
      return;
    }
    const matches = [...leaves(state)].filter(([path]) => path.toLowerCase().includes(wanted));
    this.#rows.update(
      Object.fromEntries(matches.slice(0, MOST_MATCHES)),
      against && { value: Object.fromEntries(leaves(against.value)) },
    );
  }
}
