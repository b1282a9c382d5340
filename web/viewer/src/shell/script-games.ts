// What the page asks about the scripts that it has been given, without running them itself.
import type { GameOutline } from "@reprise/client";
import type { Pack } from "./input-files.ts";
import type { GameFiles } from "./loaded-games.ts";
import type { PackResult } from "./packs.ts";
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

/** What comes of a pack among all the games, those of scripts too. */
export function tryPackWithScripts(files: GameFiles, pack: Pack): Promise<PackResult[]> {
  return inSandbox(async (sandbox) => {
    await sandbox.call("load", { ...files, packs: [] });
    return sandbox.call("addPack", pack);
  });
}
