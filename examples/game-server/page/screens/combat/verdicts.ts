import type { idle } from "@reprise/client";
import type { Tone } from "../../kit/index.ts";

export const VERDICTS: Record<idle.Peril, { word: string; tone?: Tone; meaning: string }> = {
  PERIL_SAFE: { word: "Safe", tone: "good", meaning: "It cannot kill you while your food lasts." },
  PERIL_WEARING: {
    word: "Wearing",
    meaning: "No danger at once, but it may wear you down without better food.",
  },
  PERIL_NEEDS_FOOD: {
    word: "Needs food",
    tone: "gold",
    meaning: "It will kill you unless you have food and eat it early.",
  },
  PERIL_DEADLY: {
    word: "Deadly",
    tone: "bad",
    meaning: "It can kill you from full health in no time.",
  },
};
