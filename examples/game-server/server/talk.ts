import type { TalkCalls } from "../api/talk.js";
import type { Routes } from "./routes.js";

export function talkRoutes(): Routes<TalkCalls> {
  return {};
}
