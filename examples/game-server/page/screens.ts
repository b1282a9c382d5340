// Every screen but the skills', which come from the pack. Its key is its address, as in #bank.
import type { ComponentType } from "react";
import { Bank } from "./screens/bank/index.tsx";
import { ContactSheet } from "./screens/contact-sheet/index.tsx";
import { Equipment } from "./screens/equipment/index.tsx";
import { Fire } from "./screens/fire/index.tsx";
import { Hall } from "./screens/hall/index.tsx";
import { Highscores } from "./screens/highscores/index.tsx";
import { Ring } from "./screens/ring/index.tsx";
import { Settings } from "./screens/settings/index.tsx";
import { Trader } from "./screens/trader/index.tsx";
import { Wheel } from "./screens/wheel/index.tsx";
import { Unread } from "./talk/unread.tsx";

export interface Place {
  title: string;
  Screen: ComponentType;
  /** Where the navigation lists it, if it does. */
  group?: "Hero" | "The hill";
  /** Drawn beside its name there. */
  Badge?: ComponentType;
}

export const PLACES: Record<string, Place> = {
  bank: { title: "Bank", Screen: Bank, group: "Hero" },
  equipment: { title: "Equipment", Screen: Equipment, group: "Hero" },
  trader: { title: "Trader", Screen: Trader, group: "Hero" },
  fire: { title: "Fire", Screen: Fire, group: "The hill", Badge: Unread },
  hall: { title: "Hall", Screen: Hall, group: "The hill" },
  ring: { title: "Ring", Screen: Ring, group: "The hill" },
  wheel: { title: "Wheel", Screen: Wheel, group: "The hill" },
  highscores: { title: "Highscores", Screen: Highscores, group: "The hill" },
  settings: { title: "Settings", Screen: Settings },
  "contact-sheet": { title: "Contact sheet", Screen: ContactSheet },
};
