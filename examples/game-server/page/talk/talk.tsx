import type { ReactNode } from "react";

/** One room's words, and a field to add to them. It goes inside a `<Card>`. */
export function Talk({ room }: { room: "fire" | "wheel" }): ReactNode {
  return <div data-room={room} />;
}
