import { useEffect, useState, type ReactNode } from "react";
import type { Bout, OwnCard } from "../../../api/ring.ts";
import { useHero, useSession } from "../../game/hero.ts";
import {
  Button,
  Card,
  Coins,
  date,
  duration,
  Empty,
  Loaded,
  Row,
  Rows,
  Screen,
  Tag,
  usePages,
} from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { refresh, useCall } from "../../server.ts";
import { BoutDialog, hasWon, Rival, Upshot } from "./bout.tsx";
import { Challenge, FighterFacts } from "./challenge.tsx";
import "./ring.css";

const POLL_MS = 30_000;

/** It is drawn seldom, so it counts no seconds. */
const rest = (millis: number): string => duration(Math.max(millis, 60_000));

function Opponents({ onChoose }: { onChoose: (name: string) => void }): ReactNode {
  const [page, pageButtons] = usePages();
  // Not polled, so that no row moves under the pointer.
  const query = useCall("opponents", { page });
  return (
    <Card title="Opponents" aside={pageButtons(query.data?.next)}>
      <Loaded query={query}>
        {({ opponents }) =>
          opponents.length === 0 ? (
            <Empty>Nobody else has stepped in.</Empty>
          ) : (
            <Rows>
              {opponents.map(({ name, level, restMs }) => (
                <Row
                  key={name}
                  title={<Name player={name} />}
                  detail={`Level ${level}${restMs > 0 ? `, resting for ${rest(restMs)}` : ""}`}
                >
                  <Button onPress={() => onChoose(name)}>See gear</Button>
                </Row>
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Card>
  );
}

function Corner({ card }: { card: OwnCard }): ReactNode {
  const { catalog, state } = useHero();
  return (
    <>
      <FighterFacts fighter={card.fighter} />
      {card.debt !== "0" && (
        <p className="bad">
          You owe <Coins amount={card.debt} />, taken as coins arrive. No bouts until it is paid.
        </p>
      )}
      {card.callInMs > 0 && <p className="dim">You may call again in {rest(card.callInMs)}.</p>}
      {card.calledInMs > 0 && (
        <p className="dim">Nobody may call you out for {rest(card.calledInMs)}.</p>
      )}
      <h3>{state.ring.open ? "At stake" : "At stake if you step in"}</h3>
      {card.stakes.length === 0 && <p className="dim">You wear nothing that can be staked.</p>}
      <Rows>
        {card.stakes.map(({ slot, item, worth }) => (
          <Row key={slot} thing={catalog.item(item)} title={catalog.item(item).name}>
            <Coins amount={worth} />
          </Row>
        ))}
      </Rows>
    </>
  );
}

function Bouts({ bouts, onWatch }: { bouts: Bout[]; onWatch: (bout: Bout) => void }): ReactNode {
  const { catalog, session } = useHero();
  if (bouts.length === 0) return <Empty>You have fought none.</Empty>;
  return (
    <Rows>
      {bouts.map((bout) => (
        <Row
          key={bout.number}
          thing={catalog.item(bout.item)}
          title={
            <span className="inline">
              <Rival bout={bout} />
              {hasWon(bout, session.player) ? (
                <Tag tone="good">Won</Tag>
              ) : (
                <Tag tone="bad">Lost</Tag>
              )}
            </span>
          }
          detail={
            <>
              <Upshot bout={bout} />
              <br />
              {date(bout.time)}
            </>
          }
        >
          <Button onPress={() => onWatch(bout)}>Watch</Button>
        </Row>
      ))}
    </Rows>
  );
}

/** The ring goes by the stored save, so that is brought up to date when what it reads changes. */
function useFreshCards(): void {
  const { sync } = useSession();
  const { worn, ring } = useHero().state;
  const read = JSON.stringify([worn, ring.open, ring.settledThrough, ring.owed === "0"]);
  useEffect(() => {
    void sync.save().then(() => refresh("own-card", "card"));
  }, [sync, read]);
}

export function Ring(): ReactNode {
  const { catalog, state, send } = useHero();
  const own = useCall("own-card", {}, POLL_MS);
  const [opponent, setOpponent] = useState<string>();
  const [watched, watch] = useState<Bout>();
  useFreshCards();
  const { open } = state.ring;
  return (
    <Screen
      title="Ring"
      thing={catalog.sign("ring")}
      line={
        open
          ? "You are in the ring. Anyone here may fight you for something you wear, even while you are away."
          : "You are outside. Step in to fight for what others wear, and they for what you do."
      }
      aside={
        <Button
          look={open ? undefined : "primary"}
          onPress={() => send({ setRing: { open: !open } })}
        >
          {open ? "Step out" : "Step in"}
        </Button>
      }
    >
      <div className="columns">
        <div className="stack">
          <Opponents onChoose={setOpponent} />
          <Card title="Your bouts">
            <Loaded query={own}>{({ bouts }) => <Bouts bouts={bouts} onWatch={watch} />}</Loaded>
          </Card>
        </div>
        <Card title="Your corner">
          <Loaded query={own}>{(card) => <Corner card={card} />}</Loaded>
        </Card>
      </div>
      {opponent !== undefined && own.data && (
        <Challenge
          opponent={opponent}
          stakes={own.data.stakes}
          onClose={(fought) => {
            setOpponent(undefined);
            watch(fought);
          }}
        />
      )}
      {watched && (
        <BoutDialog
          // The card knows what has become of a loss since.
          bout={own.data?.bouts.find(({ number }) => number === watched.number) ?? watched}
          onClose={() => watch(undefined)}
        />
      )}
    </Screen>
  );
}
