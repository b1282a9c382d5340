import type { ReactNode } from "react";

/** Beside the fire's name in the navigation, which may draw it more than once. */
export function Unread(): ReactNode {
  return null;
}
