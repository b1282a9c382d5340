import { existsSync, readFileSync } from "node:fs";

/** The first line of every file that the build writes. */
export const BANNER = "// Made by reprise-build. Change the source, and build it again.\n";

export function isBuilt(path: string): boolean {
  return existsSync(path) && readFileSync(path, "utf8").startsWith(BANNER);
}
