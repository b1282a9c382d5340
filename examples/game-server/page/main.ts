import { Library } from "@reprise/client";
import { connect } from "./call.js";
import { byId, h, sentence, showDialog } from "./dom.js";
import { startPlaying } from "./play.js";

const call = connect("");

function signIn(): Promise<string> {
  const form = byId("credentials") as HTMLFormElement;
  const field = (name: string) => (form.elements.namedItem(name) as HTMLInputElement).value;
  byId("gate").hidden = false;
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const action = event.submitter?.getAttribute("value") === "sign-up" ? "sign-up" : "sign-in";
      form.inert = true;
      try {
        const { name } = await call(action, {
          name: field("name").trim(),
          password: field("password"),
        });
        byId("gate").remove();
        resolve(name);
      } catch (error) {
        byId("gate-error").textContent = sentence(error);
        form.inert = false;
      }
    };
  });
}

Promise.all([call("me", {}).then(({ name }) => name ?? signIn()), Library.load()])
  .then(([name, library]) => startPlaying(name, library, call))
  .catch((error: unknown) => showDialog("The game could not start", h("p.dim", sentence(error))));
