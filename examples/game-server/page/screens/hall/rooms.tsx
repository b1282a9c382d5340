import { useState, type ReactNode } from "react";
import type { Hall, Need, Room } from "../../../api/hall.ts";
import type { Catalog } from "../../game/catalog.ts";
import { useHero } from "../../game/hero.ts";
import { Button, Card, count, Icon, Meter, percent, Row, Rows, Tag } from "../../kit/index.ts";
import { Giving, held, thingOf } from "./gifts.tsx";

/** As halls.json has it. Each kind has one of the figures. */
type Perk = { kind: string; skill?: string | null } & Partial<
  Record<"bonus" | "chance" | "discount" | "slots" | "hours", number>
>;

function perkWords(catalog: Catalog, perk: Perk): string {
  const share = percent((perk.bonus ?? perk.chance ?? perk.discount ?? 0) * 10_000);
  const where = perk.skill ? ` in ${catalog.skill(perk.skill).name}` : "";
  const words: Record<string, string> = {
    xp: `${share} more xp${where}`,
    "double-yield": `${share} chance of a double haul${where}`,
    heal: `Food heals ${share} more`,
    "bank-slots": `${count(perk.slots ?? 0)} more bank slots`,
    night: `${count(perk.hours ?? 0)} h more work while away`,
    ferryman: `${share} off the ferryman's fee`,
  };
  return words[perk.kind] ?? "";
}

interface NeedProps {
  need: Need;
  /** Left out, nothing can be given. */
  onGive?: () => void;
}

function NeedRow({ need, onGive }: NeedProps): ReactNode {
  const hero = useHero();
  const thing = thingOf(hero.catalog, need.item);
  const share = Number(need.given) / Number(need.qty);
  return (
    <Row
      thing={thing}
      title={
        <span className="need">
          {thing.name}
          <small className="dim">
            {count(need.given)} of {count(need.qty)}
          </small>
        </span>
      }
      detail={<Meter label={thing.name} share={share} tone={share < 1 ? "gold" : "good"} />}
    >
      <Button
        aria-label={`Give ${thing.name}`}
        isDisabled={!onGive || share >= 1 || held(hero, need.item) === 0}
        onPress={onGive}
      >
        Give
      </Button>
    </Row>
  );
}

function RoomCard({ room, tier, needs, hall }: Room & { hall: string }): ReactNode {
  const { catalog, state } = useHero();
  const [giving, setGiving] = useState<string>();
  const thing = catalog.room(room);
  const entry = catalog.entries<{ id: string; tiers: { perk: Perk }[] }>("halls").get(room);
  const perks = entry?.tiers.map(({ perk }) => perkWords(catalog, perk)) ?? [];
  // A gift is for the tier that the save knows of.
  const isKnown = state.hall.id === hall && Number(state.hall.rooms[room] ?? 0) === tier;
  const given = needs.find(({ item }) => item === giving);
  return (
    <Card
      title={thing.name}
      className="room"
      aside={
        <Tag tone={tier > 0 ? "good" : undefined}>
          {tier > 0 ? `Tier ${tier} of ${perks.length}` : "Not built"}
        </Tag>
      }
    >
      <div className="about">
        <Icon thing={thing} size={44} />
        <p className="dim">{thing.description}</p>
      </div>
      <ol className="perks">
        {perks.map((words, i) => (
          <li key={i} className={i + 1 === tier ? "good" : i === tier ? "" : "dim"}>
            {words}
            {i + 1 === tier && <Tag tone="good">Now</Tag>}
            {i === tier && <Tag>Next</Tag>}
          </li>
        ))}
      </ol>
      <Rows label="What the next tier wants">
        {needs.map((need) => (
          <NeedRow
            key={need.item}
            need={need}
            onGive={isKnown ? () => setGiving(need.item) : undefined}
          />
        ))}
      </Rows>
      {given && <Giving room={room} need={given} onClose={() => setGiving(undefined)} />}
    </Card>
  );
}

export function Rooms({ hall }: { hall: Hall }): ReactNode {
  return (
    <div className="grid">
      {hall.rooms.map((room) => (
        <RoomCard key={room.room} {...room} hall={hall.number} />
      ))}
    </div>
  );
}
