// The fight that is under way. The card is the same size without one.
import type { idle } from "@reprise/client";
import type { ReactNode } from "react";
import { foeOf, prospectsOf, styleSkill, type Monster } from "../../game/fights.ts";
import { useHeard, useHero, useLiveState } from "../../game/hero.ts";
import { stockOf } from "../../game/items.ts";
import { Button, Card, count, counted, Icon, Meter, percent, type Thing } from "../../kit/index.ts";

const BLOWS_SHOWN = 5;

/** What one side has lately taken and eaten, newest first. */
function Splats({ onHero, isShown }: { onHero: boolean; isShown: boolean }): ReactNode {
  const splats = useHeard()
    .filter(({ event: { swung, ate } }) => (swung ? swung.byHero !== onHero : ate && onHero))
    .slice(-BLOWS_SHOWN)
    .reverse();
  return (
    <ol className="splats" aria-label="Last blows">
      {isShown &&
        splats.map(({ key, event: { swung, ate } }) => (
          <li
            key={key}
            className="tag"
            data-tone={ate ? "good" : swung?.damage === "0" ? undefined : "bad"}
          >
            {ate ? `+${ate.healed}` : swung?.damage === "0" ? "miss" : `−${swung?.damage}`}
          </li>
        ))}
    </ol>
  );
}

interface SideProps {
  thing: Thing;
  name: string;
  hp: number;
  maxHp: number;
  /** Of the way to the next swing. */
  swing: number;
  blows?: idle.Blows;
  onHero: boolean;
}

function Side({ thing, name, hp, maxHp, swing, blows, onHero }: SideProps): ReactNode {
  return (
    <div className="side" role="group" aria-label={name}>
      <div className="who">
        <Icon thing={thing} />
        <p className="label">
          <bdi className="one-line">{name}</bdi>
          <small className="one-line">
            {count(hp)} / {count(maxHp)}
          </small>
        </p>
      </div>
      <Meter label="Health" share={hp / maxHp} tone={onHero ? "good" : "bad"} />
      <Meter label="Next swing" share={swing} tone="gold" />
      <small className="dim one-line">
        {blows ? `Hits ${percent(blows.hitBp)}, up to ${count(blows.maxHit)}` : "At rest"}
      </small>
      <Splats onHero={onHero} isShown={!!blows} />
    </div>
  );
}

function Sides({ foe, threat }: { foe?: Monster; threat?: idle.Threat }): ReactNode {
  const hero = useHero();
  const { catalog, ask } = hero;
  const { action, combat, worn } = useLiveState();
  const fight = combat.fight?.monster === foe?.id ? combat.fight : undefined;
  return (
    <div className="sides">
      <Side
        onHero
        thing={worn.weapon ? catalog.item(worn.weapon) : catalog.skill(styleSkill(hero))}
        name="You"
        hp={Number(combat.hp)}
        maxHp={Number(ask("sheet").maxHp)}
        swing={foe && action ? (Number(action.elapsedTicks) + 1) / Number(action.durationTicks) : 0}
        blows={threat?.hero}
      />
      {foe ? (
        <Side
          onHero={false}
          thing={catalog.activity(foe.id)}
          name={catalog.activity(foe.id).name}
          hp={Number(fight?.hp ?? foe.hp)}
          maxHp={foe.hp}
          swing={fight ? 1 - (Number(fight.swingIn) - 1) / foe.stats.speed : 0}
          blows={threat?.foe}
        />
      ) : (
        <p className="empty">Nothing stands before you. Choose a monster.</p>
      )}
    </div>
  );
}

export function Fight(): ReactNode {
  const hero = useHero();
  const foe = foeOf(hero);
  const { ammo } = hero.ask("sheet");
  const swings = (foe && hero.state.action?.remaining) ?? "0";
  const aside = (
    <>
      <small className="dim one-line ammo">
        {swings !== "0" && `${counted(swings, "swing")} to go. `}
        {ammo && `${hero.catalog.item(ammo).name}: ${count(stockOf(hero, ammo))} more`}
      </small>
      <Button isPending={!foe} onPress={() => hero.send({ stop: {} })}>
        Stop
      </Button>
    </>
  );
  return (
    <Card title="The fight" aside={aside}>
      <Sides foe={foe} threat={foe && prospectsOf(hero).get(foe.id)?.threat} />
    </Card>
  );
}
