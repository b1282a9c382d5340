import type { HallCalls } from "../api/hall.js";
import type { Routes } from "./routes.js";

export function hallRoutes(): Routes<HallCalls> {
  return {};
}
