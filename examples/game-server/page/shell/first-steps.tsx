import type { ReactNode } from "react";

export function FirstSteps(): ReactNode {
  return null;
}
