export type HallCalls = object;
