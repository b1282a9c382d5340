import type { ReactNode } from "react";

/** A player, by their name in the register, or a hall. */
export type Whose = { player: string } | { hall: { number: string; name: string } };

/** A look alone. `size` is in pixels. */
export function Face(props: Whose & { size?: number }): ReactNode {
  return <span aria-hidden>{[...("player" in props ? props.player : props.hall.name)][0]}</span>;
}

/** A name, after its look. */
export function Name(props: Whose & { size?: number }): ReactNode {
  return <bdi>{"player" in props ? props.player : props.hall.name}</bdi>;
}
