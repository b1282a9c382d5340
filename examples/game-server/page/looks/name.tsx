import type { CSSProperties, ReactNode } from "react";
import type { Owner } from "../../api/looks.ts";
import type { Look } from "../../look.ts";
import { useLook } from "./cache.ts";
import { Picture } from "./picture.tsx";
import "./name.css";

/** A player, by their name in the register, or a hall. */
export type Whose = { player: string } | { hall: { number: string; name: string } };

const SIZE = 22;

/** `size` is in pixels. */
type FaceProps = Whose & { size?: number };

export const ownerOf = (whose: Whose): Owner =>
  "player" in whose ? { player: whose.player } : { hall: whose.hall.number };

const nameOf = (whose: Whose): string => ("player" in whose ? whose.player : whose.hall.name);

/** A look that is in hand, or else the name's first letter: in a disc, or for a hall a square. */
export function Framed({
  look,
  size = SIZE,
  ...whose
}: FaceProps & { look?: Look | null }): ReactNode {
  const name = nameOf(whose);
  const hue = [...name].reduce((sum, c) => (sum * 47 + (c.codePointAt(0) ?? 0)) % 360, 0);
  return (
    <span
      className={"hall" in whose ? "face square" : "face"}
      style={{ "--face": `${size}px`, "--hue": hue } as CSSProperties}
      data-letter={look ? undefined : (/[\p{L}\p{N}]\p{M}*/u.exec(name)?.[0] ?? "?")}
      aria-hidden
    >
      {look && <Picture look={look} />}
    </span>
  );
}

/** A look alone. */
function Face(props: FaceProps): ReactNode {
  return <Framed {...props} look={useLook(ownerOf(props)).data} />;
}

/** A name, after its look. */
export function Name(props: FaceProps): ReactNode {
  return (
    <span className="name" style={{ "--face": `${props.size ?? SIZE}px` } as CSSProperties}>
      <Face {...props} />
      <bdi>{nameOf(props)}</bdi>
    </span>
  );
}
