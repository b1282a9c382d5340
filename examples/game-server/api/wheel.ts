export type WheelCalls = object;
