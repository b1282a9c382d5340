// esbuild checks no types, so a definition is checked as it loads.
import { builtInClasses } from "./classes.js";
import type { Definition, Question, SavedClass, Schema } from "./index.js";

/** Gives what a value should have been, if it is not that. */
type Rule = (value: unknown) => string | false;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

const text: Rule = (value) => typeof value !== "string" && "a string";
const object: Rule = (value) => !isObject(value) && "an object";

const oneOf =
  (...choices: unknown[]): Rule =>
  (value) =>
    !choices.includes(value) && `one of ${choices.map((c) => JSON.stringify(c)).join(", ")}`;

const flag = oneOf(true, false);

const count: Rule = (value) =>
  !(typeof value === "number" && (value | 0) === value && value >= 1) &&
  "a whole number from 1, and under 2^31";

const callback: Rule = (value) => {
  if (typeof value !== "function") return "a function";
  return Symbol.toStringTag in value && "a plain function, neither async nor a generator";
};

const schema: Rule = (value) => {
  const found = value as Partial<Schema & { async: boolean }> | null;
  if (typeof found?.["~standard"]?.validate !== "function") {
    return "a Standard Schema, such as z.object({ ... }) of zod 3.24 or later, or valibot's";
  }
  return found.async === true && "a schema that is not async";
};

const gameName: Rule = (value) =>
  !(typeof value === "string" && /^[a-z][a-z0-9_-]{0,39}$/.test(value) && value !== "replay") &&
  "a lower-case letter, then up to 39 of those, digits, - and _, and not `replay`";

const gameRules: Record<keyof Definition, Rule> = {
  name: gameName,
  summary: text,
  rulesVersion: count,
  clock: oneOf("always-on", "real-time", "none"),
  ticksPerSecond: count,
  keyframeTicks: count,
  keys: text,
  content: callback,
  classes: object,
  events: object,
  setup: schema,
  command: schema,
  serverCommand: schema,
  start: callback,
  apply: callback,
  applyServerCommand: callback,
  step: callback,
  advance: callback,
  room: object,
  mail: object,
  cap: callback,
  validate: callback,
  finished: callback,
  scores: callback,
  picture: callback,
  bot: callback,
  press: callback,
  questions: object,
  recap: callback,
  importSave: callback,
  audit: callback,
  settle: callback,
  migrate: callback,
};

const MOST_SEATS = 100;

const roomRules: Record<keyof NonNullable<Definition["room"]>, Rule> = {
  seats: (value) =>
    (count(value) || Number(value) > MOST_SEATS) && `a whole number from 1 to ${MOST_SEATS}`,
  ticksPerSecond: count,
  brings: object,
  sharedDice: oneOf("day", "week"),
  spectators: flag,
  followsPatches: flag,
  alsoAlone: flag,
  join: callback,
  leave: callback,
  close: callback,
  view: callback,
  deadline: callback,
  results: callback,
  picture: callback,
};

const bringsRules: Record<string, Rule> = {
  game: (value) => gameName(value) && "the name of the game whose saves are asked",
  question: (value) => (text(value) || value === "") && "the name of a question",
  answer: schema,
};

const mailRules: Record<keyof NonNullable<Definition["mail"]>, Rule> = {
  body: schema,
  accepts: callback,
  receive: callback,
  takeBack: callback,
};

const questionRules: Record<keyof Question<never, never, never>, Rule> = {
  summary: text,
  request: schema,
  saves: oneOf(0, 1, 2),
  long: flag,
  answer: callback,
};

const classRules: Record<keyof SavedClass, Rule> = {
  prototype: object,
  write: callback,
  read: callback,
  equal: callback,
  immutable: flag,
};

function refuse(why: string): never {
  throw new TypeError(`defineGame: ${why}`);
}

/** The known key that differs least from `key`, by the letters that they do not share. */
function likeliest(key: string, known: string[]): string | undefined {
  const distance = (other: string) => {
    const rest = [...other.toLowerCase()];
    const unmatched = [...key.toLowerCase()].filter((letter) => {
      const at = rest.indexOf(letter);
      return at < 0 || !rest.splice(at, 1);
    });
    return unmatched.length + rest.length;
  };
  return known.filter((other) => distance(other) <= 2).sort((a, b) => distance(a) - distance(b))[0];
}

function checkKeys(value: unknown, rules: Record<string, Rule>, needed: string[], at: string) {
  if (!isObject(value)) refuse(`${at.slice(0, -1) || "the game"} must be an object`);
  const known = Object.keys(rules);
  for (const key of Object.keys(value)) {
    if (known.includes(key)) continue;
    const meant = likeliest(key, known);
    const help = meant ? `did you mean \`${meant}\`?` : `the keys are ${known.join(", ")}`;
    refuse(`\`${at}${key}\` is not a key that it knows; ${help}`);
  }
  for (const [key, rule] of Object.entries(rules)) {
    const missing = value[key] === undefined;
    const wanted = (!missing || needed.includes(key)) && rule(value[key]);
    if (wanted) refuse(`\`${at}${key}\` ${missing ? "is missing; it " : ""}must be ${wanted}`);
  }
}

function checkRoom({ room, clock = "none" }: Definition): void {
  if (!room) return;
  checkKeys(room, roomRules, room.brings ? ["seats", "join"] : ["seats"], "room.");
  if (room.brings) checkKeys(room.brings, bringsRules, Object.keys(bringsRules), "room.brings.");
  if (room.alsoAlone && room.seats !== 1) refuse("with `room.alsoAlone`, `room.seats` must be 1");
  if (room.picture && !room.view) refuse("`room.picture` draws `room.view`, which is missing");
  if (room.ticksPerSecond && clock !== "none") {
    refuse("a game with a clock keeps its own rate in a room; leave out `room.ticksPerSecond`");
  }
}

function checkMail({ mail }: Definition): void {
  if (!mail) return;
  const receives = Object.keys(mail).some((key) => key !== "body");
  checkKeys(mail, mailRules, receives ? ["body", "receive", "takeBack"] : ["body"], "mail.");
  if (receives && !mail.accepts) {
    refuse(
      "`mail.accepts` is missing; any game on the server can post, so check `from.game` in it",
    );
  }
}

export function checkDefinition(value: unknown): asserts value is Definition {
  checkKeys(value, gameRules, ["name", "rulesVersion", "command", "start", "apply"], "");
  const game = value as Definition;
  if ((game.clock ?? "none") !== "none") {
    if (!game.ticksPerSecond) refuse("a game with a clock must give `ticksPerSecond`");
    if (!game.cap) refuse("a game with a clock must give `cap`, the most ticks of time away");
  }
  if (!game.serverCommand !== !game.applyServerCommand) {
    refuse("`serverCommand` and `applyServerCommand` go together, and one is missing");
  }
  checkRoom(game);
  checkMail(game);
  for (const [name, question] of Object.entries(game.questions ?? {})) {
    checkKeys(question, questionRules, ["summary", "answer"], `questions.${name}.`);
  }
  for (const [name, saved] of Object.entries(game.classes ?? {})) {
    if (!/^[A-Z]\w*$/.test(name)) refuse(`the class name \`${name}\` must be a capitalised word`);
    if (name in builtInClasses) refuse(`the class name \`${name}\` is taken by the SDK's own`);
    if (!isObject(saved) || !saved.prototype) refuse(`\`classes.${name}\` must be a savedClass()`);
    checkKeys(saved, classRules, ["write", "read"], `classes.${name}.`);
  }
}
