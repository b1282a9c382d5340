import type { LookCalls } from "../api/looks.js";
import type { Routes } from "./routes.js";

export function lookRoutes(): Routes<LookCalls> {
  return {};
}
