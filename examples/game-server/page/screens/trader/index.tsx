import type { idle } from "@reprise/client";
import type { ReactNode } from "react";
import { useHero, type Hero } from "../../game/hero.ts";
import {
  Button,
  Card,
  Coins,
  confirm,
  Icon,
  notify,
  Screen,
  sentence,
  ticks,
} from "../../kit/index.ts";
import "./trader.css";

interface Ware {
  id: string;
  effect: { kind: "offline-cap" | "second-look" | "release-oath" };
}

function effectOf({ catalog, state }: Hero, { effect }: Ware, terms: idle.WareTerms): string {
  const god = state.god ? `your oath to ${catalog.god(state.god).name}` : "an oath";
  return {
    "offline-cap": `Up to ${ticks(terms.capTicks)} of work while you are away.`,
    "second-look": "More rare finds, in every skill.",
    "release-oath": `Ends ${god}, so that you can swear again. Favour is kept.`,
  }[effect.kind];
}

function Offer({ ware, terms }: { ware: Ware; terms: idle.WareTerms }): ReactNode {
  const hero = useHero();
  const thing = hero.catalog.ware(ware.id);
  const { price, soldOut, obstacle } = terms;
  const effect = effectOf(hero, ware, terms);
  const cost = price !== undefined && <Coins amount={price} />;
  const buy = async (): Promise<void> => {
    const body = (
      <>
        It costs {cost}. {effect}
      </>
    );
    const danger = ware.effect.kind === "release-oath";
    if (!(await confirm({ title: `${thing.name}?`, body, action: "Buy", danger }))) return;
    if (hero.send({ buy: { ware: ware.id } }))
      notify({ thing, text: `Bought: ${thing.name}`, tone: "good" });
  };
  return (
    <Card title={thing.name} className="ware">
      <div className="pitch">
        <Icon thing={thing} size={56} />
        <p className="label">
          <span>{effect}</span>
          <small>{thing.description}</small>
        </p>
      </div>
      <Button
        look={obstacle ? undefined : "primary"}
        isPending={!!obstacle}
        onPress={() => void buy()}
      >
        {soldOut ? "Yours" : <>Buy {cost}</>}
      </Button>
      <small className="dim">{!soldOut && obstacle && sentence(obstacle)}</small>
    </Card>
  );
}

export function Trader(): ReactNode {
  const { ask, catalog } = useHero();
  const line = `You get up to ${ticks(ask("sheet").capTicks)} of work while away.`;
  return (
    <Screen title="Trader" thing={catalog.sign("trader")} line={line}>
      <div className="grid">
        {[...catalog.entries<Ware>("trader").values()].map((ware) => {
          const terms = ask("wares").wares.find((one) => one.ware === ware.id);
          return terms && <Offer key={ware.id} ware={ware} terms={terms} />;
        })}
      </div>
    </Screen>
  );
}
