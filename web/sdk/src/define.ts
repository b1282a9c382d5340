import type { StandardSchemaV1 } from "@standard-schema/spec";
import { checkDefinition } from "./check-definition.js";
import type { Bundle, Definition, EventType, Schema } from "./types.js";

function notBuilt(): never {
  throw new Error(
    "this is a game's source, whose Math is not portable; import the file that reprise-build " +
      "makes from it. If game.js was taken to mean game.ts, give the built file another name",
  );
}

/**
 * Checks a game's definition and infers its types. Export the result as the default, and build it
 * with `reprise-build game.ts -o game.js`.
 *
 * The result also has the type of the bundle, because TypeScript takes `./game.js` to mean
 * `game.ts` when both are there.
 */
export function defineGame<
  State extends object,
  Command extends Schema,
  Content = undefined,
  Event = unknown,
  Setup extends Schema = Schema<undefined>,
  ServerCommand extends Schema = Schema<never>,
  Requests = Record<never, never>,
  // The compiler quotes this at any use of `post`.
  Body extends Schema = Schema<"only a game that has `mail` can post">,
  Brought extends Schema = Schema<undefined>,
  View = undefined,
>(
  definition: Definition<
    State,
    Content,
    Event,
    Command,
    Setup,
    ServerCommand,
    Requests,
    Body,
    Brought,
    View
  >,
): Definition<State, Content, Event, Command, Setup, ServerCommand, Requests, Body, Brought, View> &
  Bundle<{
    Setup: StandardSchemaV1.InferInput<Setup>;
    State: State;
    Command: StandardSchemaV1.InferInput<Command>;
    ServerCommand: StandardSchemaV1.InferInput<ServerCommand>;
    Event: Event;
    Content: Content;
    View: View;
    Mail: StandardSchemaV1.InferInput<Body>;
    Brought: StandardSchemaV1.InferInput<Brought>;
  }> {
  checkDefinition(definition);
  // Inherited, so that one definition can be spread into another.
  const unbuilt = { serve: notBuilt, locate: notBuilt, parse: notBuilt };
  return Object.assign(Object.create(unbuilt) as typeof unbuilt, definition);
}

/** Names the type of a game's events: `events: eventType<{ sold: number }>()`. */
export function eventType<Event>(): EventType<Event> {
  return {};
}
