// How each upgrade looks, and what the player is told on finding it.
import type { platformer } from "@reprise/client";
import type { Brush } from "../../play/brush.ts";

export interface UpgradeLook {
  readonly id: platformer.Upgrade;
  readonly key: keyof platformer.UpgradesByUpgrade;
  /** Its character in the level. */
  readonly symbol: string;
  readonly name: string;
  readonly advice: string;
  /** The button that does nothing without it. */
  readonly button?: keyof platformer.Buttons;
  /** The character of the tiles that it opens, and what is said of them while it is missing. */
  readonly opens?: { readonly symbol: string; readonly words: string };
  readonly colour: string;
  /** Ten pixels square, round the origin. */
  readonly emblem: (brush: Brush, colour: string) => void;
}

/** An emblem from five rows of five, each doubled. */
function emblem(picture: string): UpgradeLook["emblem"] {
  return (brush, colour) => {
    picture.split(" ").forEach((row, y) => {
      for (let x = 0; x < row.length; ++x) {
        if (row[x] === "#") brush.rect(colour, 2 * x - 5, 2 * y - 5, 2, 2);
      }
    });
  };
}

export const UPGRADES: readonly UpgradeLook[] = [
  {
    id: "UPGRADE_DOUBLE_JUMP",
    key: "doubleJump",
    symbol: "J",
    name: "Double jump",
    advice: "Jump again in the air.",
    colour: "#bfe9ff",
    emblem: emblem("..#.. .#.#. #.#.# .#.#. #...#"),
  },
  {
    id: "UPGRADE_DASH",
    key: "dash",
    symbol: "D",
    name: "Dash",
    advice: "Cross a gap in a straight line. Jump out of one to keep its speed.",
    button: "dash",
    colour: "#ffd98a",
    emblem: emblem("..#.. ...#. ##### ...#. ..#.."),
  },
  {
    id: "UPGRADE_WALL_JUMP",
    key: "wallJump",
    symbol: "W",
    name: "Wall jump",
    advice: "Hold towards a wall to slide, and jump to kick off it.",
    colour: "#b9f09a",
    emblem: emblem("#.### #..## #.#.# ##... #...."),
  },
  {
    id: "UPGRADE_BRANCH_BREAK",
    key: "branchBreak",
    symbol: "B",
    name: "Branch break",
    advice: "Hold down and jump from high above a branch, or charge a heavy attack.",
    opens: { symbol: "=", words: "These branches" },
    colour: "#ffab7a",
    emblem: emblem("..#.. #.#.# .###. ..#.. ##.##"),
  },
  {
    id: "UPGRADE_MAGIC_VINE",
    key: "magicVine",
    symbol: "V",
    name: "Magic vine",
    advice: "Aim at a blossom or an enemy, and cast.",
    button: "vine",
    opens: { symbol: "@", words: "These blossoms" },
    colour: "#ffa9cd",
    emblem: emblem("..### ..#.# ..### .#... #...."),
  },
  {
    id: "UPGRADE_MIST_DASH",
    key: "mistDash",
    symbol: "M",
    name: "Mist dash",
    advice: "Pass through attacks and blight.",
    opens: { symbol: "%", words: "These clouds of blight" },
    colour: "#d3b8ff",
    emblem: emblem("##.## ..... .#### ..... ###.#"),
  },
];
