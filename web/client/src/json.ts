/** A 64-bit number, which proto3 JSON writes as a string. `Number` and `BigInt` both read it. */
export type Int64 = `${number}`;

/** A message as you may write it: any field left out is zero, and an Int64 may be a number. */
export type Input<T> = T extends Int64
  ? string | number
  : T extends readonly (infer Element)[]
    ? readonly Input<Element>[]
    : T extends object
      ? { readonly [K in keyof T]?: Input<T[K]> }
      : T;

/** A game's own messages. Those of a plug-in game are unknown until you say what they are. */
export interface Messages {
  Save: unknown;
  Setup: unknown;
  State: unknown;
  Command: unknown;
  Event: unknown;
}

/** One of a game's messages, as you may write it. */
export type Given<M extends Messages, Kind extends "Setup" | "Command"> =
  (M extends { Exact: true } ? M[Kind] : Input<M[Kind]>) | Uint8Array;

/** A fixed-point value as a float. It is for drawing: never feed it back to the rules. */
export function fromFixed(units: Int64): number {
  return Number(units) / 2 ** 32;
}
