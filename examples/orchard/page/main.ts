import rules from "../season-2.js";
import { playLocally } from "./local.js";
import { show, tell } from "./show.js";

await playLocally(rules, { cap: 8 * 60 * 60 * 10, draw: show, tell });
