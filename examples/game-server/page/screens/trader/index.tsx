import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Trader(): ReactNode {
  return <Screen title="Trader" />;
}
