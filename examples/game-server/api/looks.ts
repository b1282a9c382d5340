export type LookCalls = object;
