import type { Layout, Pocket } from "../../../api/wheel.ts";
import { capitalised } from "../../kit/index.ts";

export function pocketOf({ pockets }: Layout, number: number): Pocket {
  return pockets.find((pocket) => pocket.number === number) ?? { number, label: "", colour: "" };
}

/** As it is painted on the table: "17", "1–12", "Column 2" or "Red". */
export function spotName(layout: Layout, spot: string): string {
  const [kind = "", n] = spot.split(":");
  const pockets = layout.spots.find((one) => one.spot === spot)?.pockets ?? [];
  if (kind === "straight") return pocketOf(layout, Number(n)).label;
  if (["dozen", "low", "high"].includes(kind)) return `${pockets[0]}–${pockets.at(-1)}`;
  return capitalised(spot.replace(":", " "));
}
