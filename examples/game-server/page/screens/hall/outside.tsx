// For a player who is in no hall.
import { useState, type ReactNode } from "react";
import type { Belonging, Door } from "../../../api/hall.ts";
import {
  Button,
  Card,
  Empty,
  Form,
  Loaded,
  Row,
  Rows,
  TextField,
  usePages,
} from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { refresh, useCall, useTask, write } from "../../server.ts";
import { MoveButton } from "./door.tsx";

function DoorRow({ door, children }: { door: Door; children: ReactNode }): ReactNode {
  const detail = (
    <>
      {door.size} of {door.limit}, under <bdi>{door.founder}</bdi>
    </>
  );
  return (
    <Row title={<Name hall={door} />} detail={detail}>
      {children}
    </Row>
  );
}

function Founding(): ReactNode {
  const [name, setName] = useState("");
  const [run, busy] = useTask();
  const found = async (): Promise<void> => {
    await write("found-hall", { name });
    await refresh("hall");
  };
  return (
    <Card title="Found a hall">
      <Form onSubmit={() => name.trim() && run(found)}>
        <TextField label="Its name" value={name} onChange={setName} autoComplete="off" />
        <p className="dim">It costs nothing. The name cannot be changed.</p>
        <Button look="primary" type="submit" isPending={busy}>
          Found it
        </Button>
      </Form>
    </Card>
  );
}

export function Outside({ invitedBy, asked }: Belonging): ReactNode {
  const [page, pageButtons] = usePages();
  const query = useCall("halls", { page });

  function knock({ number: hall, size, limit }: Door): ReactNode {
    const among = (doors: Door[]): boolean => doors.some(({ number }) => number === hall);
    if (among(asked)) return <MoveButton step={{ move: "decline", hall }}>Stop asking</MoveButton>;
    return (
      <MoveButton step={{ move: "ask", hall }} isDisabled={size >= limit}>
        {size >= limit ? "Full" : among(invitedBy) ? "Join" : "Ask to join"}
      </MoveButton>
    );
  }

  return (
    <div className="columns">
      <Card title="Halls" aside={pageButtons(query.data?.next)}>
        <Loaded query={query}>
          {({ halls }) =>
            halls.length === 0 ? (
              <Empty>There are none. Yours could be the first.</Empty>
            ) : (
              <Rows>
                {halls.map((door) => (
                  <DoorRow key={door.number} door={door}>
                    {knock(door)}
                  </DoorRow>
                ))}
              </Rows>
            )
          }
        </Loaded>
      </Card>
      <div className="stack">
        <Founding />
        <Card title="Invitations">
          {invitedBy.length === 0 && <Empty>Nobody has invited you.</Empty>}
          <Rows>
            {invitedBy.map((door) => (
              <DoorRow key={door.number} door={door}>
                <MoveButton look="primary" step={{ move: "ask", hall: door.number }}>
                  Join
                </MoveButton>
                <MoveButton step={{ move: "decline", hall: door.number }}>Decline</MoveButton>
              </DoorRow>
            ))}
          </Rows>
        </Card>
      </div>
    </div>
  );
}
