import type { ReactNode } from "react";
import { Screen } from "../../kit/index.ts";

export function Highscores(): ReactNode {
  return <Screen title="Highscores" />;
}
