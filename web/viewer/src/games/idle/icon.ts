import { html, path, svg } from "../../dom.ts";
import { BADGES, type Badge } from "./art/badges.ts";
import { draw } from "./art/draw.ts";
import { glyphOf } from "./art/glyphs.ts";
import { swordGlyph } from "./art/sword.ts";
import type { Thing } from "./pack.ts";
import "./icon.css";

/** The fourth corner is the rarity's. */
const CORNERS = 3;
const MOST_KEPT = 2000;
const drawn = new Map<string, HTMLElement>();

/** The last corner also has the words of the badges that found no room. */
function corners(badges: Badge[]): HTMLElement[] {
  const all = badges.map((badge) => BADGES[badge]);
  return all.slice(0, CORNERS).map(({ colour, mark }, i) => {
    const said = all.slice(i, i === CORNERS - 1 ? undefined : i + 1);
    const words = said.map(({ words }) => words).join(". ");
    const picture = svg("svg", { viewBox: "0 0 12 12", "aria-hidden": "true" }, path(mark, colour));
    return html("span", { role: "img", title: words, "aria-label": words }, picture);
  });
}

function build({ glyph, sword, palette, rank, rarity, tag }: Thing, badges: Badge[]): HTMLElement {
  return html(
    "span",
    {
      class: badges.includes("locked") ? "idle-icon idle-locked" : "idle-icon",
      "data-rank": Math.min(rank, 3),
    },
    draw(sword ? swordGlyph(sword) : glyphOf(glyph), palette),
    tag && html("i", { "data-tag": tag, title: rarity, "aria-hidden": "true" }),
    ...corners(badges),
  );
}

/**
 * An icon is derived: its shape from its kind, its colours from its material and its frame from its
 * rarity. Its corners have the badges given here, and then the thing's own. `--icon` sets its size.
 */
export function icon(thing: Thing, more: readonly Badge[] = []): HTMLElement {
  const badges = [...new Set([...more, ...thing.badges])];
  const { glyph, sword, palette, rank, rarity, tag } = thing;
  const key = JSON.stringify([glyph, sword, palette, rank, rarity, tag, badges]);
  const original = drawn.get(key) ?? build(thing, badges);
  if (drawn.size === MOST_KEPT) drawn.clear();
  drawn.set(key, original);
  return original.cloneNode(true) as HTMLElement;
}
