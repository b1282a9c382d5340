import type { ReplayCheck, ReplayDiff } from "@reprise/client";
import CheckWorker from "./check.worker.ts?worker&inline";
import type { GameFiles } from "./loaded-games.ts";

export interface CheckRequest {
  gameFiles: GameFiles;
  files: Uint8Array[];
}

/** A report, or the message of what stopped it. */
export type CheckReport =
  { file: number; check: ReplayCheck | string } | { diff: ReplayDiff | string };

/**
 * Checks each file, and compares them if there are two. A replay may hold years, so this is done
 * in a worker, and the page can be used meanwhile.
 */
export function checkReplays(
  request: CheckRequest,
  onReport: (report: CheckReport) => void,
  signal: AbortSignal,
): void {
  const worker = new CheckWorker();
  worker.onmessage = ({ data }: MessageEvent<CheckReport>) => onReport(data);
  worker.onerror = ({ message }) =>
    request.files.forEach((_, file) =>
      onReport({ file, check: message || "The worker did not start." }),
    );
  worker.postMessage(request);
  signal.addEventListener("abort", () => {
    worker.onmessage = null;
    worker.terminate();
  });
}
