import { messageOf } from "../words.ts";
import type { CheckRequest, CheckReport } from "./check.ts";
import { LoadedGames } from "./loaded-games.ts";

function attempt<Report>(work: () => Report): Report | string {
  try {
    return work();
  } catch (error) {
    return messageOf(error);
  }
}

async function checkAll({ gameFiles, files }: CheckRequest): Promise<void> {
  const send = (report: CheckReport): void => postMessage(report);
  const loaded = await LoadedGames.load(gameFiles);
  const replays = files.map((file) => loaded.open(file).replay);
  replays.forEach((replay, file) => send({ file, check: attempt(() => replay.check()) }));
  const [left, right] = replays;
  if (left && right) send({ diff: attempt(() => left.diff(right)) });
  close();
}

onmessage = ({ data }: MessageEvent<CheckRequest>) => checkAll(data).catch(reportError);
