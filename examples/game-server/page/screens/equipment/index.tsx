import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Equipment(): ReactNode {
  return <Screen title="Equipment" />;
}
