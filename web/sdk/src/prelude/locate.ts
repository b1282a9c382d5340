// Finds the studio's own line in a stack of V8's, SpiderMonkey's or JavaScriptCore's.
import type { Trace } from "../runtime/faults.js";

export interface LineTable {
  /** The name in the bundle's `sourceURL`. */
  url: string;
  /** The studio's files. */
  files: string[];
  libraries: string[];
  /**
   * Four numbers for each place where the source changes: lines on from the last such place, the
   * column, the source, and its line. A source is a file counted from 1, a library counted from -1,
   * or 0 for the SDK.
   */
  marks: number[];
}

/** A function that gives its own stack, and the line on which it was written. */
export type Probe = [take: () => string | undefined, line: number];

function frameOf(text: string) {
  const found = /:(\d+):(\d+)\)?$/.exec(text.slice(-30));
  if (!found) return undefined;
  return { head: text.slice(0, -found[0].length), line: +found[1]!, column: +found[2]! - 1 };
}

/** The bundle's name in stacks. It has none if its lines have moved, as when it is bundled again. */
function ownUrl(probes: Probe[]): string | undefined {
  let url: string | undefined;
  for (const [take, line] of probes) {
    const frame = String(take()).split("\n").map(frameOf).find(Boolean);
    if (frame?.line !== line) return undefined;
    url = frame.head.replace(/^\s*at (\S+ \()?|^[^@]*@/, "");
  }
  return url;
}

function sourceAt({ marks }: LineTable, line: number, column: number): [number, number] {
  let found: [number, number] = [0, 0];
  for (let at = 0, markLine = 0; at < marks.length; at += 4) {
    markLine += marks[at]!;
    if (markLine > line || (markLine === line && marks[at + 1]! > column)) break;
    found = [marks[at + 2]!, marks[at + 3]!];
  }
  return found;
}

export function tracer(table: LineTable, probes: Probe[]): Trace {
  return (stack) => {
    const url = ownUrl(probes);
    let library = "";
    // An overflowing stack is a few frames many times over.
    for (const text of url === undefined ? [] : new Set(stack.split("\n"))) {
      const frame = frameOf(text);
      if (!frame || !(frame.head.endsWith(url!) || frame.head.endsWith(table.url))) continue;
      const [source, line] = sourceAt(table, frame.line, frame.column);
      if (source > 0) return { place: `${table.files[source - 1]}:${line}`, library };
      if (source < 0) library ||= table.libraries[-source - 1]!;
    }
    return { place: "", library };
  };
}
