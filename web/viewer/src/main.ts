import { readBuiltInModule } from "@reprise/client";
import { html } from "./dom.ts";
import { App } from "./shell/app.ts";
import { readAttachments } from "./shell/input-files.ts";
import { LoadedGames } from "./shell/loaded-games.ts";
import "./shell/page.css";
import "./shell/replay-view.css";
import { messageOf } from "./words.ts";

try {
  const loaded = await LoadedGames.load({
    builtIn: await readBuiltInModule(),
    modules: [],
    packs: [],
  });
  const app = new App(document.body, loaded);
  await app.take(readAttachments(), "open");
} catch (error) {
  const text = `The viewer could not start. ${messageOf(error)}`;
  document.body.append(html("p", { class: "notice bad", role: "alert" }, text));
}
