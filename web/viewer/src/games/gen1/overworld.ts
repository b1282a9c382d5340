// The journey between battles: where the player is, with whom, and how far along.
import type { gen1 } from "@reprise/client";
import { html, oval, part, path, svg, type Child } from "../../dom.ts";
import { capitalised, count } from "../../words.ts";
import { drawCreature } from "./creature.ts";
import { nameIn, type Dex, type Named } from "./dex.ts";
import { Plate } from "./field.ts";

export interface Area extends Named {
  description?: string;
  terrain?: string;
}

const BADGE_COLOURS = [
  "#9d978a",
  "#58a4e8",
  "#f2cb3a",
  "#68bd62",
  "#aa72c9",
  "#f083ae",
  "#f0803c",
  "#cf9f58",
];

function pillar(stone: string, trim: string): SVGElement[] {
  return [
    path("M-10 0v-84h20V0z", stone),
    path("M-4 0v-84M4 0v-84", "none", { stroke: trim, opacity: 0.4 }),
    path("M-16 0v-8h32v8zM-11-80l-6-9h34l-6 9z", trim),
  ];
}

/** The things that stand along a kind of area, each at the origin. */
const SCENERY: Record<string, () => SVGElement[]> = {
  town: () => [
    path("M-26 0v-30h52V0z", "#fbf3df"),
    path("M-33-30L0-54l33 24z", "#d9705c"),
    path("M-16 0v-19h11V0zM6-10v-10h12v10z", "#5c7fa3"),
  ],
  route: () => [
    path("M-4 0v-20h8V0z", "#7a5a3c"),
    oval(0, -36, 22, 24, "#4f9a58"),
    oval(-6, -43, 11, 11, "#6cb56a"),
  ],
  safari: () => [path("M-3 0l1-36h5L4 0z", "#7a5a3c"), oval(0, -42, 36, 11, "#6f9a45")],
  dungeon: () => [
    path("M-24 0l14-52L0-24l10-14L24 0z", "#6d677f"),
    path("M-24 0l14-52L-8 0z", "#857f98"),
  ],
  gym: () => pillar("#f6efdd", "#a99a7c"),
  league: () => pillar("#e8cf8a", "#a8853c"),
};

function drawScenery(terrain = "route"): SVGElement {
  const things = [430, 520, 605, 695, 770].map((x, i) =>
    svg(
      "g",
      { transform: `translate(${x} ${106 + (i % 2) * 10})` },
      ...(SCENERY[terrain]?.() ?? []),
    ),
  );
  return svg(
    "svg",
    { viewBox: "0 0 800 130", preserveAspectRatio: "xMaxYMax slice", "aria-hidden": "true" },
    path("M0 104q300-16 800-8v34H0z", "var(--land)"),
    ...things,
  );
}

export class Overworld {
  readonly element = html("div", "gen1-overworld");
  readonly draw: (state: gen1.State) => void;

  constructor(dex: Dex, areas: ReadonlyMap<string, Area>) {
    const member = (monster: gen1.Monster): Child => {
      const plate = new Plate();
      plate.show(nameIn(dex.species, monster.species), monster);
      return html(
        "li",
        {},
        drawCreature(dex.species.get(monster.species), monster.hp === 0),
        plate.element,
      );
    };
    const badge = ([name, won]: [string, boolean], i: number): Child => {
      const label = `${capitalised(name)} Badge${won ? "" : ", not yet won"}`;
      const element = html("i", { role: "img", title: label });
      if (won) element.style.background = BADGE_COLOURS[i] ?? "";
      return element;
    };
    this.draw = part(this.element, (state: gen1.State) => {
      const area = areas.get(state.area);
      const [seen, owned] = [state.seen, state.owned].map((set) => Object.keys(set).length);
      return [
        html(
          "div",
          "gen1-place",
          drawScenery(area?.terrain),
          html("strong", {}, nameIn(areas, state.area)),
          html("span", {}, area?.description),
        ),
        html(
          "div",
          "gen1-progress",
          html(
            "strong",
            {},
            state.player || "A new trainer",
            state.championships > 0 && ", Champion",
          ),
          html("span", {}, `$${count(state.money)}`),
          html("span", {}, `${owned} owned, ${seen} seen`),
          html("span", "gen1-badges", ...Object.entries(state.badges).map(badge)),
        ),
        html("ul", "gen1-party", ...state.party.map(member)),
      ];
    });
  }
}
