// The start of every bundle. It alone sees the host's globals, and is not rewritten.
import { tell, type Trace } from "../runtime/faults.js";

export { noEval, noImport, shadows, withoutLocale } from "./globals.js";
export { tracer } from "./locate.js";
export { raise } from "./math.js";

/** Saving turns -0 into 0, so nothing may tell them apart. Of the operators, only `/` would. */
export const divisor = (n: unknown): unknown => (n === 0 ? 0 : n);
export const is = (a: unknown, b: unknown): boolean => a === b || (a !== a && b !== b);

/** Runs the rules' modules, and names the line of any that throws. */
export function load<Made>(modules: (trace: Trace) => Made, trace: Trace): Made {
  try {
    return modules(trace);
  } catch (thrown) {
    throw new Error(tell(thrown, "while loading", trace), { cause: thrown });
  }
}
