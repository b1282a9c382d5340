import type { Game, gen1, LoggedEvent } from "@reprise/client";
import { animate, dropAnimations, html } from "../../dom.ts";
import { readEntries, readJson, type PackFiles } from "../../pack-files.ts";
import type { Scene, SeatSight } from "../../scene.ts";
import { capitalised, enumWords } from "../../words.ts";
import { nameIn, readDex, type Named } from "./dex.ts";
import { Field, happeningsOf, perform, stanceOf, TextBox } from "./field.ts";
import { knockoutOf } from "./knockout.ts";
import { fillBlanks, tell, tellHappening, type Lines } from "./narration.ts";
import { Overworld, type Area } from "./overworld.ts";

/** How long a fallen foe lies there before the next comes out. */
const KNOCKOUT_MS = 1100;

export function createScene(root: HTMLElement, anyGame: Game): Scene<gen1.Event> {
  const game = anyGame.as("gen1");
  return createJourney(root, game, () => game.state(), false);
}

/** The journey's view is a state in which the foe has only what the screen shows. */
export function createSeatScene(root: HTMLElement, seat: SeatSight): Scene<gen1.Event> {
  return createJourney(root, seat, () => seat.view() as gen1.State, true);
}

function createJourney(
  root: HTMLElement,
  game: PackFiles,
  read: () => gen1.State,
  isView: boolean,
): Scene<gen1.Event> {
  const dex = readDex(game, "dex/");
  const areas = readEntries<Area>(game, "areas.json");
  const items = readEntries<Named>(game, "items.json");
  const trainers = readEntries<Named>(game, "trainers.json");
  const offers = readEntries<Named & { line?: string }>(game, "offers.json");
  const wording = readJson(game, "wording.json") as { battle: Lines; journey: Lines };
  const [field, overworld, text] = [new Field(dex), new Overworld(dex, areas), new TextBox()];
  const scene = html("div", "gen1", field.element, overworld.element, text.element);
  root.append(scene);

  let names = { player: "", rival: "" };
  const trainerName = (id: string): string => fillBlanks(nameIn(trainers, id), names);

  function tellNews(news: gen1.News): string {
    const offer = offers.get(news.offer);
    if (news.topic === "TOPIC_SPOKE" && offer?.line)
      return fillBlanks(`${offer.name}: “${offer.line}”`, names);
    if (news.topic === "TOPIC_CHALLENGED") return `${trainerName(news.trainer)} steps up.`;
    if (news.topic === "TOPIC_BEAT") return `${trainerName(news.trainer)} is beaten.`;
    return tell(wording.journey, news.topic, {
      ...names,
      species: nameIn(dex.species, news.species),
      into: nameIn(dex.species, news.into),
      move: nameIn(dex.moves, news.move),
      item: nameIn(items, news.item),
      area: nameIn(areas, news.area),
      trainer: trainerName(news.trainer),
      badge: capitalised(enumWords(news.badge ?? "")),
      amount: String(news.amount),
    });
  }

  function narrate(events: readonly LoggedEvent<gen1.Event>[]): void {
    text.show(
      events.map(({ tick, event: { happening, news } }) => {
        if (!happening) return { tick, line: news ? tellNews(news) : "" };
        const line = tellHappening(wording.battle, dex, happening, "Enemy ");
        return { tick, line, beat: happening.beat };
      }),
    );
  }

  function show(state: gen1.State, fight: gen1.Fight | undefined): void {
    scene.dataset.terrain = areas.get(state.area)?.terrain;
    field.element.hidden = !fight;
    overworld.element.hidden = Boolean(fight);
    if (!fight) return overworld.draw(state);
    const foe = fight.trainer ? `Against ${trainerName(fight.trainer)}` : "In the wild";
    const [own, other] = fight.battle.sides.map(stanceOf);
    const monster = other && { ...other.monster, isBarOnly: isView };
    field.draw(
      [own, monster && { ...other, monster, isGhost: fight.ghost }],
      `${foe} · ${nameIn(areas, state.area)}`,
    );
  }

  let drawn: gen1.State | undefined;

  /** The blow that ends a fight stays until the next turn. */
  function showTurn(before: gen1.State | undefined, happenings: gen1.Happening[]): void {
    const state = (drawn = read());
    names = { player: state.player, rival: state.rival };
    const knockout = before?.fight && knockoutOf(before.fight, happenings, state);
    if (!knockout) return show(state, state.fight);
    // So that its bar drains from where it was, though the foe before it may still lie there.
    show(before, before.fight);
    dropAnimations(scene);
    show(before, knockout);
    if (!state.fight) return;
    animate(scene, [], KNOCKOUT_MS).onfinish = () => {
      if (drawn !== state) return;
      show(state, state.fight);
      field.act(happenings.filter(({ beat, side }) => beat === "BEAT_SENT_OUT" && side === 2));
    };
  }

  return {
    draw(events) {
      const isUnchanged = events?.length === 0 && JSON.stringify(read()) === JSON.stringify(drawn);
      if (!isUnchanged) showTurn(drawn, happeningsOf(events ?? []));
      perform(events, { scene, field, text }, narrate);
    },
    recall: narrate,
    dispose: () => scene.remove(),
  };
}
