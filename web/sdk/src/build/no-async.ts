// A worker never returns to its event loop, so whatever follows an `await` would never run.
import { relative, resolve } from "node:path";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { getLineInfo } from "acorn";
import type { Compiled } from "./compile.js";
import { BuildError } from "./error.js";
import type { Changes } from "./rewrite.js";

const WHY = "rules cannot be async: nothing waits for a promise, so its work would never be done";

/** A library may have async functions that the game never calls, as zod has. */
export function refuseAsync({ code, sourceMap, folder }: Compiled, changes: Changes): void {
  for (const start of changes.asyncs) {
    const input = changes.sections.filter((section) => section.start <= start).at(-1)?.input;
    if (input === undefined || /(^|\/)node_modules\//.test(input)) continue;
    const { line } = originalPositionFor(new TraceMap(sourceMap), getLineInfo(code, start));
    throw new BuildError(`${relative(".", resolve(folder, input))}:${line}: ${WHY}`);
  }
}
