// What happened while the player was away.
import type { idle } from "@reprise/client";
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
  const list = (title: string, rows: [string, string][]) =>
    rows.length > 0 &&
    h(
      "section",
      h("h3", title),
      h("dl", ...rows.flatMap(([name, value]) => [h("dt", name), h("dd", value)])),
    );
  const stacks = (stacks: idle.Stack[], sign: string) =>
    stacks.map(({ item, qty }): [string, string] => [catalog.item(item).name, sign + figure(qty)]);
  const coins: [string, string][] =
    recap.coins === "0"
      ? []
      : [["Coins", (Number(recap.coins) > 0 ? "+" : "") + figure(recap.coins)]];

  return [
    list(
      "Work",
      recap.work.map(({ activity, successes }) => [
        catalog.activity(activity).name,
        `× ${figure(successes)}`,
      ]),
    ),
    list(
      "Skills",
      recap.skills.map(({ skill, xpTenths, fromLevel, toLevel }) => [
        catalog.skill(skill).name +
          (fromLevel === toLevel ? "" : `, level ${fromLevel} → ${toLevel}`),
        `+${figure(Math.floor(Number(xpTenths) / 10))} xp`,
      ]),
    ),
    list("Bank", [...coins, ...stacks(recap.gained, "+"), ...stacks(recap.used, "−")]),
    list("Rare finds", stacks(recap.rareFinds, "+")),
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
