// The rules' fixed point, as numbers to draw with.
import { fromFixed, type Int64 } from "@reprise/client";
import type { Point } from "./brush.ts";

export function pointOf({ x, y }: { x: Int64; y: Int64 }): Point {
  return { x: fromFixed(x), y: fromFixed(y) };
}
