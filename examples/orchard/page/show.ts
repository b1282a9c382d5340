// Draws a game's picture, and a button for each answer to its question `offers`, if it has that.
import { RepriseError, type Play } from "@reprise/client";

interface Offer {
  label: string;
  note: string;
  command: object;
  ready: boolean;
}

const element = (id: string) => document.getElementById(id)!;

export function tell(news: string): void {
  element("news").textContent = news;
}

/** Changes nothing that is the same, so that a click or a selection outlives a frame. */
function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

function offersOf(play: Play): Offer[] {
  try {
    return play.game.ask("offers") as Offer[];
  } catch (error) {
    if (error instanceof RepriseError && error.code === "not-found") return [];
    throw error;
  }
}

/** Against a server, commands go through the sync. */
export function show(play: Play, sender: Pick<Play, "send"> = play): void {
  setText(element("picture"), play.game.picture());

  const offers = offersOf(play);
  const list = element("offers");
  while (list.children.length > offers.length) list.lastElementChild!.remove();
  while (list.children.length < offers.length) list.append(document.createElement("button"));
  offers.forEach(({ label, note, command, ready }, index) => {
    const button = list.children[index] as HTMLButtonElement;
    setText(button, `${label}\n${note}`);
    button.setAttribute("aria-disabled", String(!ready));
    button.onclick = () => {
      const outcome = sender.send(command);
      tell(outcome.ok ? "" : `No: ${outcome.reason}.`);
    };
  });
}
