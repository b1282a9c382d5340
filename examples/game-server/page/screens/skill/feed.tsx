import type { idle } from "@reprise/client";
import { linesOf } from "@reprise/viewer/games/idle";
import type { ReactNode } from "react";
import { useHeard, useHero } from "../../game/hero.ts";
import { Card, Empty, Icon } from "../../kit/index.ts";
import "./feed.css";

const MOST_LINES = 30;

interface FeedProps {
  title: string;
  /** What it says while it is empty. */
  hint: string;
  shows: (event: idle.Event) => boolean;
}

/** The latest events, newest first. Its height is fixed, so that nothing under it moves. */
export function Feed({ title, hint, shows }: FeedProps): ReactNode {
  const { catalog } = useHero();
  const lines = useHeard()
    .filter(({ event }) => shows(event))
    .slice(-MOST_LINES)
    .reverse()
    .flatMap(({ key, event }) =>
      linesOf(catalog, event).map((line, index) => ({ ...line, key: `${key} ${index}` })),
    );
  return (
    <Card title={title}>
      <div className="feed" tabIndex={0} role="group" aria-label={`${title}, newest first`}>
        {lines.length === 0 && <Empty>{hint}</Empty>}
        <ol>
          {lines.slice(0, MOST_LINES).map(({ key, thing, text, note, tone }) => (
            <li key={key} data-tone={tone}>
              <Icon thing={thing} size={24} />
              <bdi>{text}</bdi>
              <small>{note}</small>
            </li>
          ))}
        </ol>
      </div>
    </Card>
  );
}
