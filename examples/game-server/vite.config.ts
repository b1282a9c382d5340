import { defineConfig } from "vite";

export default defineConfig({
  root: "page",
  logLevel: "warn",
  build: {
    outDir: "../dist/public",
    emptyOutDir: true,
    assetsDir: ".",
    chunkSizeWarningLimit: 1000,
    // Libraries carry hints for other bundlers, which Rollup would warn of.
    rollupOptions: {
      onwarn: (warning, warn) => warning.id?.includes("node_modules") || warn(warning),
    },
  },
});
