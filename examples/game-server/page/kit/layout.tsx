// How things are set out. There are also plain classes in kit.css: stack, inline, columns and grid.
import type { UseQueryResult } from "@tanstack/react-query";
import { useId, type ReactNode } from "react";
import { Button } from "./controls.tsx";
import { Icon, type Badge, type Thing } from "./icon.tsx";
import { sentence } from "./words.ts";

export type Tone = "good" | "bad" | "rare" | "gold";

interface Parent {
  children?: ReactNode;
}

interface ScreenProps extends Parent {
  title: string;
  thing?: Thing;
  /** One line under the title. */
  line?: ReactNode;
  /** Right after the title, as the `?` is. */
  help?: ReactNode;
  /** At the far end of the heading. */
  aside?: ReactNode;
}

export function Screen({ title, thing, line, help, aside, children }: ScreenProps): ReactNode {
  return (
    <div className="screen">
      <header>
        {thing && <Icon thing={thing} />}
        <div className="heading">
          <div className="inline">
            <h1 tabIndex={-1}>{title}</h1>
            {help}
          </div>
          {line && <p className="dim">{line}</p>}
        </div>
        {aside}
      </header>
      {children}
    </div>
  );
}

interface CardProps extends Parent {
  /** It also names the region, for a screen reader. */
  title: string;
  aside?: ReactNode;
  className?: string;
}

export function Card({ title, aside, className = "", children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className={`card ${className}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A list of `<Row>`. */
export function Rows({ label, children }: Parent & { label?: string }): ReactNode {
  return (
    <ul className="rows" aria-label={label}>
      {children}
    </ul>
  );
}

interface RowProps extends Parent {
  thing?: Thing;
  badges?: Badge[];
  title: ReactNode;
  detail?: ReactNode;
  /** `current` is what is under way or chosen, and `faded` is out of reach. */
  look?: "current" | "faded";
}

/** An icon, a title over a detail, and its children at the far end. */
export function Row({ thing, badges, title, detail, look, children }: RowProps): ReactNode {
  return (
    <li className="row" data-look={look}>
      {thing && <Icon thing={thing} badges={badges} />}
      <div className="label">
        <span>{title}</span>
        {detail && <small>{detail}</small>}
      </div>
      {children && <div className="end">{children}</div>}
    </li>
  );
}

interface MeterProps {
  label: string;
  /** From 0 to 1. */
  share: number;
  tone?: Tone;
}

export function Meter({ label, share, tone }: MeterProps): ReactNode {
  const filled = Math.min(1, Math.max(0, share || 0));
  return (
    <div
      className="meter"
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.round(filled * 100)}
      data-tone={tone}
    >
      <i style={{ transform: `scaleX(${filled})` }} />
    </div>
  );
}

/** Small figures side by side, each under its name. One that is false is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== false && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Tag({ tone, children }: Parent & { tone?: Tone }): ReactNode {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

export function Empty({ children }: Parent): ReactNode {
  return <p className="empty">{children}</p>;
}

interface LoadedProps<Reply> {
  query: UseQueryResult<Reply>;
  children: (reply: Reply) => ReactNode;
}

/** Draws a call's latest reply, or says that it is on its way or has failed. */
export function Loaded<Reply>({ query, children }: LoadedProps<Reply>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Empty>Asking…</Empty>;
  return (
    <Empty>
      {sentence(query.error)} <Button onPress={() => void query.refetch()}>Try again</Button>
    </Empty>
  );
}
