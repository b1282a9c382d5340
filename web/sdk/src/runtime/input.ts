// Reads what comes from outside the rules: commands, setups, questions and content.
import type { Schema } from "../types.js";
import { Fault, Refusal, shorten, wrongResult } from "./faults.js";
import { BadValue, pathText, within, type Key } from "./paths.js";

const DEEPEST_INPUT = 32;
export const LONE_SURROGATE = /\p{Surrogate}/u;
export const HALF_A_CHARACTER = "it holds half of a character, a lone surrogate";

function check(value: unknown, deepest: number, depth: number): void {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new BadValue("the number is too large");
  } else if (typeof value === "string") {
    if (LONE_SURROGATE.test(value)) throw new BadValue(HALF_A_CHARACTER);
  } else if (typeof value === "object" && value !== null) {
    if (depth === deepest) throw new BadValue(`it is nested more than ${deepest} deep`);
    const members = Array.isArray(value) ? value.entries() : Object.entries(value);
    for (const [key, member] of members as Iterable<[Key, unknown]>) {
      try {
        check(key, deepest, depth);
        check(member, deepest, depth + 1);
      } catch (thrown) {
        throw within(thrown, key);
      }
    }
  }
}

/** Parses JSON that can be written again unchanged. `what` names it in a refusal. */
export function parseInput(
  text: string,
  what: string,
  deepest = DEEPEST_INPUT,
  root = "",
): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // Engines word this differently, and a refusal is the same everywhere.
    throw new Refusal(`${what} is not JSON`);
  }
  try {
    check(value, deepest, 0);
  } catch (thrown) {
    throw thrown instanceof BadValue ? new Refusal(thrown.at(root)) : thrown;
  }
  return value;
}

export interface Issue {
  path: string;
  message: string;
}

export type Fit = { value: unknown; issues?: undefined } | { issues: Issue[] };

export function fit(schema: Schema, value: unknown): Fit {
  const result = schema["~standard"].validate(value);
  if (result instanceof Promise) {
    // zod answers a throw by running the schema again as async. Its own `parse` lets the throw out.
    const fault = wrongResult(result, "");
    try {
      (schema as { parse?(value: unknown): unknown }).parse?.(value);
    } catch (thrown) {
      if (!/synchronous parse/.test(String(thrown))) throw thrown;
    }
    throw new Fault(`its schema is async: ${fault.message}`);
  }
  if (!result.issues) return result;
  const keyOf = (part: PropertyKey | { key: PropertyKey }): Key => {
    const key = typeof part === "object" ? part.key : part;
    return typeof key === "number" ? key : String(key);
  };
  return {
    issues: result.issues.map(({ path = [], message }) => ({
      path: pathText(Array.from(path, keyOf)),
      message: shorten(message, 300),
    })),
  };
}

export function firstIssue([issue]: Issue[]): string {
  if (!issue) return "it does not fit its schema";
  return issue.path ? `${issue.path}: ${issue.message}` : issue.message;
}

/** Reads what other rules wrote: mail, or what a player brings. */
export function readMessage(schema: Schema, text: string, what: string): unknown {
  const result = fit(schema, parseInput(text, what));
  if (result.issues) throw new Refusal(`${what} does not fit: ${firstIssue(result.issues)}`);
  return result.value;
}

/** Reads a setup or a question's request, which may be empty. It gives its shortest text too. */
export function readOptional(
  schema: Schema | undefined,
  text: string | undefined,
  what: string,
): { value: unknown; text: string } {
  const given = text ? parseInput(text, `the ${what}`) : {};
  const shortest = text ? JSON.stringify(given) : "";
  if (!schema) {
    if (shortest && shortest !== "{}") throw new Refusal(`it takes no ${what}`);
    return { value: undefined, text: shortest };
  }
  const result = fit(schema, given);
  if (!result.issues) return { value: result.value, text: shortest };
  const absent = text ? result : fit(schema, undefined);
  if (absent.issues) throw new Refusal(firstIssue(result.issues));
  return { value: absent.value, text: shortest };
}
