import { renameSync } from "node:fs";
import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

const outDir = "../../build";

// A replay stays on the machine that it was dropped on.
const policy = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval'",
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "connect-src data:",
].join("; ");

export default defineConfig({
  build: { outDir, emptyOutDir: false, target: "es2022", modulePreload: false },
  worker: {
    plugins: () => [
      {
        // The page sends the worker its module, so the file need not hold a second copy.
        name: "leave-out-the-module",
        load: (id) => (id.endsWith("/built-in.js") ? "export let readBuiltInModule;" : null),
      },
    ],
  },
  plugins: [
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
