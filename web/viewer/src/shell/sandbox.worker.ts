// What runs inside a sandbox. This is the only place where a script is ever run.
import { RepriseError, type GameOutline, type Rules } from "@reprise/client";
import type { Pack } from "./input-files.ts";
import { LoadedGames, type GameFiles } from "./loaded-games.ts";
import type { PackResult } from "./packs.ts";
import { beginPlayback, type Standpoint } from "./playback.ts";
import type { Said } from "./sandbox.ts";
import { Projector, type Move } from "./projector.ts";

const PROGRESS_INTERVAL_MS = 500;

let say: (said: Said) => void;
let saidProgressAt = -Infinity;
let loaded: LoadedGames;
let projector: Projector;

/** Tells the page that a script is running, and has got further. */
function progress(): void {
  if (performance.now() - saidProgressAt < PROGRESS_INTERVAL_MS) return;
  saidProgressAt = performance.now();
  say("progress");
}

async function addScript(bytes: Uint8Array): Promise<GameOutline> {
  progress();
  const url = URL.createObjectURL(new Blob([bytes.slice()], { type: "text/javascript" }));
  const { default: rules } = (await import(/* @vite-ignore */ url)) as { default?: Rules };
  if (typeof rules?.serve !== "function") throw new Error("it was not made by reprise-build");
  return loaded.builtIn.addRules({
    serve() {
      const answer = rules.serve(progress);
      return (request) => {
        progress();
        return answer(request);
      };
    },
    locate: (stack) => rules.locate(stack),
    // The inspector shows a state as it is saved, and classes could not leave the worker.
    parse: (text) => JSON.parse(text) as unknown,
  });
}

const calls = {
  async load(files: GameFiles): Promise<void> {
    loaded = await LoadedGames.load({ ...files, packs: [] });
    for (const { data } of files.scripts) await addScript(data);
    for (const pack of files.packs) loaded.addPack(pack);
  },
  addScript,
  addPack: (pack: Pack): PackResult[] => loaded.addPack(pack),
  check: (file: Uint8Array) => loaded.open(file).replay.check(),
  diff: (left: Uint8Array, right: Uint8Array) =>
    loaded.open(left).replay.diff(loaded.open(right).replay),
  open(file: Uint8Array, standpoint?: Standpoint) {
    const playback = beginPlayback(loaded.open(file), standpoint);
    projector = new Projector(playback);
    return playback.facts;
  },
  move: (move: Move) => projector.move(move),
};
export type Calls = typeof calls;

async function answer(name: keyof Calls, values: unknown[]): Promise<void> {
  saidProgressAt = -Infinity;
  try {
    say({ value: await (calls[name] as (...values: unknown[]) => unknown)(...values) });
  } catch (error) {
    const code = error instanceof RepriseError ? error.code : undefined;
    say({ error: error instanceof Error ? error.message : String(error), code });
  }
}

onmessage = ({ ports }) => {
  const port = ports[0] as MessagePort;
  say = port.postMessage.bind(port);
  let answered = Promise.resolve();
  port.onmessage = ({ data }: MessageEvent<Parameters<typeof answer>>) => {
    answered = answered.then(() => answer(...data));
  };
};
