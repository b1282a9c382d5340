import type { Game, idle } from "@reprise/client";
import { html, Meter, part, setText, type Child } from "../../dom.ts";
import type { Scene } from "../../scene.ts";
import { count, shortCount } from "../../words.ts";
import { Feed } from "./feed.ts";
import { icon } from "./icon.ts";
import { Pack, type Kind, type Sign, type Thing } from "./pack.ts";
import "./idle.css";

export { linesOf, type Line } from "./lines.ts";
export { icon, Pack, type Kind, type Sign, type Thing };
export { BADGES, type Badge } from "./art/badges.ts";
export { forge, swordStats, type Sword, type SwordStats } from "./art/sword.ts";

function card(title: string, body: Element, aside?: Element): HTMLElement {
  return html("section", "idle-card", html("h3", {}, title, aside), body);
}

function skillRow(pack: Pack, level: idle.SkillLevel, xpTenths: number, active: boolean): Child {
  const skill = pack.skill(level.skill);
  const [from, to] = [Number(level.xpTenthsAtLevel), Number(level.xpTenthsAtNext)];
  const progress = new Meter("idle-meter", to === 0 ? 1 : (xpTenths - from) / (to - from));
  return html(
    "li",
    { class: active ? "idle-active" : "", title: `${count(Math.floor(xpTenths / 10))} xp` },
    icon(skill),
    html("span", {}, skill.name),
    html("b", {}, String(level.level)),
    progress.element,
  );
}

/** A grid of items, in which only a count that has changed is touched. */
class Tiles {
  readonly element = html("ul", "idle-tiles");
  #counts: HTMLElement[] = [];
  readonly #showItems: (ids: string[]) => void;

  constructor(pack: Pack) {
    this.#showItems = part(this.element, (ids: string[]) => {
      this.#counts = ids.map(() => html("b"));
      return ids.map((id, i) => {
        const item = pack.item(id);
        const name = html("span", "idle-unseen", item.name);
        return html(
          "li",
          { title: `${item.name}\n${item.description}` },
          icon(item),
          name,
          this.#counts[i],
        );
      });
    });
  }

  show(ids: string[], counts: Record<string, string> = {}): void {
    this.#showItems(ids);
    this.#counts.forEach((element, i) => {
      const qty = counts[ids[i] ?? ""];
      setText(element, qty === undefined ? "" : shortCount(qty));
    });
  }
}

export function createScene(root: HTMLElement, anyGame: Game): Scene<idle.Event> {
  const game = anyGame.as("idle");
  const pack = new Pack(game);
  const [itemIds, skillIds] = [pack.itemIds(), pack.skillIds()];
  const [feed, bank, worn] = [new Feed(pack), new Tiles(pack), new Tiles(pack)];
  const [name, oath, coins, hp, slots] = [
    html("strong"),
    html("small"),
    html("b"),
    html("span"),
    html("small"),
  ];
  const [health, cycle, foeHealth] = [
    new Meter("idle-meter idle-health"),
    new Meter("idle-meter"),
    new Meter("idle-meter idle-health"),
  ];
  const [subject, status, skills] = [
    html("div", "idle-subject"),
    html("small"),
    html("ul", "idle-skills"),
  ];

  const scene = html(
    "div",
    "idle",
    html(
      "div",
      "idle-layout",
      html(
        "header",
        "idle-hero",
        html("div", {}, name, oath),
        html("div", "idle-hp", hp, health.element),
        html("div", "idle-coins", coins, " coins"),
      ),
      card("Skills", skills),
      html("section", "idle-card idle-action", subject, foeHealth.element, cycle.element, status),
      card("Drops", feed.element),
      html("div", "idle-goods", card("Bank", bank.element, slots), card("Worn", worn.element)),
    ),
  );
  root.append(scene);

  let activeSkill = "";
  const showActivity = part(subject, (id: string | undefined) => {
    const rates = id ? (game.ask("rates", { activity: id }) as idle.Rates).rates : [];
    activeSkill = rates[0]?.skill ?? "";
    const rest = {
      ...pack.skill(""),
      glyph: "campfire",
      name: "Resting",
      description: "No work is in hand.",
    };
    const thing = id ? pack.activity(id) : rest;
    return [
      icon(thing),
      html("div", {}, html("strong", {}, thing.name), html("small", {}, thing.description)),
    ];
  });
  const showSkills = part(
    skills,
    ([levels, xp, active]: [idle.SkillLevel[], idle.State["xpTenths"], string]) =>
      levels
        .sort((a, b) => skillIds.indexOf(a.skill) - skillIds.indexOf(b.skill))
        .map((level) =>
          skillRow(pack, level, Number(xp[level.skill] ?? 0), level.skill === active),
        ),
  );

  function drawAction({ action, combat: { fight }, queue }: idle.State): void {
    showActivity(action?.activity);
    cycle.set(action ? Number(action.elapsedTicks) / Number(action.durationTicks) : 0);
    foeHealth.element.hidden = !fight;
    if (fight) foeHealth.set(Number(fight.hp) / pack.monsterHp(fight.monster));
    const facts = [
      activeSkill && pack.skill(activeSkill).name,
      action && `${Number(action.durationTicks) / 10} s a ${fight ? "swing" : "cycle"}`,
      fight && `${count(fight.hp)} / ${count(pack.monsterHp(fight.monster))} hp`,
      action && action.remaining !== "0" && `${count(action.remaining)} to go`,
      queue.length > 0 && `${count(queue.length)} queued`,
    ];
    setText(status, facts.filter(Boolean).join(" · "));
  }

  return {
    draw(events) {
      const state = game.state();
      const sheet = game.ask("sheet") as idle.Sheet;
      setText(name, state.name || "A nameless hero");
      setText(oath, state.god ? `Sworn to ${pack.god(state.god).name}` : "Sworn to no god");
      setText(coins, count(state.coins));
      setText(hp, `${count(state.combat.hp)} / ${count(sheet.maxHp)} hp`);
      health.set(Number(state.combat.hp) / Number(sheet.maxHp));
      drawAction(state);
      showSkills([sheet.skills, state.xpTenths, activeSkill]);

      const held = itemIds.filter((id) => Object.hasOwn(state.bank, id));
      bank.show(held, state.bank);
      setText(slots, `${held.length} / ${count(sheet.bankSlots)}`);
      worn.show(Object.values(state.worn).filter(Boolean));
      if (events) feed.add(events);
      else feed.clear();
    },
    recall: (events) => feed.add(events),
    dispose: () => scene.remove(),
  };
}
