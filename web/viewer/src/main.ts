import { readBuiltInModule } from "@reprise/client";
import { html } from "./dom.ts";
import { App } from "./shell/app.ts";
import { readAttachments } from "./shell/intake.ts";
import { Shelf } from "./shell/shelf.ts";
import "./shell/page.css";
import "./shell/theatre.css";
import { messageOf } from "./words.ts";

try {
  const shelf = await Shelf.load({ builtIn: await readBuiltInModule(), modules: [], packs: [] });
  const app = new App(document.body, shelf);
  await app.take(readAttachments(), "open");
} catch (error) {
  const text = `The viewer could not start. ${messageOf(error)}`;
  document.body.append(html("p", { class: "notice bad", role: "alert" }, text));
}
