import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Combat(): ReactNode {
  return <Screen title="Combat" />;
}
