import { existsSync, mkdirSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import process from "node:process";
import { join as joinMessage, split, type Reply } from "../runtime/protocol.js";
import type { Bundle } from "../types.js";
import { assemble } from "./assemble.js";
import { BANNER, isBuilt } from "./banner.js";
import { compile } from "./compile.js";
import { BuildError } from "./error.js";
import { checkJson, readPack } from "./pack.js";

export { BuildError };

export interface BuildOptions {
  /** The file whose default export is `defineGame({ ... })`. */
  entry: string;
  /** Where to write the bundle. Without it, nothing is written. */
  output?: string | undefined;
  /** The built-in pack: unless given, the folder `content` beside the entry, if there is one. */
  content?: string | undefined;
}

export interface Built {
  code: string;
  /** The bundle, loaded. */
  rules: Bundle;
  name: string;
  rulesVersion: number;
  warnings: string[];
}

/** Loads the bundle and its pack as a worker will, so that their faults are found now. */
async function tryOut(code: string, files: [string, string][], folder: string) {
  let rules: Bundle;
  try {
    const url = `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`;
    rules = ((await import(url)) as { default: Bundle }).default;
  } catch (thrown) {
    throw new BuildError((thrown as Error).message);
  }
  const serve = rules.serve();
  const call = (request: object) => split<Reply>(serve(joinMessage(request)))[0];

  const { failed, problems = [] } = call({ call: "load", files: Object.fromEntries(files) });
  const lines = problems.map(({ file, path, message }) =>
    [file && join(folder, file), path, message].filter(Boolean).join(": "),
  );
  if (failed ?? lines[0]) throw new BuildError(failed ?? lines.join("\n"));
  const { name, rulesVersion, has } = call({ call: "describe" });
  const hasRoom = (has as string[]).includes("room");
  return { rules, name: name as string, rulesVersion: rulesVersion as number, hasRoom };
}

const realPath = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

function checkOutput(output: string, sources: string[], content: string): void {
  if (!/\.m?js$/.test(output))
    throw new BuildError(`${output}: a bundle's name ends in .js or .mjs`);
  if (sources.includes(realPath(output))) {
    throw new BuildError(`${output}: the game imports this file; write the bundle elsewhere`);
  }
  if (realPath(output).startsWith(realPath(content) + sep)) {
    throw new BuildError(`${output}: it would be part of the content; write the bundle elsewhere`);
  }
}

/** A server that watches the file never sees half of it. */
function writeWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const partial = `${path}.${process.pid}.partial`;
  writeFileSync(partial, text);
  renameSync(partial, path);
}

/** Gives the bundle the source's types, unless TypeScript will take its name for the source's. */
function writeTypes(output: string, entry: string): void {
  const path = output.replace(/\.(m?)js$/, ".d.$1ts");
  if (!/\.[cm]?ts$/.test(entry) || existsSync(output.replace(/js$/, "ts"))) return;
  if (existsSync(path) && !isBuilt(path)) return;
  const source = relative(realPath(dirname(output)), entry).replaceAll(sep, "/");
  const from = `${source.startsWith("../") ? "" : "./"}${source.replace(/ts$/, "js")}`;
  writeWhole(
    path,
    `${BANNER}import type { Bundle, TypesOf } from "@reprise/sdk";
import type game from ${JSON.stringify(from)};

declare const rules: Bundle<TypesOf<typeof game>>;
export default rules;
`,
  );
}

/** What `reprise-build` does. It throws a `BuildError`, having written nothing, if the game is bad. */
export async function build(options: BuildOptions): Promise<Built> {
  const { output, content = join(dirname(options.entry), "content") } = options;
  const kind = (path: string) => statSync(path, { throwIfNoEntry: false });
  if (!kind(options.entry)?.isFile())
    throw new BuildError(`${options.entry}: there is no such file`);
  const hasPack = kind(content)?.isDirectory();
  if (!hasPack && options.content) throw new BuildError(`${content}: there is no such folder`);

  const entry = realpathSync(options.entry);
  const files = hasPack ? readPack(content) : [];
  await checkJson(content, files);
  const make = async (withCipher: boolean): Promise<Built> => {
    const compiled = await compile(entry, files, withCipher);
    const sources = compiled.inputs.map((input) => resolve(compiled.folder, input));
    if (output !== undefined) checkOutput(output, sources, content);
    const code = assemble(compiled);
    const { hasRoom, ...loaded } = await tryOut(code, files, content);
    // Only loading a game shows whether it has rooms.
    return hasRoom && !withCipher ? make(true) : { code, ...loaded, warnings: compiled.warnings };
  };
  const built = await make(false);
  if (output !== undefined) {
    writeWhole(output, built.code);
    writeTypes(output, entry);
  }
  return built;
}
