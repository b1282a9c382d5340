import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Hall(): ReactNode {
  return <Screen title="Hall" />;
}
