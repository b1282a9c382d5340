import type { ReactNode } from "react";

export function Moments(): ReactNode {
  return null;
}
