import { renameSync } from "node:fs";
import { build, defineConfig, type Plugin, type Rollup } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

const outDir = "../../build";

// A replay stays on the machine that it was dropped on.
const policy = [
  "default-src 'none'",
  // A sandbox inherits this policy, and imports a script from a blob.
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "connect-src data:",
].join("; ");

// A sandboxed frame makes the worker, so it needs the text, which Vite's own `?worker` keeps.
const workerSource: Plugin = {
  name: "worker-source",
  enforce: "pre",
  async load(id) {
    if (!id.endsWith("?source")) return null;
    const entry = id.slice(0, -"?source".length);
    const [built] = (await build({
      configFile: false,
      logLevel: "warn",
      build: { write: false, target: "es2022", lib: { entry, formats: ["iife"], name: "worker" } },
      plugins: [
        {
          // The page sends the worker its module, so the file need not hold a second copy.
          name: "leave-out-the-module",
          load: (file) => (file.endsWith("/built-in.js") ? "export let readBuiltInModule;" : null),
        },
      ],
    })) as [Rollup.RollupOutput];
    return `export default ${JSON.stringify(built.output[0].code)};`;
  },
};

export default defineConfig({
  build: { outDir, emptyOutDir: false, target: "es2022", modulePreload: false },
  plugins: [
    workerSource,
    viteSingleFile(),
    {
      name: "finish-the-page",
      // Not while developing, when Vite's own server needs a socket.
      apply: "build",
      transformIndexHtml: (page) =>
        page.replace(
          "<title>",
          `<meta http-equiv="Content-Security-Policy" content="${policy}">$&`,
        ),
      writeBundle: () => renameSync(`${outDir}/index.html`, `${outDir}/viewer.html`),
    },
  ],
});
