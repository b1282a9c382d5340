import { builtInClasses, type SavedClass } from "../classes.js";

/** A game's classes, by the key that tags each in JSON and by its prototype. */
export class Classes {
  readonly byTag = new Map<string, SavedClass>();
  readonly byPrototype = new Map<unknown, { tag: string; saved: SavedClass }>();

  constructor(own: Record<string, SavedClass> = {}) {
    for (const [name, saved] of Object.entries({ ...builtInClasses, ...own })) {
      const tag = `$${name}`;
      this.byTag.set(tag, saved);
      this.byPrototype.set(saved.prototype, { tag, saved });
    }
  }
}

/** Whether an object with this key alone stands for an instance. */
export function isTag(key: string): boolean {
  return key.charCodeAt(0) === 36 && /^\$[A-Z]\w*$/.test(key);
}
