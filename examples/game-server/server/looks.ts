// The looks of names and halls. None can pass to a stranger: a name's is deleted with its account,
// and the service never gives a hall's number out again, as it does a hall's name.
import { ApiError } from "../api.js";
import { Looks, Paint, type LookCalls, type Owner } from "../api/looks.js";
import { isBlank, readLook, type Look } from "../look.js";
import type { Database } from "./database.js";
import { halls } from "./reprise.js";
import type { Context, Routes } from "./routes.js";

const keyOf = (owner: Owner): string[] =>
  "hall" in owner ? ["hall", owner.hall] : ["name", owner.player];

export function keepLook(database: Database, owner: Owner, look: Look): void {
  if (isBlank(look)) {
    database.prepare("DELETE FROM looks WHERE kind = ? AND key = ?").run(keyOf(owner));
  } else {
    database.prepare("REPLACE INTO looks VALUES (?, ?, ?)").run(keyOf(owner), JSON.stringify(look));
  }
}

export function lookRoutes({ database, reprise }: Context): Routes<LookCalls> {
  const find = database.prepare("SELECT look FROM looks WHERE kind = ? AND key = ?").pluck();
  return {
    looks: (_, body) => ({
      looks: body.parse(Looks).owners.map((owner) => readLook(find.get(keyOf(owner)))),
    }),
    paint: async ({ name }, body) => {
      const { hall, look } = body.parse(Paint);
      if (hall && (await reprise.call(halls.GetHall, { hall })).hall?.members[0] !== name) {
        throw new ApiError(403, "Only a hall's founder may paint its mark.");
      }
      keepLook(database, hall ? { hall } : { player: name }, look);
      return {};
    },
  };
}
