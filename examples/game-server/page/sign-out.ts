// Signing out, which must not cost the player an order.
import type { Games, Sync } from "@reprise/client";
import type { Call } from "./call.js";
import { button, figure, h, sentence, showDialog } from "./dom.js";

function confirmUnsaved({ unsent, unstored }: Sync["status"]): Promise<boolean> {
  const orders = unsent === 1 ? "One order has" : `${figure(unsent)} orders have`;
  const fate =
    unstored > 0
      ? "This browser cannot keep your play, so signing out now loses it."
      : "Your play is kept in this browser, and sent when you next sign in here, unless you play elsewhere first.";
  const dialog = showDialog(
    "Not saved yet",
    h("p.dim", `${unsent > 0 ? orders : "Your latest play has"} not reached the server. ${fate}`),
    button("Stay", () => dialog.close(), { look: "primary" }),
    button("Sign out anyway", () => dialog.close("leave")),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "leave"));
  });
}

export async function signOut(sync: Sync<Games["idle"]>, call: Call): Promise<void> {
  const closed = await sync.close();
  if (!closed && !(await confirmUnsaved(sync.status))) return;
  try {
    await call("sign-out", {});
    location.reload();
  } catch (error) {
    const dialog = showDialog(
      "You are still signed in",
      h("p.dim", sentence(error)),
      button("Close", () => dialog.close(), { look: "primary" }),
    );
    if (closed) dialog.addEventListener("close", () => location.reload());
  }
}
