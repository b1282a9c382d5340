import { useState, type ReactNode } from "react";
import type { Hall } from "../../../api/hall.ts";
import { useSession } from "../../game/hero.ts";
import {
  Button,
  Card,
  Coins,
  Form,
  Row,
  Rows,
  Tag,
  TextField,
  useSteady,
} from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { useTask } from "../../server.ts";
import { move, MoveButton } from "./door.tsx";

function Expel({ other }: { other: string }): ReactNode {
  const title = (
    <>
      Expel <bdi>{other}</bdi>?
    </>
  );
  const body = "They lose the hall's perks, and their gifts stay.";
  return (
    <MoveButton
      look="quiet"
      step={{ move: "expel", other }}
      question={{ title, body, action: "Expel", danger: true }}
    >
      Expel
    </MoveButton>
  );
}

export function Members({ hall: { members, founder } }: { hall: Hall }): ReactNode {
  const me = useSession().player;
  return (
    <Card title="Members">
      <Rows>
        {members.map(({ player, given }) => (
          <Row
            key={player}
            look={player === me ? "current" : undefined}
            title={<Name player={player} />}
            detail={
              given === "0" ? (
                "No gifts yet"
              ) : (
                <>
                  Gifts worth <Coins amount={given} />
                </>
              )
            }
          >
            {player === founder ? (
              <Tag tone="gold">Founder</Tag>
            ) : (
              me === founder && <Expel other={player} />
            )}
          </Row>
        ))}
      </Rows>
    </Card>
  );
}

export function AtTheDoor({ hall: { asking, invited, founder } }: { hall: Hall }): ReactNode {
  const isFounder = useSession().player === founder;
  const [guest, setGuest] = useState("");
  const [run, busy] = useTask();
  // Names come and go as the list is read again, and none must slip under a press meant for another.
  const callers = useSteady([...asking, ...invited]);
  const invite = async (): Promise<void> => {
    await move({ move: "invite", other: guest.trim() });
    setGuest("");
  };
  return (
    <Card title="At the door">
      <Form className="inviting" onSubmit={() => guest.trim() && run(invite)}>
        <TextField
          label="Whom to invite"
          placeholder="A name to invite"
          value={guest}
          onChange={setGuest}
          autoComplete="off"
        />
        <Button type="submit" isPending={busy}>
          Invite
        </Button>
      </Form>
      <Rows>
        {callers.map((other) => {
          const [isAsking, isInvited] = [asking.includes(other), invited.includes(other)];
          const detail = isAsking ? "Asks to join" : isInvited ? "Invited" : "No longer waiting";
          return (
            <Row key={other} title={<Name player={other} />} detail={detail}>
              {isFounder && isAsking && (
                <>
                  <MoveButton look="primary" step={{ move: "admit", other }}>
                    Admit
                  </MoveButton>
                  <MoveButton step={{ move: "refuse", other }}>Refuse</MoveButton>
                </>
              )}
              {isFounder && isInvited && (
                <MoveButton step={{ move: "refuse", other }}>Withdraw</MoveButton>
              )}
            </Row>
          );
        })}
      </Rows>
    </Card>
  );
}
