import type { Nothing } from "../api.js";

/** A call of the register that the page's sync makes. Both ways it is protobuf, in base64. */
type Relayed = (request: { request: string }) => { reply: string };

export interface SaveCalls {
  CatchUp: Relayed;
  CommitSave: Relayed;
  GetContent: Relayed;
  /** The page's side of a rejected save. */
  recording: (request: { counter: string; replay: string }) => Nothing;
}
