import type { WheelCalls } from "../api/wheel.js";
import type { Routes } from "./routes.js";

export function wheelRoutes(): Routes<WheelCalls> {
  return {};
}
