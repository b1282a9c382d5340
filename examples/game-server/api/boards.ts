export type BoardCalls = object;
