// The biggest catch of each kind, against the whole band of its weights.
import type { idle } from "@reprise/client";
import type { ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { Card, count, counted, Icon } from "../../kit/index.ts";

const weight = (grams: string): string =>
  Number(grams) < 10_000
    ? `${count(grams)} g`
    : `${count(Math.round(Number(grams) / 10) / 100)} kg`;

function Fish({ line }: { line: idle.SlabLine }): ReactNode {
  const thing = useHero().catalog.item(line.fish);
  const [least, most] = [Number(line.band.least), Number(line.band.most)];
  const place = (grams: string): string =>
    `${(100 * Math.max(0, Number(grams) - least)) / Math.max(1, most - least)}%`;
  const from = line.trophyLevel === "0" ? "out of reach" : `from level ${line.trophyLevel}`;
  return (
    <li>
      <Icon thing={thing} size={28} />
      <div className="label">
        <span>
          {thing.name} <b>{line.best === "0" ? "–" : weight(line.best)}</b>
        </span>
        <span className="band" data-tone={line.trophy ? "gold" : "good"} aria-hidden>
          <i className="reach" style={{ width: place(line.reach) }} />
          <i className="best" style={{ width: place(line.best) }} />
          <i className="notch" style={{ left: place(line.trophyLine) }} />
        </span>
        <small>
          {line.trophy
            ? "Trophy taken"
            : `${weight(line.trophyLine)} pays ${counted(line.bounty, "coin")}, ${from}`}
        </small>
      </div>
    </li>
  );
}

/** `waters` are in order of level, so a fish that swims in two is shown for the easier. */
export function Slab({ waters }: { waters: string[] }): ReactNode {
  const { lines } = useHero().ask("slab");
  const shown = waters
    .flatMap((id) => lines.filter(({ water }) => water === id))
    .filter((line, index, all) => all.findIndex(({ fish }) => fish === line.fish) === index);
  if (shown.length === 0) return null;
  return (
    <Card title="The slab">
      <p className="dim">
        Your biggest of each kind. The pale bar is what you can land now, and the notch is the
        trophy line.
      </p>
      <ul className="slab">
        {shown.map((line) => (
          <Fish key={line.fish} line={line} />
        ))}
      </ul>
    </Card>
  );
}
