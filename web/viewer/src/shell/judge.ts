import type { ReplayCheck, ReplayDiff } from "@reprise/client";
import JudgeWorker from "./judge.worker.ts?worker&inline";
import type { Stock } from "./shelf.ts";

export interface Case {
  stock: Stock;
  files: Uint8Array[];
}

/** A report, or the message of what stopped it. */
export type Ruling = { file: number; check: ReplayCheck | string } | { diff: ReplayDiff | string };

/**
 * Checks each file, and compares them if there are two. A replay may hold years, so this is done
 * in a worker, and the page can be used meanwhile.
 */
export function judge(matter: Case, hear: (ruling: Ruling) => void, signal: AbortSignal): void {
  const worker = new JudgeWorker();
  worker.onmessage = ({ data }: MessageEvent<Ruling>) => hear(data);
  worker.onerror = ({ message }) =>
    matter.files.forEach((_, file) =>
      hear({ file, check: message || "The worker did not start." }),
    );
  worker.postMessage(matter);
  signal.addEventListener("abort", () => {
    worker.onmessage = null;
    worker.terminate();
  });
}
