// The reprise-build command.
import { parseArgs } from "node:util";
import { build, BuildError } from "./index.js";

const USAGE = `Usage: reprise-build ENTRY -o OUT.js [--content DIR]

Builds a game's rules, with all that they import, into one file for servers and pages.

  ENTRY              The file whose default export is defineGame({ ... })
  -o, --output FILE  The bundle to write
  --content DIR      The built-in pack; by default, the folder "content" beside ENTRY`;

// Paths and messages may quote a content file, whose text must not drive the terminal.
const complain = (text: string) =>
  console.error(text.replace(/[^\P{Cc}\n]/gu, "\ufffd").replace(/^/gm, "reprise-build: "));

function parse(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      output: { type: "string", short: "o" },
      content: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return undefined;
  if (positionals.length !== 1) throw new Error("give one ENTRY");
  if (!values.output) throw new Error("say where the bundle goes, with -o");
  return { entry: positionals[0]!, output: values.output, content: values.content };
}

/** Gives the exit code: 1 if the game does not build, and 2 if the command is misused. */
export async function main(args: string[]): Promise<number> {
  let options;
  try {
    options = parse(args);
  } catch (thrown) {
    complain((thrown as Error).message);
    console.error(`\n${USAGE}`);
    return 2;
  }
  if (!options) {
    console.log(USAGE);
    return 0;
  }
  try {
    const { name, rulesVersion, code, warnings } = await build(options);
    for (const warning of warnings) complain(`warning: ${warning}`);
    const size = Math.ceil(Buffer.byteLength(code) / 1000);
    console.log(`Built ${options.output}: ${name}, rules version ${rulesVersion}, ${size} KB`);
    return 0;
  } catch (thrown) {
    if (!(thrown instanceof BuildError || "syscall" in (thrown as Error))) throw thrown;
    complain((thrown as Error).message);
    return 1;
  }
}
