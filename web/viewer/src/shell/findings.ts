// What a check or a comparison found, in words.
import type {
  Difference,
  Divergence,
  Moment,
  ReplayCheck,
  ReplayDiff,
  ReplayOutline,
} from "@reprise/client";
import { button, html, type Child } from "../dom.ts";
import { capitalised, count } from "../words.ts";

type GoTo = (tick: number) => void;
type Tone = "good" | "warn" | "bad";

function table(fields: readonly Difference[], left: string, right: string): Child {
  if (fields.length === 0) return null;
  const head = html("tr", {}, ...["Field", left, right].map((text) => html("th", {}, text)));
  const rows = fields.map((field) =>
    html("tr", {}, ...[field.path, field.left, field.right].map((text) => html("td", {}, text))),
  );
  return html(
    "div",
    { class: "fields", tabindex: 0 },
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows)),
  );
}

function when({ tick, earliestTick }: Divergence): string {
  if (tick === earliestTick) return `at tick ${count(tick)}`;
  return `between ticks ${count(earliestTick)} and ${count(tick)}`;
}

function explain(divergence: Divergence, left: string, right: string): Child[] {
  const { refusal, fields, fieldsTick, tick, advice } = divergence;
  return [
    refusal &&
      html("p", {}, "The rules refuse ", html("code", {}, refusal.command), `: ${refusal.reason}`),
    fields.length > 0 &&
      fieldsTick !== tick &&
      html("p", {}, `The fields are those of tick ${count(fieldsTick)}.`),
    table(fields, left, right),
    advice && html("p", {}, capitalised(advice)),
  ];
}

export function finding(
  tone: Tone,
  headline: string,
  beside: Child,
  ...below: Child[]
): HTMLElement {
  return html(
    "div",
    `finding ${tone}`,
    html("div", "headline", html("strong", {}, headline), beside),
    ...below,
  );
}

/** A string is the reason that there is no check. */
export function checkFinding(
  outline: ReplayOutline,
  check: ReplayCheck | string,
  goTo: GoTo,
): HTMLElement {
  if (outline.damage) {
    const headline = `Damaged: it plays up to tick ${count(outline.lastTick)}, unchecked`;
    return finding("warn", headline, null, html("p", {}, capitalised(outline.damage)));
  }
  if (typeof check === "string")
    return finding("bad", "It could not be checked", null, html("p", {}, check));
  const { divergence, stateHash, doubts } = check;
  if (divergence) {
    const jump = button("", () => goTo(Number(divergence.tick)), "Go there");
    return finding(
      "bad",
      `Diverged ${when(divergence)}`,
      jump,
      ...explain(divergence, "Recorded", "Re-run"),
    );
  }
  const hash = html("span", {}, "Final state hash ", html("code", "final-hash", stateHash));
  const notes = doubts.map((doubt) => html("p", {}, `${capitalised(doubt)}.`));
  if (doubts.length > 0)
    return finding("warn", "Every hash held, but it is unproven", hash, ...notes);
  return finding("good", "Every hash held", hash);
}

/** The same for a seat, which is shown no hash and no field of the state. */
export function seatFinding(outline: ReplayOutline, check: ReplayCheck | string): HTMLElement {
  const advice = html("span", {}, "See it with everything open for more");
  if (outline.damage) return finding("warn", "Damaged, and so unchecked", advice);
  if (typeof check === "string") return finding("bad", "It could not be checked", advice);
  if (check.divergence) return finding("bad", "Diverged", advice);
  if (check.doubts.length > 0)
    return finding("warn", "Every hash held, but it is unproven", advice);
  return finding("good", "Every hash held", null);
}

/** What a replay that is sound does not hold. */
export function gapsFinding({ repaired, firstTick, lastTick }: ReplayOutline): Child {
  const start =
    Number(firstTick) > 0 &&
    `It begins at tick ${count(firstTick)}, and holds nothing from before.`;
  if (!repaired) return start && html("p", "gap", start);
  const ending = `It is what was sound of a damaged file, up to tick ${count(lastTick)}. `;
  return finding(
    "warn",
    "Repaired, so its true ending is lost",
    null,
    html("p", {}, ending, start),
  );
}

/** The first tick at which the commands or the states differ, or failing that, all that does. */
export function firstDifference(
  diff: ReplayDiff,
  left: ReplayOutline,
  right: ReplayOutline,
): number | undefined {
  if (diff.cause === "CAUSE_NONE") return undefined;
  const moments = [diff.leftCommand, diff.rightCommand, diff.divergence];
  const ticks = moments.flatMap((moment) => (moment ? Number(moment.tick) : []));
  if (ticks.length > 0) return Math.min(...ticks);
  return diff.cause === "CAUSE_LENGTH" && left.lastTick !== right.lastTick
    ? Math.min(Number(left.lastTick), Number(right.lastTick))
    : Math.max(Number(left.firstTick), Number(right.firstTick));
}

function headlineOf({ cause, divergence }: ReplayDiff, tick: number): string {
  if (cause === "CAUSE_LENGTH") return "They are the same over the ticks that both hold";
  if (cause === "CAUSE_COMMAND") return `The commands differ at tick ${count(tick)}`;
  if (cause === "CAUSE_STATE" && divergence)
    return `The same commands give different states ${when(divergence)}`;
  return "They do not start from the same save and content";
}

function gives(letter: string, command: Moment | undefined): Child[] {
  return command
    ? [`${letter} gives `, html("code", {}, command.text), ` at tick ${count(command.tick)}. `]
    : [`${letter} gives no more commands. `];
}

/** It says all that `reprise diff` does, in the same order. */
export function diffFinding(diff: ReplayDiff, tick: number | undefined, goTo: GoTo): HTMLElement {
  if (tick === undefined) return finding("good", "The two replays are the same", null);
  const { cause, header, leftCommand, rightCommand, divergence } = diff;
  const jump = button(
    { class: "primary", "aria-keyshortcuts": "d" },
    () => goTo(tick),
    "Jump to the first difference",
  );
  const commands =
    (leftCommand ?? rightCommand) ? [...gives("A", leftCommand), ...gives("B", rightCommand)] : [];
  const states = divergence
    ? `The states first differ ${when(divergence)}.`
    : "No difference was found between the states.";
  const hasStory = cause === "CAUSE_HEADER" || cause === "CAUSE_COMMAND";
  return finding(
    cause === "CAUSE_STATE" ? "bad" : "warn",
    headlineOf(diff, tick),
    jump,
    table(header, "A", "B"),
    hasStory && html("p", {}, ...commands, states),
    ...(divergence ? explain(divergence, "A", "B") : []),
  );
}
