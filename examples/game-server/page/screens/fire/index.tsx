import { useState, type ReactNode } from "react";
import { ROOMS, type Place, type Room } from "../../../api/talk.ts";
import { useHero } from "../../game/hero.ts";
import {
  Button,
  Card,
  Dialog,
  Form,
  Icon,
  Row,
  Rows,
  Screen,
  sentence,
  TextField,
} from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { call, useTask } from "../../server.ts";
import { useAddress } from "../../shell/address.ts";
import { addressOf, useHearing } from "../../talk/hearing.ts";
import { TalkAt } from "../../talk/talk.tsx";
import { Unread } from "../../talk/unread.tsx";
import "./fire.css";

const ROOM_TITLES: Record<Room, string> = { fire: "Round the fire", wheel: "At the table" };

function usePlace(): Place {
  const given = new URLSearchParams(useAddress()[1]);
  const name = given.get("name");
  return name ? { name } : { room: ROOMS.find((room) => room === given.get("room")) ?? "fire" };
}

function Turn({ name, away }: { name: string; away: boolean }): ReactNode {
  const [run, busy] = useTask();
  return (
    <Button isPending={busy} onPress={() => run(() => call("turn", { name, away }))}>
      {away ? "Turn away" : "Turn back"}
    </Button>
  );
}

function Talks({ open }: { open: Place }): ReactNode {
  const { catalog } = useHero();
  const known = useHearing()?.talks.map(({ place }) => place) ?? ROOMS.map((room) => ({ room }));
  const isOpen = (place: Place) => addressOf(place) === addressOf(open);
  return (
    <nav className="talks card" aria-label="Talks">
      {(known.some(isOpen) ? known : [...known, open]).map((place) => (
        <a key={addressOf(place)} href={addressOf(place)} aria-current={isOpen(place)}>
          {"room" in place ? (
            <>
              <Icon thing={catalog.sign(place.room)} size={22} /> {ROOM_TITLES[place.room]}
            </>
          ) : (
            <Name player={place.name} size={22} />
          )}{" "}
          <Unread at={place} />
        </a>
      ))}
    </nav>
  );
}

function Between({ name }: { name: string }): ReactNode {
  const hasTurned = useHearing()?.turnedFrom.includes(name) ?? false;
  const aside = (
    <div className="inline whom">
      <Name player={name} size={26} />
      <Turn name={name} away={!hasTurned} />
    </div>
  );
  return (
    <Card title="Words with" aside={aside} className="open">
      <TalkAt place={{ name }}>
        {hasTurned && (
          <p className="dim">
            You have turned away. You do not hear them, and they cannot write to you.
          </p>
        )}
      </TalkAt>
    </Card>
  );
}

function TurnedFrom(): ReactNode {
  const names = useHearing()?.turnedFrom ?? [];
  if (names.length === 0) return null;
  return (
    <Card title="Turned away from" className="turned">
      <Rows>
        {names.map((name) => (
          <Row key={name} title={<Name player={name} size={22} />}>
            <Turn name={name} away={false} />
          </Row>
        ))}
      </Rows>
    </Card>
  );
}

function Finder({ close }: { close: () => void }): ReactNode {
  const [name, setName] = useState("");
  const [error, setError] = useState("");

  function find(): void {
    if (!name.trim()) return setError("Give a name.");
    call("words", { place: { name: name.trim() }, before: 0 }).then(
      ({ place }) => {
        location.hash = addressOf(place);
        close();
      },
      (failure: unknown) => setError(sentence(failure)),
    );
  }

  const actions = (
    <>
      <Button onPress={close}>Cancel</Button>
      <Button look="primary" onPress={find}>
        Find
      </Button>
    </>
  );
  return (
    <Dialog title="Speak to a name" onClose={close} actions={actions}>
      <Form onSubmit={find}>
        <TextField label="Name" value={name} onChange={setName} autoComplete="off" autoFocus />
        <p className={error ? "bad" : "dim"} role="status">
          {error || "Only the two of you will hear. There you can also turn away from them."}
        </p>
      </Form>
    </Dialog>
  );
}

export function Fire(): ReactNode {
  const { catalog } = useHero();
  const place = usePlace();
  const [finding, setFinding] = useState(false);
  return (
    <Screen
      title="Fire"
      thing={catalog.sign("fire")}
      line="The fire remembers a month. Words with one name are kept."
      aside={<Button onPress={() => setFinding(true)}>Speak to a name</Button>}
    >
      <div className="fire">
        <Talks open={place} />
        {"room" in place ? (
          <Card key={place.room} title={ROOM_TITLES[place.room]} className="open">
            <TalkAt place={place} />
          </Card>
        ) : (
          <Between key={addressOf(place)} name={place.name} />
        )}
        <TurnedFrom />
      </div>
      {finding && <Finder close={() => setFinding(false)} />}
    </Screen>
  );
}
