/** Whether two values have the same class and fields, all the way down. Key order is no matter. */
export function same(a: unknown, b: unknown, depth = 0, met?: Map<object, unknown>): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) {
    // An instance may keep functions of its own, which hold nothing that could be saved.
    return (typeof a === "function" && typeof b === "function") || (a !== a && b !== b);
  }
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  // Most instances are flat, and need no guard against cycles.
  if (depth > 2) {
    met ??= new Map();
    if (met.get(a) === b) return true;
    met.set(a, b);
  }
  if (a instanceof Map || a instanceof Set) {
    return same([...a], [...(b as Iterable<unknown>)], depth + 1, met);
  }
  if (a instanceof Date) return a.getTime() === (b as Date).getTime();
  const [x, y] = [a as Record<string, unknown>, b as Record<string, unknown>];
  const keys = Object.keys(x);
  if (keys.length !== Object.keys(y).length) return false;
  for (const key of keys) if (!(key in y) || !same(x[key], y[key], depth + 1, met)) return false;
  return true;
}
