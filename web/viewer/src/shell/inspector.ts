import { html, setText } from "../dom.ts";
import { fieldsOf, isFound } from "./paths.ts";
import type { Sight } from "./playback.ts";

const MOST_MATCHES = 200;
/** A state with no more fields than this begins with them open. */
const FEW_FIELDS = 6;

type Branch = Record<string, unknown>;

function isBranch(value: unknown): value is Branch {
  return typeof value === "object" && value !== null;
}

/** A script's whole state may be one number. */
function branchOf({ state }: Sight): Branch {
  return isBranch(state) ? state : { state };
}

function member(value: unknown, key: string): unknown {
  return isBranch(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

function preview(value: unknown): string {
  if (!isBranch(value)) return value === "" ? '""' : String(value);
  const size = Object.keys(value).length;
  return Array.isArray(value) ? `[${size}]` : `{${size}}`;
}

/** The other replay's value in the same place. Without it, nothing is being compared. */
type Against = { value: unknown } | undefined;

/** What the reader has done to an inspector. */
export interface InspectorMark {
  search: string;
  /** Whether each branch is unfolded, by the keys that lead to it. */
  unfolded: Map<string, boolean>;
}

/** Rows are updated in place, so that what is open, focused or selected stays so during play. */
class Rows {
  readonly element = html("ul");
  readonly #rows = new Map<string, Row>();

  constructor(
    private readonly unfolded: InspectorMark["unfolded"],
    private readonly trail = "",
  ) {}

  update(branch: Branch, against: Against, beginOpen = false): void {
    for (const [key, row] of this.#rows) {
      if (Object.hasOwn(branch, key) && isBranch(branch[key]) === row.opens) continue;
      row.element.remove();
      this.#rows.delete(key);
    }
    let next = this.element.firstElementChild;
    for (const [key, value] of Object.entries(branch)) {
      const row = this.#rows.get(key) ?? this.#build(key, value, beginOpen);
      this.#rows.set(key, row);
      if (row.element === next) next = next.nextElementSibling;
      else this.element.insertBefore(row.element, next);
      row.update(value, against && { value: member(against.value, key) });
    }
  }

  #build(key: string, value: unknown, beginOpen: boolean): Row {
    if (!isBranch(value)) return new Row(key);
    const { unfolded } = this;
    const trail = this.trail + JSON.stringify(key);
    return new Row(key, {
      children: new Rows(unfolded, trail),
      isOpen: unfolded.get(trail) ?? beginOpen,
      toggled: (isOpen) => unfolded.set(trail, isOpen),
    });
  }
}

interface Fold {
  children: Rows;
  isOpen: boolean;
  toggled: (isOpen: boolean) => void;
}

class Row {
  readonly element = html("li");
  readonly opens: boolean;
  readonly #value = html("span", "value");
  #updateChildren?: () => void;
  #latest: [unknown, Against] = [undefined, undefined];

  constructor(key: string, fold?: Fold) {
    this.opens = fold !== undefined;
    const line = html(fold ? "summary" : "div", "row", html("span", "key", key), " ", this.#value);
    if (!fold) {
      this.element.append(line);
      return;
    }
    const { children, isOpen, toggled } = fold;
    const details = html("details", {}, line, children.element);
    details.open = isOpen;
    details.addEventListener("toggle", () => toggled(details.open));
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
  readonly element = html("div", {
    class: "inspector",
    tabindex: 0,
    role: "group",
    "aria-label": "State",
  });
  readonly #unfolded: InspectorMark["unfolded"];
  readonly #rows: Rows;
  #latest: [Sight, Sight | undefined] | undefined;

  constructor(mark?: InspectorMark) {
    this.#unfolded = new Map(mark?.unfolded);
    this.#rows = new Rows(this.#unfolded);
    this.element.append(this.#rows.element);
    this.search.value = mark?.search ?? "";
    this.search.addEventListener("input", () => this.#latest && this.update(...this.#latest));
  }

  mark(): InspectorMark {
    return { search: this.search.value, unfolded: this.#unfolded };
  }

  update(sight: Sight, other: Sight | undefined): void {
    this.#latest = [sight, other];
    const search = this.search.value.trim();
    if (search === "") {
      const state = branchOf(sight);
      const against = other && { value: branchOf(other) };
      this.#rows.update(state, against, Object.keys(state).length <= FEW_FIELDS);
      return;
    }
    const [own, others] = [fieldsOf(sight), other && fieldsOf(other)];
    const paths = [...new Set([...own.keys(), ...(others?.keys() ?? [])])]
      .filter((path) => isFound(path, search))
      .slice(0, MOST_MATCHES);
    const pick = (fields: Map<string, string>): Branch =>
      Object.fromEntries(paths.map((path) => [path, fields.get(path) ?? "absent"]));
    this.#rows.update(pick(own), others && { value: pick(others) });
  }
}
