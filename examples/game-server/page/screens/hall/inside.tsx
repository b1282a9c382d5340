// For a member.
import { useState, type ReactNode } from "react";
import type { Hall } from "../../../api/hall.ts";
import { useSession } from "../../game/hero.ts";
import { Button, Chips, Facts, Coins } from "../../kit/index.ts";
import { Brush } from "../../looks/brush.tsx";
import { Name } from "../../looks/name.tsx";
import { MoveButton } from "./door.tsx";
import { Cart, LatestGifts } from "./gifts.tsx";
import { AtTheDoor, Members } from "./members.tsx";
import { Rooms } from "./rooms.tsx";

function costOfLeaving({ members, founder }: Hall, player: string): ReactNode {
  const heir = members[1]?.player;
  if (heir === undefined)
    return "You are the last. The hall will be gone, with its rooms and all that was given.";
  return (
    <>
      You lose its perks, and your gifts stay.{" "}
      {founder === player && (
        <>
          <bdi>{heir}</bdi> becomes its founder.
        </>
      )}
    </>
  );
}

export function Inside({ hall }: { hall: Hall }): ReactNode {
  const { player } = useSession();
  const [isPainting, setPainting] = useState(false);
  const [part, setPart] = useState<"rooms" | "members">("rooms");
  const given = hall.members.reduce((sum, member) => sum + BigInt(member.given), 0n);
  const knocking = hall.asking.length > 0 ? `, ${hall.asking.length} asking` : "";
  const leaving = {
    title: "Leave the hall?",
    body: costOfLeaving(hall, player),
    action: "Leave",
    danger: true,
  };
  return (
    <>
      <div className="card lintel">
        <h2>
          <Name hall={hall} size={52} />
        </h2>
        <Facts
          facts={{
            Members: `${hall.size} of ${hall.limit}`,
            Given: <Coins amount={String(given)} />,
          }}
        />
        <div className="inline">
          {hall.founder === player && (
            <Button onPress={() => setPainting(true)}>Paint the mark</Button>
          )}
          <MoveButton step={{ move: "leave" }} question={leaving}>
            Leave
          </MoveButton>
        </div>
      </div>
      <Chips
        label="Part of the hall"
        choices={{ rooms: "Rooms", members: `Members${knocking}` }}
        chosen={part}
        onChoose={setPart}
      />
      {part === "rooms" ? (
        <>
          <Cart />
          <Rooms hall={hall} />
        </>
      ) : (
        <div className="columns">
          <div className="stack">
            <Members hall={hall} />
            <AtTheDoor hall={hall} />
          </div>
          <LatestGifts hall={hall} />
        </div>
      )}
      {isPainting && <Brush hall={hall} onClose={() => setPainting(false)} />}
    </>
  );
}
