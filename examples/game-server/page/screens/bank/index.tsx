import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Bank(): ReactNode {
  return <Screen title="Bank" />;
}
