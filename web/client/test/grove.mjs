// The tests' script game, built.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { build } from "@reprise/sdk/build";

export const folder = mkdtempSync(join(tmpdir(), "reprise-grove-"));
process.once("exit", () => rmSync(folder, { recursive: true }));

export async function built(name) {
  const entry = fileURLToPath(new URL(`games/${name}.ts`, import.meta.url));
  const path = join(folder, `${name}.js`);
  const { rules } = await build({ entry, output: path });
  const lines = readFileSync(entry, "utf8").split("\n");
  /** Such as "grove.ts:12". */
  const placeOf = (text) => `${name}.ts:${lines.findIndex((line) => line.includes(text)) + 1}`;
  return { rules, path, placeOf };
}

export const [first, second] = await Promise.all([built("grove"), built("grove2")]);
