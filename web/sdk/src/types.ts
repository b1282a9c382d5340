import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { SavedClass } from "./classes.js";
import type { Dice } from "./math/dice.js";

/** Any [Standard Schema](https://standardschema.dev), such as one of zod's or valibot's. */
export type Schema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output>;
type InputOf<S extends Schema> = StandardSchemaV1.InferInput<S>;
type OutputOf<S extends Schema> = StandardSchemaV1.InferOutput<S>;

/** JSON whose shape no type describes any longer, or yet: an old state, or a foreign save. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Untyped = any;

/** Something wrong with a content pack. */
export interface Problem {
  file: string;
  /** Where in the file, such as `items[2].price`. It may be empty. */
  path: string;
  message: string;
}

/** A content pack's files, by their paths within its folder. */
export interface Files {
  /** In order. */
  readonly names: readonly string[];
  has(name: string): boolean;
  /** A file that is missing, or that does not fit the schema, is a problem of the pack. */
  json<S extends Schema>(name: string, schema: S): OutputOf<S>;
  text(name: string): string;
  /** Reports what a schema cannot see. A pack with a problem is never played. */
  problem(file: string, path: string, message: string): void;
}

export interface StartContext<Content = undefined> {
  readonly content: Content;
  /** 64 bits. To roll later, keep a `Dice` or a `Stream` made from it in the state. */
  readonly seed: bigint;
}

/** What the rules see besides their state. */
export interface ReadContext<Content = undefined> {
  /** It is frozen, and no part of it may be put in the state: keep an id, or a copy. */
  readonly content: Content;
  /** In `step`, the tick being made. Anywhere else, the last tick made. */
  readonly tick: number;
}

/** Who hears an event: whoever listens to all, or also whoever wants only the notable ones. */
export type Level = "notable" | "all";

export interface Context<Content = undefined, Event = unknown> extends ReadContext<Content> {
  /** Events are output only, and are JSON. Notable ones are the few that a recap tells of. */
  emit(this: void, event: Event, level?: Level): void;
  /** Ask first where an event is costly to build. Nothing else may depend on the answer. */
  hears(this: void, level: Level): boolean;
}

export interface AdvanceContext<Content = undefined, Event = unknown> extends Context<
  Content,
  Event
> {
  /** On entry, the last tick made. Move it on to an event's tick before emitting the event. */
  tick: number;
}

export interface QuestionContext<Content = undefined> extends ReadContext<Content> {
  /** Call it now and then in a long answer, which is otherwise taken for an endless loop. */
  progress(this: void): void;
}

export interface Saved<State> {
  readonly state: State;
  readonly tick: number;
}

export interface Timed<Event> {
  readonly tick: number;
  readonly event: Event;
}

/** The keyboard on one tick: lower-case characters, the arrows as `wasd`, and Enter as `"\n"`. */
export interface Keys {
  readonly held: string;
  /** Those that went down on this tick. */
  readonly pressed: string;
}

/** Any JSON. As a context, it keeps TypeScript from widening `"shake"` in a result to `string`. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
type Literal = "" | 0 | boolean | null | undefined | {} | { [key: string]: Literal };

export interface BotMove<Command> {
  command?: Command | undefined;
  /** Ticks until the bot's next move: 1 unless given. It may be 0. */
  wait?: number;
}

export interface Imported<State> {
  state: State;
  tick?: number;
  /** The wall time that goes with `tick`. */
  timeMs?: number;
  /** Whatever was dropped or rounded. */
  notes?: string[];
}

/** A pure look-up, about no save, one or two. */
export interface Question<Content, State, Request> {
  summary: string;
  request?: Schema<unknown, Request>;
  /** How many saves it is about: none unless given. */
  saves?: 0 | 1 | 2;
  /** Whether it can take more than a few milliseconds. */
  long?: boolean;
  /** Gives the answer as JSON. A string refuses the question. */
  answer(context: QuestionContext<Content>, request: Request, ...saves: Saved<State>[]): unknown;
}

/** What `eventType` gives. It has no value at run time. */
export interface EventType<Event> {
  readonly event?: Event;
}

/**
 * A game: a pure function of content, seed and commands. TypeScript infers from top to bottom, so
 * write `content` and then `start` above the functions that take a state.
 */
export interface Definition<
  State = unknown,
  Content = unknown,
  Event = unknown,
  Command extends Schema = Schema,
  Setup extends Schema = Schema,
  ServerCommand extends Schema = Schema,
  Requests = Record<string, unknown>,
> {
  /** A lower-case letter, then up to 39 of those, digits, `-` and `_`. */
  name: string;
  summary?: string;
  /** Starts at 1. Raise it whenever the same commands would lead to another state. */
  rulesVersion: number;
  /** Whether time passes while the player is away, only during play, or (unless given) not at all. */
  clock?: "always-on" | "real-time" | "none";
  /** Needed with a clock. */
  ticksPerSecond?: number;
  /** How far apart a replay's keyframes are: 3,600 ticks unless given. */
  keyframeTicks?: number;
  /** One line on the keys of `reprise play`. */
  keys?: string;

  /** Reads a content pack. The built-in one is the `content` folder beside the source. */
  content?(files: Files): Content;
  /** The classes that a state may hold besides `Dice`, `Stream` and `Fixed`. */
  classes?: Record<string, SavedClass>;
  /** Types what `emit` takes: `events: eventType<{ sold: number }>()`. */
  events?: EventType<Event>;
  /** What a new game may be given. When it is given nothing, the schema sees `{}`. */
  setup?: Setup;
  /** What a player may send. It is all that stands between `apply` and a cheat's input. */
  command: Command;
  /** What only the server may send, such as a purchase. Nothing should fit `command` as well. */
  serverCommand?: ServerCommand;

  /** Makes a new game's state, which is JSON and the registered classes. */
  start(context: StartContext<NoInfer<Content>>, setup: OutputOf<Setup>): State;
  /** Changes the state, or refuses by returning why. Refusing or throwing undoes any change. */
  apply(
    context: Context<NoInfer<Content>, Event>,
    state: NoInfer<State>,
    command: OutputOf<Command>,
  ): string | void;
  /** It cannot refuse. */
  applyServerCommand?(
    context: Context<NoInfer<Content>, Event>,
    state: NoInfer<State>,
    command: OutputOf<ServerCommand>,
  ): void;
  /** Makes one tick. */
  step?(context: Context<NoInfer<Content>, Event>, state: NoInfer<State>): void;
  /** A fast path. It must equal `ticks` steps to the last bit, with the same notable events. */
  advance?(
    context: AdvanceContext<NoInfer<Content>, Event>,
    state: NoInfer<State>,
    ticks: number,
  ): void;

  /** The most ticks that time away may earn. Needed with a clock. */
  cap?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): number;
  /** Returns why, if a state from outside is not one that play could reach. */
  validate?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): string | void;
  finished?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): boolean;
  /** For boards. Each is rounded down, and held within a signed 64-bit number. */
  scores?(
    context: ReadContext<NoInfer<Content>>,
    state: NoInfer<State>,
  ): Record<string, number | bigint | RankedScore>;
  /** At most 80 columns by 22 rows. */
  picture?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): string;
  /** Plays the game, for `simulate`, `synctest` and `impact`. */
  bot?(
    context: ReadContext<NoInfer<Content>>,
    state: NoInfer<State>,
    dice: Dice,
  ): BotMove<InputOf<Command> & Literal>;
  /** Turns the keys of `reprise play` into a command. */
  press?(
    context: ReadContext<NoInfer<Content>>,
    state: NoInfer<State>,
    keys: Keys,
  ): (InputOf<Command> & Literal) | undefined;
  questions?: {
    [Name in keyof Requests]: Question<NoInfer<Content>, NoInfer<State>, Requests[Name]>;
  };
  /** The game's own account of time away, from its notable events. */
  recap?(
    context: ReadContext<NoInfer<Content>>,
    before: Saved<NoInfer<State>>,
    after: Saved<NoInfer<State>>,
    events: Timed<NoInfer<Event>>[],
  ): { data?: unknown; text: string };

  /** Reads a save from before Reprise. A string refuses it. */
  importSave?(
    context: StartContext<NoInfer<Content>>,
    json: Untyped,
  ): Imported<NoInfer<State>> | string;
  /** Faults of design in a pack that loads. */
  audit?(content: NoInfer<Content>): Problem[];
  /** Makes a state valid again after any change of pack or of rules. */
  settle?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): void;
  /** Runs once for a change of rules, perhaps across several versions. A string refuses. */
  migrate?(
    old: Untyped,
    fromVersion: number,
    context: ReadContext<NoInfer<Content>>,
  ): NoInfer<State> | string;
}

/** A game's types, as a page sees them: `Setup` and `Command` are what their schemas take in. */
export interface GameTypes {
  Setup: unknown;
  State: unknown;
  Command: unknown;
  ServerCommand: unknown;
  Event: unknown;
  Content: unknown;
}

/** The default export of the file that `reprise-build` makes. */
export interface Bundle<Types extends GameTypes = GameTypes> {
  /** Gives a function from a request's text to its reply's, with packs of its own. */
  serve(progress?: () => void): (request: string) => string;
  /** Turns an error's stack into a place in the source, such as `game.ts:12`, or `""`. */
  locate(stack: string): string;
  /** Reads a state's JSON as the rules see it, with its classes. */
  parse(text: string): Types["State"];
  /** For the compiler alone. */
  readonly types?: Types;
}

type Typed = { readonly types?: GameTypes };
export type TypesOf<Game extends Typed> = NonNullable<Game["types"]>;
/** As in `type State = StateOf<typeof game>`, where `game` is the source's export or the bundle's. */
export type StateOf<Game extends Typed> = TypesOf<Game>["State"];
export type SetupOf<Game extends Typed> = TypesOf<Game>["Setup"];
export type CommandOf<Game extends Typed> = TypesOf<Game>["Command"];
export type ServerCommandOf<Game extends Typed> = TypesOf<Game>["ServerCommand"];
export type EventOf<Game extends Typed> = TypesOf<Game>["Event"];
export type ContentOf<Game extends Typed> = TypesOf<Game>["Content"];

/** A score, with how its board treats it. */
export interface RankedScore {
  value: number | bigint;
  /** Its board starts again this often, and keeps the best that each player earned meanwhile. */
  period?: "day" | "week" | "season";
  /** Lower is better, as for a time. Values that are not above 0 are left out. */
  lowestFirst?: boolean;
  /** Change it whenever the score is earned anew, so that the same value can count again. */
  attempt?: number | bigint;
}
