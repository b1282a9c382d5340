import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { SavedClass } from "./classes.js";
import type { Dice } from "./math/dice.js";
import type { SecretDice } from "./math/secret-dice.js";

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

/** What rules that may be in a room can ask of it. */
export interface Scene {
  readonly inRoom: boolean;
  /**
   * Dice under the room's key, for a game with `room`. It throws outside a room. The same purpose
   * and source give the same draws again, so name each use anew: `secretDice("pile", state.round)`.
   */
  secretDice(this: void, purpose: string, source?: string | number): SecretDice;
}

/** It has no tick, so nothing that is made from it can change as time alone passes. */
export interface ViewContext<Content = undefined> {
  /** It is frozen, and no part of it may be put in the state: keep an id, or a copy. */
  readonly content: Content;
}

/** What the rules see besides their state. */
export interface ReadContext<Content = undefined> extends ViewContext<Content> {
  /** In `step`, the tick being made. Anywhere else, the last tick made. */
  readonly tick: number;
}

/** Who hears an event: whoever listens to all, or also whoever wants only the notable ones. */
export type Listening = "notable" | "all";

/** Which of a room's seats are told. Spectators are seat 0. */
export type Audience = "everyone" | { only: number } | { allBut: number };

/** Where mail goes. A room may name a `seat`, for the player who has or had it. */
export type Address = { player: string } | { room: string } | { seat: number };

/** Where mail came from, as the server knows it. Rules are never told a player's id. */
export interface Sender {
  readonly game: string;
  /** Empty if it is from a player. */
  readonly room: string;
  /** In a room: the sender's seat there, or 0 if they have none. */
  readonly seat: number;
  /** It is the save's own mail, come back. */
  readonly isReturn: boolean;
}

export interface Context<Content = undefined, Event = unknown, Mail = never>
  extends ReadContext<Content>, Scene {
  /** The one that is acting, joining or leaving. 0 in `step`, and outside a room. */
  readonly seat: number;
  /** Sends an event to some of a room's seats, who hear nothing of what is emitted. */
  tell(this: void, audience: Audience, event: Event): void;
  /** Sends mail, which must fit `mail.body`. Take out of the state whatever it carries. */
  post(this: void, to: Address, body: Mail): void;
  /** Events are output only, and are JSON. Notable ones are the few that a recap tells of. */
  emit(this: void, event: Event, level?: Listening): void;
  /** Ask first where an event is costly to build. Nothing else may depend on the answer. */
  hears(this: void, level: Listening): boolean;
  /**
   * Tells an investigation of a roll: the `probability`, from 0 to 1, that it had of favouring the
   * player, and whether it did. Whether a roll is reported must not depend on how it fell.
   */
  reportChance(this: void, kind: string, probability: number, lucky: boolean): void;
}

export interface AdvanceContext<Content = undefined, Event = unknown, Mail = never> extends Context<
  Content,
  Event,
  Mail
> {
  /** On entry, the last tick made. Move it on to an event's tick before emitting or telling it. */
  tick: number;
}

export interface BotContext<Content = undefined> extends ReadContext<Content> {
  /** The one that it plays, or 0 outside a room. */
  readonly seat: number;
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

/** For boards. Each is rounded down, and held within a signed 64-bit number. */
export type Scores = Record<string, number | bigint | RankedScore>;

/** How a game is played in a room. Seats are numbered from 1, and no number is given twice. */
export interface RoomRules<State, Content, Event, Mail, Brought extends Schema, View> {
  /** The most who sit at once, up to 100. */
  seats: number;
  /** For a game that has no clock of its own: 1 unless given. */
  ticksPerSecond?: number;
  /** Only players of `game` may join. Their stored save is asked, and `join` is given the answer. */
  brings?: { game: string; question: string; answer: Brought };
  /** All of the game's rooms that begin in one such period have the same dice, and end with it. */
  sharedDice?: "day" | "week";
  /** Whether `view` is asked what seat 0, a spectator, may see. */
  spectators?: boolean;
  /** If not, a room ends under the rules and the pack that it began with. */
  followsPatches?: boolean;
  /** It has one seat, and can be played outside a room too. */
  alsoAlone?: boolean;

  /** Seats `context.seat`, or refuses by returning why. */
  join?(
    context: Context<Content, Event, Mail>,
    state: State,
    brought: OutputOf<Brought>,
  ): string | void;
  /** It cannot refuse. */
  leave?(context: Context<Content, Event, Mail>, state: State): void;
  /** The room is ended before it has finished. It cannot refuse. */
  close?(context: Context<Content, Event, Mail>, state: State): void;
  /** All that a seat is shown of the state, as JSON. Without it, they are shown nothing. */
  view?(context: ViewContext<Content>, state: State, seat: number): View;
  /** The next tick on which `step` tells, posts, finishes or changes a view, if there is one. */
  deadline?(context: ReadContext<Content>, state: State): number | null | undefined;
  /** The scores of a seat's player. Leave out one that they have not earned. */
  results?(context: ViewContext<Content>, state: State, seat: number): Partial<Scores>;
  /** Draws a view, and what its seat has just been told, for a terminal. */
  picture?(context: ViewContext<Content>, view: NoInfer<View>, told: Timed<Event>[]): string;
}

/**
 * What a game's mail means. It may come from other games, and from other versions of this one. A
 * game that only sends needs just `body`, and whatever comes back to it is lost. Any other needs
 * all three functions.
 */
export interface MailRules<State, Content, Event, Body extends Schema> {
  /** What is posted and received. Mail that does not fit is refused. */
  body: Body;
  /**
   * Returns why not, to send a piece back. Any game on the server can post, so check `from.game`.
   * It is not asked about mail that cannot be refused.
   */
  accepts?(
    context: ViewContext<Content>,
    state: State,
    body: OutputOf<Body>,
    from: Sender,
  ): string | void;
  /** Adds what a piece carries. It cannot refuse. */
  receive?(
    context: Context<Content, Event, InputOf<Body>>,
    state: State,
    body: OutputOf<Body>,
    from: Sender,
  ): void;
  /** Removes what a piece brought, into debt if that has gone. It cannot refuse. */
  takeBack?(
    context: Context<Content, Event, InputOf<Body>>,
    state: State,
    body: OutputOf<Body>,
  ): void;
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
  Body extends Schema = Schema,
  Brought extends Schema = Schema,
  View = unknown,
> {
  /** A lower-case letter, then up to 39 of those, digits, `-` and `_`. */
  name: string;
  summary?: string;
  /** Starts at 1. Once a store has used a version, any change to the bundle needs the next. */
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
  start(context: StartContext<NoInfer<Content>> & Scene, setup: OutputOf<Setup>): State;
  /** Changes the state, or refuses by returning why. Refusing or throwing undoes any change. */
  apply(
    context: Context<NoInfer<Content>, Event, InputOf<Body>>,
    state: NoInfer<State>,
    command: OutputOf<Command>,
  ): string | void;
  /** It cannot refuse. */
  applyServerCommand?(
    context: Context<NoInfer<Content>, Event, InputOf<Body>>,
    state: NoInfer<State>,
    command: OutputOf<ServerCommand>,
  ): void;
  /** Makes one tick. */
  step?(context: Context<NoInfer<Content>, Event, InputOf<Body>>, state: NoInfer<State>): void;
  /** A fast path. It must equal `ticks` steps to the last bit, with the same notable events. */
  advance?(
    context: AdvanceContext<NoInfer<Content>, Event, InputOf<Body>>,
    state: NoInfer<State>,
    ticks: number,
  ): void;

  room?: RoomRules<NoInfer<State>, NoInfer<Content>, Event, InputOf<Body>, Brought, View>;
  mail?: MailRules<NoInfer<State>, NoInfer<Content>, Event, Body>;

  /** The most ticks that time away may earn. Needed with a clock. */
  cap?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): number;
  /** Returns why, if a state from outside is not one that play could reach. */
  validate?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): string | void;
  finished?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): boolean;
  scores?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): Scores;
  /** At most 80 columns by 22 rows. */
  picture?(context: ReadContext<NoInfer<Content>>, state: NoInfer<State>): string;
  /** Plays the game, for `simulate`, `synctest` and `impact`. */
  bot?(
    context: BotContext<NoInfer<Content>>,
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
  View?: unknown;
  Mail?: unknown;
  Brought?: unknown;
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
export type ViewOf<Game extends Typed> = TypesOf<Game>["View"];
export type MailOf<Game extends Typed> = TypesOf<Game>["Mail"];
export type BroughtOf<Game extends Typed> = TypesOf<Game>["Brought"];

/** A score, with how its board treats it. */
export interface RankedScore {
  value: number | bigint;
  /** Its board starts again this often, and keeps the best that each player earned meanwhile. */
  period?: "day" | "week" | "season";
  /** Lower is better, as for a time. Values that are not above 0 are left out. */
  lowestFirst?: boolean;
  /** Change it whenever the score is earned anew, so that the same value can count again. */
  attempt?: number | bigint;
  /** For a room's results: its board adds up each player's, where it would keep their best. */
  total?: boolean;
}
