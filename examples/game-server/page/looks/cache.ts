// The looks that the page has read. All that are wanted at about the same time go in one call.
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { MOST_LOOKS, type Owner } from "../../api/looks.ts";
import { readLook, type Look } from "../../look.ts";
import { call, queries } from "../server.ts";

const GATHER_MS = 20;
const REFRESH_MS = 60_000;

let batch: { owners: Owner[]; reply: Promise<{ looks: (Look | null)[] }> } | undefined;

async function read(owner: Owner): Promise<Look | null> {
  if (!batch || batch.owners.length === MOST_LOOKS) {
    const owners: Owner[] = [];
    const reply = new Promise((resolve) => setTimeout(resolve, GATHER_MS)).then(() => {
      if (batch?.owners === owners) batch = undefined;
      return call("looks", { owners });
    });
    batch = { owners, reply };
  }
  const place = batch.owners.push(owner) - 1;
  return (await batch.reply).looks[place] ?? null;
}

// One timer for all, since a timer for each would make a call for each.
setInterval(() => {
  if (!document.hidden) void queries.invalidateQueries({ queryKey: ["look"] });
}, REFRESH_MS);

export function useLook(owner: Owner): UseQueryResult<Look | null> {
  return useQuery({ queryKey: ["look", owner], queryFn: () => read(owner), staleTime: Infinity });
}

/** Saves it, and shows it at once wherever its owner is named. */
export async function saveLook(owner: Owner, look: Look): Promise<void> {
  await call("paint", { hall: "hall" in owner ? owner.hall : undefined, look });
  // A read that is under way may bring the old one.
  await queries.cancelQueries({ queryKey: ["look", owner] });
  queries.setQueryData(["look", owner], readLook(look));
}
