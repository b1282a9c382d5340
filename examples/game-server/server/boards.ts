import type { BoardCalls } from "../api/boards.js";
import type { Routes } from "./routes.js";

export function boardRoutes(): Routes<BoardCalls> {
  return {};
}
