import { useEffect, type ReactNode } from "react";
import type { Hall as Joined } from "../../../api/hall.ts";
import { useHero, useSession } from "../../game/hero.ts";
import { Loaded, Screen } from "../../kit/index.ts";
import { refresh, useCall } from "../../server.ts";
import { Inside } from "./inside.tsx";
import { Outside } from "./outside.tsx";
import "./hall.css";

const POLL_MS = 10_000;

/** A save hears of its hall only when it is sent, and a hall of its gifts likewise. */
function useInStep(hall: Joined | null | undefined): void {
  const { sync } = useSession();
  const { id, rooms, cart } = useHero().state.hall;
  const isBehind =
    hall !== undefined &&
    (id !== (hall?.number ?? "0") ||
      hall?.rooms.some(({ room, tier }) => tier !== Number(rooms[room] ?? 0)) === true);
  useEffect(() => {
    if (isBehind) void sync.save();
  }, [sync, isBehind]);
  const known = JSON.stringify([id, rooms, cart.length === 0]);
  useEffect(() => void refresh("hall"), [known]);
}

export function Hall(): ReactNode {
  const { catalog } = useHero();
  const query = useCall("hall", {}, POLL_MS);
  useInStep(query.data?.hall);
  return (
    <Screen
      title="Hall"
      thing={catalog.sign("hall")}
      line="Its members give what they can spare, and each room that rises serves them all."
    >
      <Loaded query={query}>
        {(belonging) =>
          belonging.hall ? <Inside hall={belonging.hall} /> : <Outside {...belonging} />
        }
      </Loaded>
    </Screen>
  );
}
