import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function ContactSheet(): ReactNode {
  return <Screen title="ContactSheet" />;
}
