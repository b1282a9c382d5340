// Reads a folder of content as the `reprise` program does, with the same limits.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { transform, type Message, type TransformFailure } from "esbuild";
import { BuildError } from "./error.js";

const LARGEST_PACK = 64 << 20;
const MOST_FILES = 65_536;
const DEEPEST = 16;

/** With no byte-order mark, UTF-16 is known by the zero half of its first character. */
function encodingOf([first, second]: Uint8Array): string {
  if (second === undefined) return "utf-8";
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

/** Nothing, for a file such as a picture: rules see only texts. */
function readText(path: string): string | undefined {
  const bytes = readFileSync(path);
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true })
      .decode(bytes)
      .replace(/\r\n?/g, "\n");
  } catch {
    if (!path.endsWith(".json")) return undefined;
    throw new BuildError(`${path}: it is not text in UTF-8 or UTF-16`);
  }
}

/** The texts of a pack, in order of their names. */
export function readPack(folder: string): [name: string, text: string][] {
  const files: [string, string][] = [];
  let [count, size] = [0, 0];
  const visit = (names: string[]) => {
    for (const name of readdirSync(join(folder, ...names))) {
      if (name.startsWith(".")) continue;
      if (++count > MOST_FILES) {
        throw new BuildError(`${folder}: it holds more than ${MOST_FILES} files and folders`);
      }
      const path = join(folder, ...names, name);
      const status = statSync(path);
      if (status.isDirectory()) {
        if (names.length === DEEPEST) {
          throw new BuildError(
            `${path}: it is over ${DEEPEST} folders deep; does a link lead back?`,
          );
        }
        visit([...names, name]);
        continue;
      }
      if (!status.isFile()) throw new BuildError(`${path}: it is neither a file nor a folder`);
      size += status.size;
      if (size > LARGEST_PACK) throw new BuildError(`${folder}: it is larger than 64 MiB`);
      const text = readText(path);
      if (text !== undefined) files.push([[...names, name].join("/"), text]);
    }
  };
  visit([]);
  return files.sort(([a], [b]) => (a < b ? -1 : 1));
}

function placeOf({ location }: Message): string {
  if (!location) return "";
  // esbuild counts bytes, from 0.
  const before = Buffer.from(location.lineText).subarray(0, location.column).toString();
  return `:${location.line}:${before.length + 1}`;
}

/** Unlike JSON.parse, esbuild gives a fault's place, and sees a key that is given twice. */
export async function checkJson(folder: string, files: [string, string][]): Promise<void> {
  const lines: string[] = [];
  for (const [name, text] of files) {
    if (!name.endsWith(".json")) continue;
    const { errors = [], warnings = [] }: Partial<TransformFailure> = await transform(text, {
      loader: "json",
    }).catch((thrown: TransformFailure) => {
      if (!thrown.errors) throw thrown;
      return thrown;
    });
    const [fault] = [...errors, ...warnings];
    if (fault) lines.push(`${join(folder, name)}${placeOf(fault)}: ${fault.text}`);
  }
  if (lines.length > 0) throw new BuildError(lines.join("\n"));
}
