import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { build } from "@reprise/sdk/build";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "reprise-sdk-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Makes a studio's folder, in which the workspace's packages are installed. */
export function project(files) {
  const folder = mkdtempSync(join(scratch, "game-"));
  if (!Object.keys(files).some((name) => name.startsWith("node_modules/"))) {
    symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  }
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}

/** A game's source. `members` begins on line 3, and may replace those of the least game. */
export function source(members, imports = "") {
  return `import { defineGame, savedClass, Dice, Fixed, Stream } from "@reprise/sdk"; ${imports}
const any = { "~standard": { validate: (value) => ({ value }) } }; export default defineGame({ ...{ name: "g", rulesVersion: 1, command: any, start: () => ({}), apply() {} },
${members}
});`;
}

export function buildGame(members, imports, files = {}) {
  const folder = project({ "game.ts": source(members, imports), ...files });
  return build({ entry: join(folder, "game.ts") });
}

export const buildSample = (name) => build({ entry: join(root, "web/sdk/test/games", name) });

/** Gives a function from a request's header and state to its reply's header, with its `state`. */
export function caller(rules, progress) {
  const serve = rules.serve(progress);
  return (header, state) => {
    const request = JSON.stringify({ pack: 1, ...header });
    const [reply, text] = serve(state === undefined ? request : `${request}\n${state}`).split("\n");
    return text === undefined ? JSON.parse(reply) : { ...JSON.parse(reply), state: text };
  };
}

export const served = async (...game) => caller((await buildGame(...game)).rules);
