// Orders that did not reach the save. The list stays until the player has put it away.
import type { Refusal } from "@reprise/client";
import { button, byId, figure, h, sentence } from "./dom.js";

const MOST_SHOWN = 8;

export function showHandedBack(refusals: Refusal[]): void {
  const count = refusals.length;
  const reasons = new Set(refusals.map(({ reason }) => sentence(reason)));
  const notice = h(
    "section.card.undone",
    h("b.bad", count === 1 ? "An order was undone" : `${figure(count)} orders were undone`),
    h("p.dim", [...reasons].slice(0, MOST_SHOWN).join(" ")),
    ...refusals.slice(0, MOST_SHOWN).map(({ command }) => h("code", command)),
    count > MOST_SHOWN && h("p.dim", `And ${figure(count - MOST_SHOWN)} more.`),
    button("Dismiss", () => notice.remove()),
  );
  byId("undone").append(notice);
}
