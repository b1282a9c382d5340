// What the page asks about the scripts that it has been given, without running them itself.
import type { GameOutline } from "@reprise/client";
import type { Pack } from "./input-files.ts";
import type { GameFiles, PackResult } from "./loaded-games.ts";
import { inSandbox } from "./sandbox.ts";

/** It takes the place of any other build of the same version. */
export async function addScript(files: GameFiles, data: Uint8Array): Promise<GameOutline> {
  const outline = await inSandbox(async (sandbox) => {
    await sandbox.call("load", { builtIn: files.builtIn, modules: [], scripts: [], packs: [] });
    return sandbox.call("addScript", data);
  });
  const { name: game, rulesVersion } = outline;
  files.scripts = files.scripts
    .filter((script) => script.game !== game || script.rulesVersion !== rulesVersion)
    .concat({ game, rulesVersion, data });
  return outline;
}

export async function tryPackOnScripts(files: GameFiles, pack: Pack): Promise<PackResult[]> {
  if (files.scripts.length === 0) return [];
  const results = await inSandbox(async (sandbox) => {
    await sandbox.call("load", { ...files, modules: [], packs: [] });
    return sandbox.call("addPack", pack);
  });
  return results.filter(({ game }) => files.scripts.some((script) => script.game === game));
}
