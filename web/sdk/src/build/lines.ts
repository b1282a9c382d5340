// Boils esbuild's source map down to the table that a bundle's `locate` reads.
import { resolve } from "node:path";
import { eachMapping, TraceMap } from "@jridgewell/trace-mapping";
import type { LineTable } from "../prelude/locate.js";
import { GLUE, SDK_FOLDER, type Compiled } from "./compile.js";
import type { Changes } from "./rewrite.js";

/** What ends a line, to an engine. */
export const LINE_END = /\r\n?|[\n\u2028\u2029]/g;

function numberIn(list: string[], name: string): number {
  return list.indexOf(name) + 1 || list.push(name);
}

/** `firstLine` is the bundle's line, counted from 1, on which the edited script begins. */
export function lineTable(
  { code, sourceMap, folder }: Compiled,
  { edits, sections }: Changes,
  firstLine: number,
): Omit<LineTable, "url"> {
  const table = { files: [], libraries: [], marks: [] as number[] };
  const starts = [0, ...Array.from(code.matchAll(LINE_END), (end) => end.index + end[0].length)];
  let last = { line: 0, source: 0, sourceLine: 0 };
  const mark = (line: number, column: number, source: number, sourceLine: number) => {
    if (source === last.source && sourceLine === last.sourceLine) return;
    table.marks.push(line - last.line, column, source, sourceLine);
    last = { line, source, sourceLine };
  };

  // A library is known by its package alone, which is the same wherever npm has put it.
  const owners = sections.map(({ input }) => {
    if (input === GLUE || resolve(folder, input).startsWith(SDK_FOLDER)) return "";
    return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1];
  });

  let [section, edit, line, shift] = [-1, 0, 0, 0];
  eachMapping(new TraceMap(sourceMap), (mapping) => {
    const opensLine = mapping.generatedLine !== line;
    line = mapping.generatedLine;
    const start = starts[line - 1]!;
    const at = start + mapping.generatedColumn;
    if (opensLine) shift = 0;
    for (let next; (next = edits[edit]) && next.start < at; edit++) {
      if (next.start >= start) shift += next.text.length - (Math.min(next.end, at) - next.start);
    }
    while ((sections[section + 1]?.start ?? Infinity) <= at) section++;

    const place = [firstLine + line - 1, opensLine ? 0 : mapping.generatedColumn + shift] as const;
    const owner = section < 0 ? "" : owners[section];
    if (owner !== undefined) mark(...place, owner ? -numberIn(table.libraries, owner) : 0, 0);
    else if (mapping.source !== null) {
      mark(...place, numberIn(table.files, decodeURI(mapping.source)), mapping.originalLine);
    }
  });
  mark(firstLine + starts.length, 0, 0, 0);
  return table;
}
