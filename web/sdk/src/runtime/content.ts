// Loads a content pack.
import type { Files, Problem, Schema } from "../types.js";
import { Refusal, wrongResult } from "./faults.js";
import { fit, parseInput } from "./input.js";
import type { Job } from "./job.js";
import { DEEPEST_STATE } from "./write.js";

const MOST_PROBLEMS = 2000;

export interface Loaded {
  content: unknown;
  problems: Problem[];
  /** The names of the files that the rules read. */
  read: string[];
}

/** Instances are left as they are, since a library's may fill in their own fields late. */
function freeze(content: unknown): void {
  const found = new Set([content]);
  for (const value of found) {
    if (typeof value !== "object" || value === null) continue;
    const prototype: unknown = Object.getPrototypeOf(value);
    let members: Iterable<unknown> = [];
    if (value instanceof Map || value instanceof Set) {
      members = value.values();
    } else if (Array.isArray(value) || prototype === Object.prototype || prototype === null) {
      members = Object.values(Object.freeze(value));
    }
    for (const member of members) if (typeof member === "object") found.add(member);
  }
}

export function problemOf({ file = "", path = "", message }: Problem): Problem {
  return { file: String(file), path: String(path), message: String(message) };
}

export function loadContent(job: Job, texts: Record<string, string>): Loaded {
  const problems: Problem[] = [];
  const read = new Set<string>();
  const problem = (file: string, path: string, message: string) => {
    if (problems.length < MOST_PROBLEMS) problems.push(problemOf({ file, path, message }));
  };
  const has = (name: string) => Object.hasOwn(texts, name);
  const text = (name: string) => {
    if (has(name)) read.add(name);
    else problem(name, "", "the pack has no such file");
    return has(name) ? texts[name]! : "";
  };
  const json = (name: string, schema: Schema | undefined) => {
    const source = text(name);
    if (!has(name)) return undefined;
    try {
      const value = parseInput(source, "it", DEEPEST_STATE);
      const result = schema ? fit(schema, value) : { value };
      if (!result.issues) return result.value;
      for (const { path, message } of result.issues) problem(name, path, message);
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      problem(name, "", thrown.message);
    }
    return undefined;
  };
  const files: Files = { names: Object.keys(texts).sort(), has, text, json, problem };

  let content: unknown;
  try {
    content = job.game.content?.(files);
  } catch (thrown) {
    // Reading goes on past a bad file, to report the others, and may then trip on its absence.
    // Otherwise these files are not what it takes, which another version of the rules may.
    if (problems.length === 0) problem("", "", job.tell(thrown));
  }
  if (content instanceof Promise) throw wrongResult(content, "the content");
  freeze(content);
  return { content, problems, read: [...read].sort() };
}
