import { memo, type ReactNode } from "react";
import { CELLS, colourAt, corners, PALETTE, SIDE, type Look, type Shape } from "../../look.ts";

export const VIEW_BOX = `0 0 ${SIDE} ${SIDE}`;

function Figure({ shape }: { shape: Shape }): ReactNode {
  const { k, x, y, w, h, c } = shape;
  const colour = PALETTE[c]?.hex;
  if (k === "disc") {
    return <ellipse cx={x + w / 2} cy={y + h / 2} rx={w / 2} ry={h / 2} fill={colour} />;
  }
  const points = corners(shape).join(" ");
  if (k === "line") return <polyline points={points} stroke={colour} strokeLinecap="round" />;
  return <polygon points={points} fill={colour} />;
}

/** A look, as wide as what holds it. */
export const Picture = memo(function Picture({ look }: { look: Look }): ReactNode {
  const patches = new Map<number, string>();
  for (const cell of CELLS) {
    const colour = colourAt(look.paint, cell);
    if (colour !== null) patches.set(colour, `${patches.get(colour) ?? ""}M${cell.join()}h1v1h-1z`);
  }
  return (
    <svg className="picture" viewBox={VIEW_BOX} aria-hidden>
      {look.bg !== null && <rect width={SIDE} height={SIDE} fill={PALETTE[look.bg]?.hex} />}
      {look.shapes.map((shape, i) => (
        <Figure key={i} shape={shape} />
      ))}
      {[...patches].map(([colour, d]) => (
        <path key={colour} d={d} fill={PALETTE[colour]?.hex} shapeRendering="crispEdges" />
      ))}
    </svg>
  );
});
