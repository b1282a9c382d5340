// What rules see in place of the host's globals, which are left as they are.
import { portableMath } from "./math.js";

const USE_DICE = "keep a `new Dice(context.seed, purpose)` in the state, and draw from that";
const USE_TICKS = "use context.tick, and do later work in `step`";
const USE_PLAIN_TEXT = "compare texts with <, and format them in the page";
const USE_UTC = "use Date.UTC and the UTC methods";
const USE_SOURCE = "write it as a function in the source";

function barred(name: string, remedy: string): () => never {
  // Not an arrow, so that `new` reaches the message too.
  return function () {
    throw new Error(`${name} differs from one machine or run to the next; ${remedy}`);
  };
}

function allBarred(owner: string, names: string, remedy: string) {
  return Object.fromEntries(names.split(" ").map((name) => [name, barred(owner + name, remedy)]));
}

/** Dates that know neither the time nor the time zone. */
function portableDate(): unknown {
  const checkText = (text: unknown) => {
    if (!/^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{3})?)?(Z|[+-]\d\d:\d\d))?$/.test(String(text))) {
      barred("A date that is not ISO 8601 with a zone", "write it as 2030-01-31T12:00:00Z")();
    }
    return String(text);
  };
  function PortableDate(...parts: unknown[]): unknown {
    if (!new.target || parts.length === 0) barred("The present Date", USE_TICKS)();
    if (parts.length > 1) barred("A Date in local time", USE_UTC)();
    if (typeof parts[0] === "string") checkText(parts[0]);
    return Reflect.construct(Date, parts, new.target);
  }
  const parts = "FullYear Month Date Hours Minutes Seconds Milliseconds Year";
  const local = `${parts.replace(/\w+/g, "get$& set$&")} getDay getTimezoneOffset`;
  PortableDate.prototype = Object.create(Date.prototype) as object;
  const methods = allBarred("Date's ", `${local} toString toDateString toTimeString`, USE_UTC);
  for (const [name, value] of Object.entries({ ...methods, constructor: PortableDate })) {
    Object.defineProperty(PortableDate.prototype, name, { value, writable: true });
  }
  Object.defineProperty(PortableDate, "name", { value: "Date" });
  return Object.assign(PortableDate, {
    now: barred("Date.now()", USE_TICKS),
    parse: (text: unknown) => Date.parse(checkText(text)),
    UTC: Date.UTC,
  });
}

/** Code that is made from text would see the host's globals, and would not be rewritten. */
function portableFunction(global: object): unknown {
  function PortableFunction(...parts: unknown[]): unknown {
    // This is how lodash and others find the global object.
    if (/^\s*return this;?\s*$/.test(parts.join())) return () => global;
    return barred("Code made by Function()", USE_SOURCE)();
  }
  PortableFunction.prototype = Function.prototype;
  return Object.defineProperty(PortableFunction, "name", { value: "Function" });
}

const TIMERS =
  "setTimeout setInterval setImmediate queueMicrotask requestAnimationFrame requestIdleCallback";
const INTL =
  "Collator DateTimeFormat DisplayNames DurationFormat ListFormat Locale NumberFormat " +
  "PluralRules RelativeTimeFormat Segmenter getCanonicalLocales supportedValuesOf";
// Only some hosts have these, so no rules do.
const ABSENT = "process require Buffer document navigator location localStorage Temporal";
const GLOBAL_OBJECT = "globalThis window self global";
// The host's own, which are also members of the global object that rules see.
const KEPT =
  "Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean DataView Error EvalError " +
  "Float32Array Float64Array Infinity Int16Array Int32Array Int8Array JSON Map NaN " +
  "Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set String Symbol " +
  "SyntaxError TextDecoder TextEncoder TypeError URIError URL Uint16Array Uint32Array " +
  "Uint8Array Uint8ClampedArray WeakMap WeakSet atob btoa console decodeURI decodeURIComponent " +
  "encodeURI encodeURIComponent isFinite isNaN parseFloat parseInt structuredClone";

/** Each of these names is declared around the rules, and hides the host's. */
export function shadows(): Record<string, unknown> {
  const global: Record<string, unknown> = {
    // It spares zod 4 from trying `new Function`.
    __zod_globalConfig: { jitless: true },
  };
  const made = {
    Math: portableMath(barred("Math.random()", USE_DICE)),
    Date: portableDate(),
    Function: portableFunction(global),
    Intl: allBarred("Intl.", INTL, USE_PLAIN_TEXT),
    performance: allBarred("performance.", "now", USE_TICKS),
    crypto: allBarred("crypto.", "getRandomValues randomUUID", USE_DICE),
    fetch: barred("fetch", "put data in the content pack"),
    ...allBarred("", TIMERS, USE_TICKS),
    ...Object.fromEntries(ABSENT.split(" ").map((name) => [name, undefined])),
    ...Object.fromEntries(GLOBAL_OBJECT.split(" ").map((name) => [name, global])),
  };
  for (const name of KEPT.split(" ")) global[name] = Reflect.get(globalThis, name);
  Object.assign(global, made);
  return made;
}

/** Stands around `owner` in `owner.localeCompare` and the like. A class's own method is let be. */
export function withoutLocale(owner: unknown, name: string): unknown {
  const method = (owner as Record<string, unknown> | undefined)?.[name];
  const isHosts = typeof method === "function" && /\[native code\]\s*\}\s*$/.test(String(method));
  return isHosts ? { [name]: barred(name, USE_PLAIN_TEXT) } : owner;
}

export const noEval = barred("Code run by eval()", USE_SOURCE);
export const noImport = barred("import()", "import the module at the top of the file");
