// What happened while the player was away.
import type { idle } from "@reprise/client";
import type { Thing } from "@reprise/viewer/games/idle";
import type { Catalog } from "./catalog.js";
import { button, figure, h, sentence, showDialog, type Child } from "./dom.js";

const TICK_MS = 100;

function duration(millis: number): string {
  const minutes = Math.round(millis / 60_000);
  const hours = Math.floor(minutes / 60);
  return [hours > 0 && `${figure(hours)} h`, minutes % 60 > 0 && `${minutes % 60} min`]
    .filter(Boolean)
    .join(" ");
}

function describe(recap: idle.Recap, catalog: Catalog): Child[] {
  const list = (title: string, rows: HTMLElement[]) =>
    rows.length > 0 && h("section", h("h3", title), ...rows);
  const row = (thing: Thing, value: string, note?: Child) =>
    h("div.line", catalog.icon(thing), h("span", thing.name, note), h("b", value));
  const work = ({ activity, successes }: idle.Effort) =>
    row(catalog.activity(activity), `× ${figure(successes)}`);
  const gain = ({ skill, xpTenths, fromLevel, toLevel }: idle.SkillGain) =>
    row(
      catalog.skill(skill),
      `+${figure(Math.floor(Number(xpTenths) / 10))} xp`,
      fromLevel !== toLevel && h("small.good", `level ${fromLevel} → ${toLevel}`),
    );
  const rare = new Set(recap.rareFinds.map(({ item }) => item));
  const stacks = (stacks: idle.Stack[], sign: string) =>
    stacks.map(({ item, qty }) =>
      row(catalog.item(item), sign + figure(qty), rare.has(item) && h("small.good", "rare find")),
    );
  const coins = Number(recap.coins);

  return [
    list("Work", recap.work.map(work)),
    list("Skills", recap.skills.map(gain)),
    list("Bank", [...stacks(recap.gained, "+"), ...stacks(recap.used, "−")]),
    coins !== 0 &&
      h(
        "p.dim",
        `Your purse is ${figure(Math.abs(coins))} coins ${coins > 0 ? "heavier" : "lighter"}.`,
      ),
    ...recap.stops.map(({ reason }) => h("p.bad", sentence(reason))),
    recap.work.length === 0 && h("p.dim", "Your hero had nothing to do."),
  ];
}

/** There is a recap for each content pack that the time passed under. A moment away shows none. */
export function showRecap(recaps: idle.Recap[], lostMs: number, catalog: Catalog): void {
  const playedMs = recaps.reduce((sum, recap) => sum + Number(recap.ticks) * TICK_MS, 0);
  if (playedMs < 60_000) return;
  const away = `You were away for ${duration(playedMs + lostMs)}.`;
  const dialog = showDialog(
    "Welcome back",
    h(
      "p.dim",
      away,
      lostMs >= 60_000 && ` Your hero works for at most ${duration(playedMs)} alone.`,
    ),
    ...recaps.flatMap((recap, leg) => [
      leg > 0 && h("p.divide", "Then the game was updated"),
      ...describe(recap, catalog),
    ]),
    button("Carry on", () => dialog.close(), { look: "primary" }),
  );
}
