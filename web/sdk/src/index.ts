export { savedClass, type SavedClass } from "./classes.js";
export { defineGame, eventType } from "./define.js";
export { below, Dice, Stream, type Seed } from "./math/dice.js";
export { Fixed } from "./math/fixed.js";
export type * from "./types.js";
