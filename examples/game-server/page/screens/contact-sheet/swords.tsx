import { forge, swordStats, type Sword, type SwordStats } from "@reprise/viewer/games/idle";
import { useState, type ReactNode } from "react";
import type { Catalog } from "../../game/catalog.ts";
import { capitalised, Card, Facts, Icon, TextField, ticks, type Thing } from "../../kit/index.ts";

const SHOWN = 12;

const step = (measure: number, low: string, high: string): string =>
  measure <= 2 ? `${low} ` : measure >= 6 ? `${high} ` : "";

function partsOf({ length, breadth, blade, guard, grip, pommel, stone }: Sword): string {
  const parts = [
    `${step(length, "short", "long")}${step(breadth, "narrow", "broad")}${blade} blade`,
    `${guard} guard`,
    `${grip} grip`,
    `${pommel} pommel`,
    ...(stone ? [stone] : []),
  ];
  return capitalised(parts.join(", "));
}

function Entry({ thing, stats }: { thing: Thing; stats: Partial<SwordStats> }): ReactNode {
  const { attack = 0, strength = 0, speed = 0 } = stats;
  const swing =
    speed === 0 ? "Usual" : `${ticks(Math.abs(speed))} ${speed > 0 ? "slower" : "faster"}`;
  return (
    <li>
      <Icon thing={thing} size={72} />
      <div className="label">
        <bdi>{thing.name}</bdi>
        <small>{thing.sword && partsOf(thing.sword)}</small>
        <Facts facts={{ Attack: attack, Strength: strength, Swing: swing }} />
      </div>
    </li>
  );
}

export function Swords({ catalog }: { catalog: Catalog }): ReactNode {
  const [seed, setSeed] = useState("hill");
  const items = catalog.entries<{ id: string; stats?: Partial<SwordStats> }>("items");
  const real = catalog.all("items").filter(({ sword }) => sword);
  return (
    <>
      <Card title="From a seed">
        <p className="dim">
          A seed picks the parts, and the figures follow from them. A longer or broader blade is
          stronger and slower. A groove, gilding, a stone and runes mark finer and finer work.
        </p>
        <TextField label="Seed" value={seed} onChange={setSeed} maxLength={40} />
        <ul className="swords grid">
          {Array.from({ length: SHOWN }, (_, i) => {
            const name = `${seed} ${i + 1}`;
            const sword = forge(name);
            const like = real[i % real.length] ?? catalog.sign("ring");
            return (
              <Entry
                key={i}
                thing={{ ...like, name, sword, rank: 0, tag: "" }}
                stats={swordStats(sword)}
              />
            );
          })}
        </ul>
      </Card>
      <Card title="In the game">
        <p className="dim">Each is its own seed, and its blade is cut to suit its figures.</p>
        <ul className="swords grid">
          {real.map((thing) => (
            <Entry key={thing.id} thing={thing} stats={items.get(thing.id)?.stats ?? {}} />
          ))}
        </ul>
      </Card>
    </>
  );
}
