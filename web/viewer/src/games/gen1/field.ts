// The battle screen, which both games share.
import type { gen1, LoggedEvent } from "@reprise/client";
import { animate, dropAnimations, html, Meter, part, setText, type Child } from "../../dom.ts";
import { enumWords } from "../../words.ts";
import { drawCreature } from "./creature.ts";
import { colourOf, nameIn, type Dex } from "./dex.ts";
import "./gen1.css";

const AILMENTS: Record<gen1.Ailment, string> = {
  AILMENT_NONE: "",
  AILMENT_SLEEP: "SLP",
  AILMENT_FREEZE: "FRZ",
  AILMENT_PARALYSIS: "PAR",
  AILMENT_BURN: "BRN",
  AILMENT_POISON: "PSN",
};
const STRIKE_MS = 380;

/** Where `isBarOnly`, its HP is only the share of a bar that a seat is shown. */
export type Shown = Pick<gen1.Monster, "species" | "level" | "ailment" | "hp"> & {
  stats: { hp: number };
  isBarOnly?: boolean;
};

/** One side, as far as it is known. */
export interface Stance {
  monster: Shown;
  /** The species that it looks like. */
  shape: string;
  /** For each of the team. */
  standing: boolean[];
  labels: string[];
  isAway?: boolean;
  /** A ghost cannot be made out. */
  isGhost?: boolean;
}

export function stageLabels(stages: gen1.Battler["stages"]): string[] {
  return Object.entries(stages)
    .filter(([, stage]) => stage !== 0)
    .map(([name, stage]) => `${name} ${stage > 0 ? "+" : "−"}${Math.abs(stage)}`);
}

export function stanceOf({ battler, team, active }: gen1.Side): Stance | undefined {
  const monster = team[active];
  return (
    monster && {
      monster,
      shape: battler.species,
      standing: team.map(({ hp }) => hp > 0),
      labels: [
        ...stageLabels(battler.stages),
        ...(battler.confusionTurns > 0 ? ["confused"] : []),
        ...(["substitute", "seeded", "reflect", "mist"] as const).filter((flag) => battler[flag]),
        ...(battler.lightScreen ? ["light screen"] : []),
      ],
      isAway: battler.outOfReach,
    }
  );
}

/** A name, a level and a bar of HP. */
export class Plate {
  readonly element: HTMLElement;
  readonly #name = html("strong");
  readonly #level = html("span");
  readonly #ailment = html("em");
  readonly #health = new Meter("gen1-health");
  readonly #hp = html("span", "gen1-hp");

  constructor(...beside: Child[]) {
    this.element = html(
      "div",
      "gen1-plate",
      html("div", {}, this.#name, this.#level),
      this.#health.element,
      html("div", {}, ...beside, this.#ailment, this.#hp),
    );
  }

  show(name: string, { level, ailment, hp, stats, isBarOnly }: Shown): void {
    const share = hp / stats.hp;
    setText(this.#name, name);
    setText(this.#level, `Lv ${level}`);
    setText(this.#ailment, AILMENTS[ailment]);
    this.#ailment.title = enumWords(ailment);
    setText(this.#hp, isBarOnly ? "" : `${hp} / ${stats.hp}`);
    this.#health.set(share);
    this.#health.element.dataset.state = share > 0.5 ? "well" : share > 0.2 ? "hurt" : "failing";
  }
}

/** One side: its creature on its patch of ground, and its plate. */
class Stand {
  readonly element: HTMLElement;
  readonly creature = html("div", "gen1-creature");
  readonly #team = html("span", { class: "gen1-team", role: "img" });
  readonly #stages = html("div", "gen1-stages");
  readonly #plate = new Plate(this.#team);
  readonly #showCreature: (shown: [string, boolean]) => void;
  readonly #showTeam = part(this.#team, (standing: boolean[]) => {
    this.#team.ariaLabel = `${standing.filter(Boolean).length} of ${standing.length} standing`;
    return standing.map((stands) => html("i", stands ? "" : "gen1-down"));
  });
  readonly #showStages = part(this.#stages, (labels: string[]) =>
    labels.map((label) => html("span", {}, label)),
  );

  constructor(
    private readonly dex: Dex,
    place: "near" | "far",
  ) {
    this.#showCreature = part(this.creature, ([id, fainted]) => [
      drawCreature(dex.species.get(id), fainted),
    ]);
    this.element = html(
      "div",
      `gen1-stand gen1-${place}`,
      html("div", "gen1-ground", this.creature),
      html("div", "gen1-status", this.#plate.element, this.#stages),
    );
  }

  draw(stance: Stance | undefined): void {
    this.element.hidden = !stance;
    if (!stance) return;
    const { monster, shape, standing, labels, isAway = false, isGhost } = stance;
    this.#plate.show(isGhost ? "Ghost" : nameIn(this.dex.species, monster.species), monster);
    this.#showCreature([isGhost ? "" : shape, monster.hp === 0]);
    this.#showTeam(standing);
    this.creature.classList.toggle("gen1-down", monster.hp === 0 || isAway);
    this.#showStages(labels);
  }
}

export class Field {
  readonly element: HTMLElement;
  readonly #stands: [Stand, Stand];
  readonly #caption = html("span", "gen1-caption");

  constructor(
    private readonly dex: Dex,
    private readonly nearSide = 1,
  ) {
    const stand = (side: number): Stand => new Stand(dex, side === nearSide ? "near" : "far");
    this.#stands = [stand(1), stand(2)];
    this.element = html(
      "div",
      "gen1-field",
      ...this.#stands.map((stand) => stand.element),
      this.#caption,
    );
  }

  draw(sides: readonly (Stance | undefined)[], caption: string): void {
    this.#stands.forEach((stand, i) => stand.draw(sides[i]));
    setText(this.#caption, caption);
  }

  /** Acts out a turn's moves, one after another. */
  act(happenings: readonly gen1.Happening[]): void {
    let delay = -STRIKE_MS;
    let colour = "#fff";
    for (const { beat, side, move } of happenings) {
      const creature = this.#stands[side - 1]?.creature;
      if (!creature) continue;
      if (beat === "BEAT_USED") {
        delay += STRIKE_MS;
        colour = colourOf(this.dex.moves.get(move)?.type);
        animate(
          creature,
          [{ translate: side === this.nearSide ? "28% -14%" : "-28% 14%", offset: 0.35 }],
          STRIKE_MS,
          delay,
        );
      } else if (beat === "BEAT_DAMAGED") {
        const struck = {
          filter: `brightness(1.5) drop-shadow(0 0 14px ${colour})`,
          rotate: side === this.nearSide ? "-9deg" : "9deg",
        };
        animate(
          creature,
          [{ ...struck, offset: 0.3 }],
          STRIKE_MS,
          Math.max(delay, 0) + STRIKE_MS / 3,
        );
      } else if (beat === "BEAT_SENT_OUT" && !creature.matches(".gen1-down")) {
        animate(creature, [{ scale: 0, offset: 0 }], STRIKE_MS);
      }
    }
  }
}

function lastTurn<Logged extends { tick: string }>(all: readonly Logged[]): Logged[] {
  return all.filter(({ tick }) => tick === all.at(-1)?.tick);
}

interface Told {
  tick: string;
  line: string;
  /** The happening that it tells of, if it is one. */
  beat?: gen1.Beat;
}

const OPENING_BEATS: (gen1.Beat | undefined)[] = ["BEAT_USED", "BEAT_CONTINUED", "BEAT_SENT_OUT"];

/** The box of text under the picture. It grows to hold all of the last turn that had any. */
export class TextBox {
  readonly element = html("div", {
    class: "gen1-text",
    role: "group",
    "aria-label": "What happened",
  });

  /** A move shares a paragraph with what came of it, and the news after a battle has its own. */
  show(told: readonly Told[]): void {
    const lines = lastTurn(told.filter(({ line }) => line !== ""));
    if (lines.length > 0) this.clear();
    lines.forEach(({ line, beat }, i) => {
      if (i === 0 || OPENING_BEATS.includes(beat) || !beat !== !lines[i - 1]?.beat)
        this.element.append(html("p", {}, line));
      else this.element.lastElementChild?.append(` ${line}`);
    });
  }

  clear(): void {
    this.element.replaceChildren();
  }
}

/** Those of the last turn. */
export function happeningsOf(
  events: readonly LoggedEvent<{ happening?: gen1.Happening }>[],
): gen1.Happening[] {
  return lastTurn(events).flatMap(({ event }) => event.happening ?? []);
}

/** Tells and acts out what has happened since the last draw, or after a seek clears it all away. */
export function perform<Event extends { happening?: gen1.Happening }>(
  events: readonly LoggedEvent<Event>[] | null,
  { scene, field, text }: { scene: HTMLElement; field: Field; text: TextBox },
  narrate: (events: readonly LoggedEvent<Event>[]) => void,
): void {
  if (events) {
    narrate(events);
    field.act(happeningsOf(events));
  } else {
    text.clear();
    dropAnimations(scene);
  }
}
