import { shorten } from "./faults.js";

export type Key = string | number;

/** Such as `items[2].price`. */
export function pathText(keys: readonly Key[], root = ""): string {
  return keys.reduce<string>((path, key) => {
    if (typeof key === "number") return `${path}[${key}]`;
    if (!/^[A-Za-z_$][\w$]{0,59}$/.test(key)) return `${path}[${JSON.stringify(shorten(key, 60))}]`;
    return path ? `${path}.${key}` : key;
  }, root);
}

/** Thrown from deep in a value. Each level adds its key on the way out, so a sound walk keeps none. */
export class BadValue extends Error {
  readonly keys: Key[] = [];

  at(root: string): string {
    const path = pathText(this.keys, root);
    return path ? `${path}: ${this.message}` : this.message;
  }
}

export function within(thrown: unknown, key: Key): unknown {
  if (thrown instanceof BadValue) thrown.keys.unshift(key);
  return thrown;
}
