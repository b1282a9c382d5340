// An opponent's gear against the player's own, and the call-out.
import type { ReactNode } from "react";
import type { Bout, Fighter, Stake } from "../../../api/ring.ts";
import { isTransient } from "../../call.ts";
import { useHero } from "../../game/hero.ts";
import {
  Button,
  Coins,
  confirm,
  count,
  Dialog,
  Empty,
  Facts,
  Loaded,
  Row,
  Rows,
} from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { refresh, useCall, useTask, write } from "../../server.ts";

export function FighterFacts({ fighter }: { fighter: Fighter }): ReactNode {
  return (
    <Facts
      facts={{
        Attack: count(fighter.attack),
        Strength: count(fighter.strength),
        Defence: count(fighter.defence),
        Health: count(fighter.maxHp),
        Won: `${count(fighter.wins)} of ${count(fighter.fought)}`,
      }}
    />
  );
}

function Priced({ item, worth }: Stake): ReactNode {
  return (
    <>
      <b>{useHero().catalog.item(item).name}</b> <Coins amount={worth} />
    </>
  );
}

interface ChallengeProps {
  opponent: string;
  /** The player's own. */
  stakes: Stake[];
  onClose: (fought?: Bout) => void;
}

export function Challenge({ opponent, stakes, onClose }: ChallengeProps): ReactNode {
  const { catalog, save } = useHero();
  const query = useCall("card", { name: opponent });
  const [run] = useTask();

  async function callOut(prize: Stake, stake: Stake): Promise<void> {
    const body = (
      <div className="stack">
        <p>
          Win, and you take their <Priced {...prize} />.
        </p>
        <p>
          Lose, and they take your <Priced {...stake} />. Your work then stops.
        </p>
        <p className="dim">Levels and gear fight. Food and the gods stay outside.</p>
      </div>
    );
    const title = (
      <>
        Call out <bdi>{opponent}</bdi>?
      </>
    );
    if (!(await confirm({ title, body, action: "Fight", danger: true }))) return;
    // The fighter comes from the stored save, which must hold what is worn now.
    await save();
    const call = (): Promise<Bout> => write("call-out", { opponent, prize: prize.item });
    try {
      // If only the reply was lost, the caller is now resting, and could not press again.
      onClose(
        await call().catch((error: Error) => (isTransient(error) ? call() : Promise.reject(error))),
      );
    } finally {
      void refresh("own-card", "card", "opponents");
    }
  }

  function prizeRow(prize: Stake & { obstacle: string }): ReactNode {
    const stake = stakes.find(({ slot }) => slot === prize.slot);
    return (
      <Row
        key={prize.slot}
        thing={catalog.item(prize.item)}
        title={<Priced {...prize} />}
        detail={
          <>
            {stake && (
              <div>
                against your <Priced {...stake} />
              </div>
            )}
            <div className="bad">{prize.obstacle}</div>
          </>
        }
      >
        <Button
          look="primary"
          isDisabled={!stake || prize.obstacle !== ""}
          onPress={() => stake && run(() => callOut(prize, stake))}
        >
          Fight for it
        </Button>
      </Row>
    );
  }

  return (
    <Dialog
      title={<Name player={opponent} size={32} />}
      onClose={() => onClose()}
      actions={<Button onPress={() => onClose()}>Close</Button>}
    >
      <Loaded query={query}>
        {({ fighter, prizes }) => (
          <>
            <FighterFacts fighter={fighter} />
            {prizes.length === 0 && <Empty>They wear nothing to fight for.</Empty>}
            <Rows>{prizes.map(prizeRow)}</Rows>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
