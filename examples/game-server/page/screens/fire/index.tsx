import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Fire(): ReactNode {
  return <Screen title="Fire" />;
}
