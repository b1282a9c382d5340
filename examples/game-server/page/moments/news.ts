import { linesOf, type Line } from "@reprise/viewer/games/idle";
import type { Catalog } from "../game/catalog.ts";
import type { Heard, Session } from "../game/session.ts";

/** An event's lines. That of a lost bout does not say that it stopped the work, so this does. */
export function newsOf(
  session: Session,
  catalog: Catalog,
  { event, cause }: Pick<Heard, "event" | "cause">,
): Line[] {
  const isLoss = event.settled?.won === false && event.settled.charged === "0";
  const lines = linesOf(catalog, event, cause);
  if (!isLoss || session.live.get()?.action) return lines;
  return lines.map((line) => ({ ...line, note: "Your hero is not working now" }));
}
