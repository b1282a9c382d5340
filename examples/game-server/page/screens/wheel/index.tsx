import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Wheel(): ReactNode {
  return <Screen title="Wheel" />;
}
