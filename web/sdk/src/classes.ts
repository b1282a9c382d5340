import { Dice, Stream } from "./math/dice.js";
import { Fixed } from "./math/fixed.js";

/** How one class is kept in a state. */
export interface SavedClass<Instance = unknown, Json = unknown> {
  readonly prototype: object;
  write(instance: Instance): Json;
  read(json: Json): Instance;
  /** Whether an instance survived being written and read. Unless given, its fields are compared. */
  equal?(before: Instance, after: Instance): boolean;
  /**
   * Says that instances are never changed in place, so one may be in two places, as a number may.
   * Otherwise that is a fault, since saving would make two of it.
   */
  immutable?: boolean;
}

/**
 * Lets a state hold instances of a class. Under the name `Decimal`, one is saved as
 * `{"$Decimal": json}`. Each is read back as it is written, and must come back the same.
 *
 * ```ts
 * classes: {
 *   Decimal: savedClass(Decimal, {
 *     write: (d) => [d.mantissa, d.exponent] as const,
 *     read: ([m, e]) => Decimal.fromMantissaExponent_noNormalize(m, e),
 *     immutable: true,
 *   }),
 * }
 * ```
 */
export function savedClass<Instance extends object, Json>(
  type: { readonly prototype: Instance },
  how: Omit<SavedClass<Instance, Json>, "prototype">,
): SavedClass<Instance, Json> {
  if (typeof type !== "function" || typeof how?.write !== "function" || !how.read) {
    throw new TypeError("savedClass takes a class, and then { write, read }");
  }
  return { ...how, prototype: (type as { prototype: Instance }).prototype };
}

export const builtInClasses: Record<string, SavedClass> = {
  Dice: savedClass(Dice, {
    write: (dice) => [dice.stream.toString(), dice.drawn] as const,
    read: ([stream, drawn]) => Dice.of(Stream.parse(stream), drawn),
  }),
  Fixed: savedClass(Fixed, {
    write: (n) => n.toString(),
    read: (text) => Fixed.parse(text),
    immutable: true,
  }),
  Stream: savedClass(Stream, {
    write: (s) => s.toString(),
    read: (text) => Stream.parse(text),
    immutable: true,
  }),
};
