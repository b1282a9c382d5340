import { z } from "zod";
import type { Nothing } from "../api.js";
import { Look } from "../look.js";

export const MOST_LOOKS = 100;

const hall = z.string().regex(/^[1-9]\d{0,17}$/);

/** A player, by their name in the register, or a hall, by its number. */
const owner = z.union([z.strictObject({ player: z.string().max(256) }), z.strictObject({ hall })]);
export type Owner = z.infer<typeof owner>;

export const Looks = z.object({ owners: z.array(owner).max(MOST_LOOKS) });
export const Paint = z.object({ hall: hall.optional(), look: Look });

export interface LookCalls {
  /** In the order asked, with null for whoever has none. */
  looks: (request: z.infer<typeof Looks>) => { looks: (Look | null)[] };
  /** Sets one's own look, or the mark of a hall of which one is the founder. A blank removes it. */
  paint: (request: z.infer<typeof Paint>) => Nothing;
}
