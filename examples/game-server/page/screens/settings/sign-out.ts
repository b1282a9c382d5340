// Signing out, which must not cost the player an order.
import type { SyncStatus } from "@reprise/client";
import type { Session } from "../../game/session.ts";
import { confirm, count, sentence } from "../../kit/index.ts";
import { call } from "../../server.ts";

function confirmUnsaved({ unsent, unstored }: SyncStatus): Promise<boolean> {
  const orders = unsent === 1 ? "One order has" : `${count(unsent)} orders have`;
  const fate =
    unstored > 0
      ? "This browser cannot keep your play, so signing out now loses it."
      : "Your play is kept in this browser, and sent when you next sign in here, unless you play elsewhere first.";
  return confirm({
    title: "Not saved yet",
    body: `${unsent > 0 ? orders : "Your latest play has"} not reached the server. ${fate}`,
    action: "Sign out anyway",
    danger: true,
  });
}

export async function signOut({ sync }: Session): Promise<void> {
  const closed = await sync.close();
  if (!closed && !(await confirmUnsaved(sync.status))) return;
  for (;;) {
    try {
      await call("sign-out", {});
      break;
    } catch (error) {
      const body = sentence(error);
      if (await confirm({ title: "You are still signed in", body, action: "Try again" })) continue;
      // A sync that has closed takes no more orders, so the page must begin again.
      if (closed) break;
      return;
    }
  }
  location.reload();
}
