// A state by the paths that the command line prints, such as `bank[copper-ore]`.
import { RepriseError } from "@reprise/client";
import type { Sight } from "./playback.ts";

/** The way in which a script's state is spelt, which needs no schema. */
function* leaves(value: unknown, path = ""): Generator<[string, string]> {
  const member = (key: string): string => {
    if (!/^[a-z_$][\w$]*$/i.test(key)) return `${path}[${key}]`;
    return path ? `${path}.${key}` : key;
  };
  const children = typeof value === "object" ? Object.entries(value ?? {}) : [];
  if (children.length === 0) yield [path || "state", JSON.stringify(value)];
  if (Array.isArray(value)) yield [member("length"), String(value.length)];
  for (const [key, child] of children) yield* leaves(child, member(key));
}

export function fieldsOf({ state, fields }: Sight): Map<string, string> {
  try {
    if (fields) return fields();
  } catch (error) {
    // A module of 1.0.0 does not list them.
    if (!(error instanceof RepriseError)) throw error;
  }
  return new Map(leaves(state));
}

function plain(path: string): string {
  return path.toLowerCase().replace(/[.[\]]+/g, ".");
}

/** Any part of a path finds it, with dots or brackets alike. `queue[1]` is not in `queue[10]`. */
export function isFound(path: string, search: string): boolean {
  return plain(`.${path}.`).includes(plain(search));
}
