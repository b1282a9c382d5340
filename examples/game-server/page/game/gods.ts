// The gods, as the pack describes them.
import type { Catalog } from "./catalog.ts";

export interface God {
  id: string;
  title?: string;
  boon?: string;
  perks?: {
    combat?: { kind: string; name: string; line: string; fraction?: number; everyTicks?: number };
  };
}

export const godsOf = (catalog: Catalog): Map<string, God> => catalog.entries("gods");
