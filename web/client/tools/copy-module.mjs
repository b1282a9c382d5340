// Puts the WebAssembly module and the licence, which live outside this folder, in the package.
import { copyFileSync, existsSync } from "node:fs";

const at = (path) => new URL(path, import.meta.url);
const module = at("../../../build/wasm/reprise.wasm");
if (!existsSync(module)) {
  console.error("build/wasm/reprise.wasm is missing: run scripts/web");
  process.exit(1);
}
copyFileSync(module, at("../dist/reprise.wasm"));
copyFileSync(at("../../../LICENSE"), at("../dist/LICENSE"));
