import type { ReplayCheck, ReplayDiff } from "@reprise/client";
import { messageOf } from "../words.ts";
import type { GameFiles } from "./loaded-games.ts";
import { inSandbox } from "./sandbox.ts";

export interface CheckRequest {
  gameFiles: GameFiles;
  files: Uint8Array[];
}

/** A report, or the message of what stopped it. */
export type CheckReport =
  { file: number; check: ReplayCheck | string } | { diff: ReplayDiff | string };

/**
 * Checks each file, and compares them if there are two. A replay may hold years, so this is done
 * in a sandbox, and the page can be used meanwhile.
 */
export function checkReplays(
  { gameFiles, files }: CheckRequest,
  onReport: (report: CheckReport) => void,
  signal: AbortSignal,
): Promise<void> {
  const report = (found: CheckReport): void => {
    if (!signal.aborted) onReport(found);
  };
  return inSandbox(async (sandbox) => {
    signal.addEventListener("abort", () => sandbox.end());
    await sandbox.call("load", gameFiles).catch((error: unknown) => sandbox.end(messageOf(error)));
    for (const [file, bytes] of files.entries()) {
      report({ file, check: await sandbox.call("check", bytes).catch(messageOf) });
    }
    const [left, right] = files;
    if (left && right) report({ diff: await sandbox.call("diff", left, right).catch(messageOf) });
  });
}
