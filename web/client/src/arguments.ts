// WebAssembly wraps a number that does not fit, so each is checked on its way in.
import { Form } from "./abi.js";
import { RepriseError } from "./errors.js";

export function int64(what: string, value: number): bigint {
  if (Number.isSafeInteger(value)) return BigInt(value);
  throw new RepriseError("invalid", `${what} must be a whole number, not ${String(value)}`);
}

export function size(what: string, value: number): number {
  if (value === value >>> 0) return value;
  throw new RepriseError("invalid", `${what} must be from 0 to 2^32 - 1, not ${String(value)}`);
}

export function seed(value: number | bigint): bigint {
  const whole = typeof value === "bigint" ? value : int64("a seed", value);
  if (whole === BigInt.asUintN(64, whole)) return whole;
  throw new RepriseError("invalid", `a seed must be from 0 to 2^64 - 1, not ${String(value)}`);
}

/** Clocks such as `performance.now` give fractions. */
export function milliseconds(value: number): bigint {
  return int64("a time", Math.floor(value));
}

export function choice(what: string, names: readonly string[], name: string): number {
  if (names.includes(name)) return names.indexOf(name);
  throw new RepriseError("invalid", `${what} must be one of ${names.join(", ")}, not ${name}`);
}

/** A message goes as protobuf if it is bytes, and otherwise as JSON. */
export function message(value: unknown): [Form, Uint8Array | string] {
  if (value instanceof Uint8Array) return [Form.bytes, value];
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
  } catch (cause) {
    throw new RepriseError("invalid", `a message must be JSON: ${String(cause)}`, { cause });
  }
  if (text) return [Form.json, text];
  throw new RepriseError("invalid", `a message must be JSON, not ${typeof value}`);
}

/** For a setup or a request, which may be left out. */
export function optionalMessage(value: unknown): [Form, Uint8Array | string] {
  return value === undefined ? [Form.json, ""] : message(value);
}

/** A save is read in either form. */
export function save(value: Uint8Array | string | object): Uint8Array | string {
  return typeof value === "string" ? value : message(value)[1];
}
