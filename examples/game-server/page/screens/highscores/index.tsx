import { useState, type ReactNode } from "react";
import { ToggleButton } from "react-aria-components";
import { RING_BOARD, type Standing } from "../../../api/boards.ts";
import type { Catalog } from "../../game/catalog.ts";
import { useHero, useSession } from "../../game/hero.ts";
import { Card, Coins, count, Empty, Icon, Loaded, Screen, type Thing } from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { useCall } from "../../server.ts";
import "./highscores.css";

const POLL_MS = 30_000;

interface Board {
  board: string;
  title: string;
  thing: Thing;
  score: (standing: Standing) => ReactNode;
}

function boardsOf(catalog: Catalog): [Board, ...Board[]] {
  return [
    {
      board: "total-level",
      title: "Total level",
      thing: catalog.sign("highscores"),
      score: ({ score }) => count(score),
    },
    {
      board: "wealth",
      title: "Wealth",
      thing: catalog.sign("coin"),
      score: ({ score }) => <Coins amount={score} />,
    },
    {
      board: RING_BOARD,
      title: "Ring",
      thing: catalog.sign("ring"),
      score: ({ score, outOf = score }) => `${count(score)} won of ${count(outOf)}`,
    },
    ...catalog.listedSkills().map((skill): Board => {
      const thing = catalog.skill(skill);
      return {
        board: `${skill}-xp`,
        title: thing.name,
        thing,
        score: ({ score }) => `${count(score)} xp`,
      };
    }),
  ];
}

function Ranking({ board, title, score }: Board): ReactNode {
  const { player } = useSession();
  return (
    <Card title={title}>
      <Loaded query={useCall("board", { board }, POLL_MS)}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty>Nobody is on this board yet.</Empty>
          ) : (
            <ol className="rows ranking">
              {rows.map((row) => (
                <li
                  key={row.player}
                  className="row"
                  data-look={row.player === player ? "current" : undefined}
                >
                  <b className={row.rank <= 3 ? "rank gold" : "rank dim"}>{count(row.rank)}</b>
                  <div className="label">
                    <Name player={row.player} />
                  </div>
                  <div className="end">{score(row)}</div>
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
    </Card>
  );
}

export function Highscores(): ReactNode {
  const { catalog } = useHero();
  const boards = boardsOf(catalog);
  const [chosen, choose] = useState(boards[0]);
  const own = useCall("standings", { boards: boards.map(({ board }) => board) }, POLL_MS).data;
  return (
    <Screen title="Highscores" thing={catalog.sign("highscores")} line="By everyone's last save.">
      <div className="highscores">
        <Card title="Your standing">
          <div className="standings">
            {boards.map((one, i) => {
              const standing = own?.standings[i];
              return (
                <ToggleButton
                  key={one.board}
                  className="row"
                  data-look={one.board === chosen.board ? "current" : undefined}
                  isSelected={one.board === chosen.board}
                  onChange={() => choose(one)}
                >
                  <Icon thing={one.thing} />
                  <span className="label">
                    <span>{one.title}</span>{" "}
                    <small>{standing ? one.score(standing) : own ? "Not ranked" : "…"}</small>
                  </span>{" "}
                  {standing && <b>#{count(standing.rank)}</b>}
                </ToggleButton>
              );
            })}
          </div>
        </Card>
        <Ranking {...chosen} />
      </div>
    </Screen>
  );
}
