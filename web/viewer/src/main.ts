import { Library } from "@reprise/client";
import { html } from "./dom.ts";
import { App } from "./shell/app.ts";
import { readAttachments } from "./shell/intake.ts";
import "./shell/page.css";
import "./shell/theatre.css";
import { messageOf } from "./words.ts";

try {
  const app = new App(document.body, await Library.load());
  await app.take(readAttachments(), "open");
} catch (error) {
  const text = `The viewer could not start. ${messageOf(error)}`;
  document.body.append(html("p", { class: "notice bad", role: "alert" }, text));
}
