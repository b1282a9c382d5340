// The picture at a size to work on, under a pointer or the keys.
import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import {
  colourAt,
  covers,
  isOnPicture,
  PALETTE,
  SIDE,
  type Point,
  type Shape,
} from "../../look.ts";
import { useStore } from "../kit/store.ts";
import { moved, sized, within, type Draft } from "./draft.ts";
import { Picture, VIEW_BOX } from "./picture.tsx";

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const GRID = Array.from({ length: SIDE }, (_, i) => `M${i} 0v${SIDE}M0 ${i}h${SIDE}`).join("");

type Drag = (to: Point) => void;

/** It may be off the picture. */
function cellUnder({ currentTarget, clientX, clientY }: PointerEvent): Point {
  const { left, top, width } = currentTarget.getBoundingClientRect();
  const cells = (pixels: number) => Math.floor((pixels / width) * SIDE);
  return [cells(clientX - left), cells(clientY - top)];
}

/** Takes hold of the shape in hand if that is under the pointer, or else the highest that is. */
function grab(draft: Draft, from: Point, byHandle: boolean): Drag | undefined {
  const { look, chosen } = draft.get();
  const under = look.shapes.flatMap((shape, i) => (covers(shape, from) ? [i] : []));
  if (!byHandle && !under.includes(chosen)) draft.adjust({ chosen: under.at(-1) ?? chosen });
  const { shape } = draft;
  if (!shape) return undefined;
  return ([x, y]) =>
    draft.reshape(() => (byHandle ? sized : moved)(shape, [x - from[0], y - from[1]]));
}

function touch(draft: Draft, from: Point): Drag | undefined {
  draft.apply(from);
  if (draft.get().tool === "fill") return undefined;
  return (to) => {
    draft.apply(from, to);
    from = to;
  };
}

function Hold({ shape: { x, y, w, h } }: { shape: Shape }): ReactNode {
  return (
    <>
      <rect className="hold" x={x} y={y} width={w} height={h} />
      <circle className="handle" cx={x + w} cy={y + h} r={0.35} />
    </>
  );
}

export function Canvas({ draft, hint }: { draft: Draft; hint: string }): ReactNode {
  const { look, tool, mirror } = useStore(draft);
  const [cursor, setCursor] = useState<Point>([SIDE / 2 - 1, SIDE / 2 - 1]);
  const drag = useRef<Drag>(undefined);
  const shape = tool === "shapes" ? draft.shape : undefined;
  const isPainting = tool !== "shapes" && tool !== "backdrop";

  function onPointerDown(event: PointerEvent): void {
    if (!event.isPrimary || event.button !== 0) return;
    const byHandle = (event.target as Element).matches(".handle");
    event.currentTarget.setPointerCapture(event.pointerId);
    draft.setDragging(true);
    const from = cellUnder(event);
    drag.current = tool === "shapes" ? grab(draft, from, byHandle) : touch(draft, from);
  }

  function onPointerMove(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const cell = cellUnder(event);
    if (isOnPicture(cell)) setCursor(cell);
    drag.current?.(cell);
  }

  function letGo({ isPrimary }: PointerEvent): void {
    if (!isPrimary) return;
    drag.current = undefined;
    draft.setDragging(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = ARROWS[event.key];
    if (!step && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!step) return draft.apply(cursor);
    if (shape) return draft.reshape((held) => (event.shiftKey ? sized : moved)(held, step));
    const next: Point = [
      within(cursor[0] + step[0], 0, SIDE - 1),
      within(cursor[1] + step[1], 0, SIDE - 1),
    ];
    setCursor(next);
    if (event.shiftKey) draft.apply(cursor, next);
  }

  const under = PALETTE[colourAt(look.paint, cursor) ?? -1]?.name ?? "bare";
  const [x, y] = shape ? [shape.x, shape.y] : cursor;
  return (
    <div
      className="canvas"
      role="application"
      aria-label="The picture"
      aria-describedby={hint}
      tabIndex={0}
      onLostPointerCapture={letGo}
      {...{ onPointerDown, onPointerMove, onKeyDown }}
    >
      <Picture look={look} />
      <svg className="guides" viewBox={VIEW_BOX} aria-hidden>
        <path className="cells" d={GRID} />
        {mirror && isPainting && <path className="hold" d={`M${SIDE / 2} 0v${SIDE}`} />}
        {shape && <Hold shape={shape} />}
        {isPainting && <rect className="cursor" x={x} y={y} width={1} height={1} />}
      </svg>
      <span className="unseen" aria-live="polite">
        Column {x + 1}, row {y + 1}: {shape ? `${shape.w} by ${shape.h}` : under}
      </span>
    </div>
  );
}
