import { icon, type Badge, type Thing } from "@reprise/viewer/games/idle";
import { useLayoutEffect, useRef, type CSSProperties, type ReactNode } from "react";
import { count, shortCount } from "./words.ts";

export type { Badge, Thing };

interface IconProps {
  thing: Thing;
  /** Besides the thing's own. */
  badges?: Badge[];
  /** In pixels. Left out, it is the CSS variable `--icon`, or 36. */
  size?: number;
}

export function Icon({ thing, badges = [], size }: IconProps): ReactNode {
  const holder = useRef<HTMLSpanElement>(null);
  const drawn = JSON.stringify([thing, badges]);
  useLayoutEffect(() => {
    holder.current?.replaceChildren(icon(...(JSON.parse(drawn) as [Thing, Badge[]])));
  }, [drawn]);
  const style = size ? ({ "--icon": `${size}px` } as CSSProperties) : undefined;
  return <span className="icon" ref={holder} style={style} />;
}

export function Coins({ amount, short }: { amount: number | string; short?: boolean }): ReactNode {
  return (
    <span className="coins">
      {short ? shortCount(amount) : count(amount)}
      <span className="unseen"> {Number(amount) === 1 ? "coin" : "coins"}</span>
    </span>
  );
}
