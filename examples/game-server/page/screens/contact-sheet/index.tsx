// Every icon that the pack gives, and the parts that icons are derived from.
import { BADGES, type Badge, type Kind } from "@reprise/viewer/games/idle";
import { memo, useState, type ReactNode } from "react";
import type { Catalog } from "../../game/catalog.ts";
import { useHero } from "../../game/hero.ts";
import { Card, Chips, Icon, Screen, type Thing } from "../../kit/index.ts";
import { Swords } from "./swords.tsx";
import "./contact-sheet.css";

const KINDS: Partial<Record<Kind, string>> = {
  skills: "Skills",
  gods: "Gods",
  items: "Items",
  rocks: "Rocks",
  trees: "Trees",
  waters: "Waters",
  patches: "Patches",
  recipes: "Recipes",
  zones: "Zones",
  monsters: "Monsters",
  ambushers: "Ambushers",
  trader: "Wares",
  halls: "Rooms",
};

interface PageProps {
  catalog: Catalog;
}

function Plates({ title, things }: { title: string; things: Thing[] }): ReactNode {
  return (
    <Card title={title} aside={<span className="dim">{things.length}</span>}>
      <ul className="plates">
        {things.map((thing, i) => (
          <li key={i}>
            <Icon thing={thing} />
            {thing.name}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Everything({ catalog }: PageProps): ReactNode {
  return (
    <>
      {Object.entries(KINDS).map(([kind, title]) => (
        <Plates key={kind} title={title} things={catalog.all(kind as Kind)} />
      ))}
      <Plates title="Signs" things={catalog.signs()} />
    </>
  );
}

function Materials({ catalog }: PageProps): ReactNode {
  const rows = catalog.samples("helm");
  return (
    <Card title="Materials by rarities">
      <table className="samples">
        <thead>
          <tr>
            <td />
            {rows[0]?.map(({ rarity }, i) => (
              <th key={i} scope="col">
                {rarity}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>
              <th scope="row">{row[0]?.name}</th>
              {row.map((thing, j) => (
                <td key={j}>
                  <Icon thing={thing} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Badges({ catalog }: PageProps): ReactNode {
  const plain = catalog.sign("equipment");
  const things = Object.entries(BADGES).map(([badge, { words }]) => ({
    ...plain,
    name: words,
    badges: [badge as Badge],
  }));
  return <Plates title="Badges" things={things} />;
}

const PAGES = { icons: Everything, materials: Materials, badges: Badges, swords: Swords };
const TITLES = { icons: "Icons", materials: "Materials", badges: "Badges", swords: "Swords" };

/** Nothing here changes as the game ticks. */
const Sheet = memo(function Sheet({ catalog }: PageProps): ReactNode {
  const [page, setPage] = useState<keyof typeof PAGES>("icons");
  const Page = PAGES[page];
  return (
    <Screen title="Contact sheet" line="An icon is a shape, in a material, framed by its rarity.">
      <Chips label="Page" choices={TITLES} chosen={page} onChoose={setPage} />
      <Page catalog={catalog} />
    </Screen>
  );
});

export function ContactSheet(): ReactNode {
  return <Sheet catalog={useHero().catalog} />;
}
