export type TalkCalls = object;
