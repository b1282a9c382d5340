// The `?` beside a skill's title. Only its prose is written down: every figure is a question's.
import type { idle } from "@reprise/client";
import { useState, type ReactNode } from "react";
import type { Catalog } from "../../game/catalog.ts";
import { useHero } from "../../game/hero.ts";
import { Button, count, Dialog, percent, Row, Rows, type Thing } from "../../kit/index.ts";

/** Its children are the card, and are drawn only while it is open. */
export function Help({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button className="help" aria-label={`About ${title}`} onPress={() => setOpen(true)}>
        ?
      </Button>
      {isOpen && (
        <Dialog title={title} onClose={close} actions={<Button onPress={close}>Close</Button>}>
          {children}
        </Dialog>
      )}
    </>
  );
}

export function Topic({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="topic">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function sourceOf(catalog: Catalog, id: string): Thing {
  if (catalog.entries("gods").has(id)) return catalog.god(id);
  if (catalog.entries("halls").has(id)) return catalog.room(id);
  return catalog.entries("trader").has(id) ? catalog.ware(id) : catalog.item(id);
}

function effectOf({ what, bp }: idle.Lift): string {
  switch (what) {
    case "LIFTED_XP":
      return `+${percent(bp)} xp`;
    case "LIFTED_SPEED":
      return `${percent(bp)} shorter cycles`;
    case "LIFTED_DOUBLE_YIELD":
      return `${percent(bp)} chance of a double haul`;
    case "LIFTED_FINDS":
      return `+${percent(bp)} finds`;
    default:
      return "Something extra now and then";
  }
}

/** What betters these rates in this save. */
export function Lifts({ rates }: { rates: idle.Rate[] }): ReactNode {
  const { catalog } = useHero();
  const lifts = new Map(
    rates.flatMap(({ lifts }) => lifts.map((lift) => [`${lift.source} ${lift.what}`, lift])),
  );
  return (
    <Topic title="What lifts it">
      {lifts.size === 0 && <p>Nothing yet. Tools, capes, an oath and a hall all can.</p>}
      <Rows>
        {[...lifts].map(([key, lift]) => {
          const thing = sourceOf(catalog, lift.source);
          return <Row key={key} thing={thing} title={thing.name} detail={effectOf(lift)} />;
        })}
      </Rows>
    </Topic>
  );
}

/** The best xp that is open to the hero now, and the next thing that a level opens. */
export function Outlook({ skill, best }: { skill: string; best?: idle.Rate }): ReactNode {
  const { ask, catalog } = useHero();
  const [next] = ask("next-unlock", { skill }).unlocks;
  const opened = [
    ...(next?.activities ?? []).map((id) => catalog.activity(id)),
    ...(next?.gear ?? []).map((id) => catalog.item(id)),
  ];
  return (
    <Rows>
      {best && (
        <Row
          thing={catalog.activity(best.activity)}
          title={`Best now: ${catalog.activity(best.activity).name}`}
          detail={`${count(best.xpPerHour)} xp an hour${best.obstacle && `, but ${best.obstacle}`}`}
        />
      )}
      {next && (
        <Row
          thing={opened[0]}
          title={`At level ${next.level}: ${[...new Set(opened.map(({ name }) => name))].join(", ")}`}
          detail={`${count(next.xpToGo)} xp to go`}
        />
      )}
    </Rows>
  );
}
