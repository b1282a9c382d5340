import { gradient, html, path, svg } from "../../dom.ts";
import { glyphOf } from "./glyphs.ts";
import type { Thing } from "./pack.ts";
import "./icon.css";

/** An icon is derived: its shape from its kind, its colours from its material, its frame from its rarity. */
export function icon({ glyph, palette, rank, tag }: Thing): HTMLElement {
  const { body, lines, wood } = glyphOf(glyph);
  const [shading, paint] = gradient([palette.highlight, palette.primary, palette.shadow], 0.6);
  const pen = { "stroke-linecap": "round", "stroke-linejoin": "round" };
  const picture = svg(
    "svg",
    { viewBox: "0 0 32 32", ...pen },
    shading,
    wood && path(wood, "#9a7048"),
    path(body, paint, {
      "fill-rule": "evenodd",
      stroke: palette.highlight,
      "stroke-width": 0.5,
      "stroke-opacity": 0.6,
    }),
    lines && path(lines, "none", { stroke: palette.shadow, "stroke-width": 1.3 }),
  );
  const frame = { class: "idle-icon", "data-rank": Math.min(rank, 3), "aria-hidden": "true" };
  return html("span", frame, picture, tag && html("i", {}, tag));
}
