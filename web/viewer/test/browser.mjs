// What tests of a page share: the browser, the built viewer and the reprise program.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const viewerUrl = pathToFileURL(join(root, "build/viewer.html")).href;
export const program = process.env.REPRISE ?? join(root, "build/reprise");

/** Runs reprise, and gives what it prints. It throws unless reprise exits with 0. */
export function reprise(...args) {
  return execFileSync(program, args.map(String), { encoding: "utf8", stdio: "pipe" });
}

/** Runs reprise with --json, and gives its reply, whether the verdict is for or against. */
export function repriseJson(...args) {
  const { status, stdout, stderr } = spawnSync(program, [...args.map(String), "--json"], {
    encoding: "utf8",
  });
  if (status !== 0 && status !== 1) throw new Error(`reprise ${args.join(" ")}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Starts $CHROMIUM, or the one on the path. */
export function launch() {
  const executablePath =
    process.env.CHROMIUM ??
    (process.env.PATH ?? "")
      .split(delimiter)
      .map((folder) => join(folder, "chromium"))
      .find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on the path: set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
