// Has esbuild join the game, its libraries and the runtime into one script.
import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type BuildFailure, type Message, type Plugin } from "esbuild";
import { isBuilt } from "./banner.js";
import { BuildError } from "./error.js";

export const SDK_FOLDER = fileURLToPath(new URL("..", import.meta.url));
export const GLUE = "<stdin>";

export interface Compiled {
  code: string;
  sourceMap: string;
  /** The entry's folder, from which `inputs` and the map's sources are named. */
  folder: string;
  inputs: string[];
  warnings: string[];
}

/** In a source, `./game.js` still means game.ts once a bundle of that name lies beside it. */
const sourcesFirst: Plugin = {
  name: "sources-first",
  setup(build) {
    build.onResolve({ filter: /^\.\.?\/.*\.m?js$/ }, ({ path, resolveDir }) => {
      const named = resolve(resolveDir, path);
      const source = named.replace(/js$/, "ts");
      return existsSync(source) && isBuilt(named) ? { path: source } : undefined;
    });
  },
};

/** A tsconfig.json is read for its `paths`, and may not change what the same sources mean. */
const PINNED = {
  useDefineForClassFields: true,
  verbatimModuleSyntax: false,
  preserveValueImports: false,
  importsNotUsedAsValues: "remove",
  alwaysStrict: false,
};

function nearestConfig(folder: string): string | undefined {
  const found = ["tsconfig.json", "jsconfig.json"]
    .map((name) => join(folder, name))
    .find(existsSync);
  return found ?? (dirname(folder) === folder ? undefined : nearestConfig(dirname(folder)));
}

function explain({ text, location }: Message, folder: string, entry: string): string {
  const missing = /^Could not resolve "(.*)"$/.exec(text)?.[1];
  if (missing && isBuiltin(missing)) {
    text = `"${missing}" is part of Node, and rules run in browsers too; put data in the content pack`;
  } else if (missing && !missing.startsWith(".")) {
    text += "; is it installed?";
  } else if (text.startsWith("Top-level await")) {
    text = "rules cannot be async, and this is an await";
  }
  if (location?.file === GLUE)
    return `${entry}: it must have \`export default defineGame({ ... })\``;
  if (!location) return text;
  return `${relative(".", resolve(folder, location.file))}:${location.line}: ${text}`;
}

/** `entry` is a real path. The script hands the bundle's export to `__repriseDone`. */
export async function compile(
  entry: string,
  files: [string, string][],
  withCipher: boolean,
): Promise<Compiled> {
  const folder = dirname(entry);
  const tell = (message: Message) => explain(message, folder, relative(".", entry));
  const contents = `
    import { makeBundle } from "@reprise/sdk/runtime";
    import game from ${JSON.stringify(`./${basename(entry)}`)};
    ${withCipher ? 'import { cipher } from "@reprise/sdk/cipher";' : "const cipher = undefined;"}
    __repriseDone(makeBundle(game, ${JSON.stringify(files)}, __repriseTrace, cipher));`;
  try {
    const { outputFiles, metafile, warnings } = await build({
      stdin: { contents, resolveDir: folder },
      absWorkingDir: folder,
      outfile: "bundle.js",
      bundle: true,
      format: "iife",
      platform: "browser",
      target: "es2022",
      tsconfigRaw: JSON.stringify({ extends: nearestConfig(folder), compilerOptions: PINNED }),
      supported: { "exponent-operator": false },
      define: { "process.env.NODE_ENV": '"production"' },
      // The game and the runtime must agree on what a Dice is, whichever copy is installed.
      alias: {
        "@reprise/sdk": join(SDK_FOLDER, "index.js"),
        "@reprise/sdk/runtime": join(SDK_FOLDER, "runtime/serve.js"),
        "@reprise/sdk/cipher": join(SDK_FOLDER, "runtime/cipher.js"),
      },
      plugins: [sourcesFirst],
      legalComments: "inline",
      sourcemap: "external",
      sourcesContent: false,
      metafile: true,
      write: false,
      logLevel: "silent",
    });
    const output = (name: string) => outputFiles.find(({ path }) => basename(path) === name)!.text;
    return {
      code: output("bundle.js"),
      sourceMap: output("bundle.js.map"),
      folder,
      inputs: Object.keys(metafile.inputs),
      warnings: warnings.map(tell),
    };
  } catch (thrown) {
    const { errors } = thrown as Partial<BuildFailure>;
    throw errors ? new BuildError(errors.map(tell).join("\n")) : thrown;
  }
}
