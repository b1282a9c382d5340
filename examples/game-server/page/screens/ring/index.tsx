import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Ring(): ReactNode {
  return <Screen title="Ring" />;
}
