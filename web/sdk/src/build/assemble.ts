// Puts the prelude, the edited script and its line table together as one ES module.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { BANNER } from "./banner.js";
import { SDK_FOLDER, type Compiled } from "./compile.js";
import { LINE_END, lineTable } from "./lines.js";
import { refuseAsync } from "./no-async.js";
import { applyEdits, HELPERS, rewrite } from "./rewrite.js";

const nextLine = (text: string) => (text.match(LINE_END)?.length ?? 0) + 1;
const probe = (name: string) => `function ${name}() { return new Error().stack; }\n`;

export function assemble(compiled: Compiled): string {
  const prelude = readFileSync(join(SDK_FOLDER, "prelude.txt"), "utf8");
  const shadowed = runInNewContext(`${prelude}; Object.keys(__reprise.shadows())`) as string[];
  const helpers = Object.entries(HELPERS).map(([name, alias]) => `${name}: ${alias}`);
  const head = `${BANNER}${probe("__repriseFirst")}${prelude}
function __repriseModules(__repriseTrace) {
const { ${shadowed.join(", ")} } = __reprise.shadows();
const { ${helpers.join(", ")} } = __reprise;
let __repriseBundle;
const __repriseDone = (bundle) => { __repriseBundle = bundle; };
`;
  const changes = rewrite(compiled.code, compiled.inputs);
  refuseAsync(compiled, changes);
  const body = `${head}${applyEdits(compiled.code, changes.edits)}return __repriseBundle;\n}\n`;
  // A stack shows this name in place of a data: URL, which would be the whole file.
  const url = `reprise-rules-${createHash("sha256").update(body).digest("hex").slice(0, 8)}.js`;
  const table = { url, ...lineTable(compiled, changes, nextLine(head)) };
  const probes = `[[__repriseFirst, ${nextLine(BANNER)}], [__repriseLast, ${nextLine(body)}]]`;
  return `${body}${probe("__repriseLast")}const __repriseLines = ${JSON.stringify(table)};
export default __reprise.load(__repriseModules, __reprise.tracer(__repriseLines, ${probes}));
//# sourceURL=${url}
`;
}
