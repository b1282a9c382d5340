import type { Messages } from "./json.js";

/** What a game's author declares. */
export type ScriptTypes = Record<"Setup" | "State" | "Command" | "Event", unknown>;

/** The default export of a bundle that `reprise-build` made. */
export interface Rules {
  serve(progress?: () => void): (request: string) => string;
  locate(stack: string): string;
  parse(text: string): unknown;
  /** It is never there. It carries the game's types. */
  readonly types?: ScriptTypes;
}

/** The messages of a bundle's game. Its save holds the state's JSON, without classes. */
export interface ScriptMessages<Types extends ScriptTypes> extends Messages {
  Setup: Types["Setup"];
  State: Types["State"];
  Command: Types["Command"];
  Event: Types["Event"];
  ServerCommand: Types extends { ServerCommand: infer Sent } ? Sent : unknown;
  Mail: Types extends { Mail?: infer Body } ? Body : unknown;
  /** Unlike a protobuf message, these have no zeros to stand for what is left out. */
  Exact: true;
}

export type MessagesOfRules<R extends Rules> = ScriptMessages<NonNullable<R["types"]>>;
