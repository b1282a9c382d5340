import type { Classes } from "./classes.js";
import { DEEPEST_STATE } from "./write.js";

const [ARRAY, OBJECT, END] = [Symbol(), Symbol(), Symbol()];

/**
 * Every key and leaf of a state, in order. It tells whether a function that should only read the
 * state has changed it, as `state.items.sort()` does, for much less than parsing it again.
 */
export class Imprint {
  private readonly marks: unknown[] = [];
  private next = 0;
  private taking = true;
  private whole = true;

  constructor(
    private readonly state: object,
    private readonly classes: Classes,
  ) {
    this.walk(state, 0);
    this.taking = false;
  }

  holds(): boolean {
    this.next = 0;
    this.walk(this.state, 0);
    return this.whole && this.next === this.marks.length;
  }

  private mark(mark: unknown): void {
    if (this.taking) this.marks.push(mark);
    else if (this.marks[this.next++] !== mark) this.whole = false;
  }

  private walk(value: unknown, depth: number): void {
    if (typeof value !== "object" || value === null) return this.mark(value);
    if (depth > DEEPEST_STATE) this.whole = false;
    if (!this.whole) return;
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === Array.prototype) {
      this.mark(ARRAY);
      for (const item of value as unknown[]) this.walk(item, depth + 1);
    } else if (prototype === Object.prototype) {
      this.mark(OBJECT);
      for (const key in value) {
        this.mark(key);
        this.walk((value as Record<string, unknown>)[key], depth + 1);
      }
    } else {
      this.mark(value);
      this.walk(this.classes.byPrototype.get(prototype)?.saved.write(value), depth + 1);
    }
    this.mark(END);
  }
}
