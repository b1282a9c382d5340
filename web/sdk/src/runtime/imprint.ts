import type { Classes } from "./classes.js";
import { DEEPEST_STATE } from "./write.js";

const OBJECT = Symbol();
const END = Symbol();
const CHANGED = -1;

type Members = Record<string, unknown>;

/**
 * Every key and leaf of a state, in order. It tells whether a function that should only read the
 * state has changed it, as `state.items.sort()` does, for much less than parsing it again.
 */
export class Imprint {
  private readonly marks: unknown[] = [];

  constructor(
    private readonly state: object,
    private readonly classes: Classes,
  ) {
    this.take(state, 1);
  }

  holds(): boolean {
    return this.match(this.state, 0) === this.marks.length;
  }

  private written(instance: object): unknown[] {
    return [this.classes.byPrototype.get(Object.getPrototypeOf(instance))?.saved.write(instance)];
  }

  private take(value: object, depth: number): void {
    const { marks } = this;
    if (depth > DEEPEST_STATE) {
      marks.push(END); // Nothing matches that here.
    } else if (Array.isArray(value)) {
      marks.push(value.length);
      for (const item of value) this.takeMember(item, depth);
    } else if (Object.getPrototypeOf(value) === Object.prototype) {
      marks.push(OBJECT);
      for (const key in value) {
        marks.push(key);
        this.takeMember((value as Members)[key], depth);
      }
      marks.push(END);
    } else {
      marks.push(value);
      this.take(this.written(value), depth);
    }
  }

  private takeMember(member: unknown, depth: number): void {
    if (typeof member === "object" && member !== null) {
      this.marks.push(OBJECT);
      this.take(member, depth + 1);
    } else {
      this.marks.push(member);
    }
  }

  /** Gives the place of the next mark, or `CHANGED`, at which there is no mark to match. */
  private match(value: object, at: number): number {
    const { marks } = this;
    if (Array.isArray(value)) {
      if (marks[at++] !== value.length) return CHANGED;
      for (const item of value) if ((at = this.matchMember(item, at)) === CHANGED) break;
      return at;
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) {
      return marks[at] === value ? this.match(this.written(value), at + 1) : CHANGED;
    }
    if (marks[at++] !== OBJECT) return CHANGED;
    for (const key in value) {
      if (marks[at] !== key) return CHANGED;
      at = this.matchMember((value as Members)[key], at + 1);
    }
    return marks[at] === END ? at + 1 : CHANGED;
  }

  private matchMember(member: unknown, at: number): number {
    if (typeof member !== "object" || member === null) {
      return this.marks[at] === member ? at + 1 : CHANGED;
    }
    return this.marks[at] === OBJECT ? this.match(member, at + 1) : CHANGED;
  }
}
