import { messageOf } from "../words.ts";
import type { Case, Ruling } from "./judge.ts";
import { Shelf } from "./shelf.ts";

function attempt<Report>(work: () => Report): Report | string {
  try {
    return work();
  } catch (error) {
    return messageOf(error);
  }
}

async function hear({ stock, files }: Case): Promise<void> {
  const rule = (ruling: Ruling): void => postMessage(ruling);
  const shelf = await Shelf.load(stock);
  const replays = files.map((file) => shelf.open(file).replay);
  replays.forEach((replay, file) => rule({ file, check: attempt(() => replay.check()) }));
  const [left, right] = replays;
  if (left && right) rule({ diff: attempt(() => left.diff(right)) });
  close();
}

onmessage = ({ data }: MessageEvent<Case>) => hear(data).catch(reportError);
