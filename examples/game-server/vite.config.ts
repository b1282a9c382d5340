import { defineConfig } from "vite";

export default defineConfig({
  root: "page",
  logLevel: "warn",
  build: {
    outDir: "../dist/public",
    emptyOutDir: true,
    assetsDir: ".",
    chunkSizeWarningLimit: 1000,
    // These mark components for servers that render React, and mean nothing here.
    rollupOptions: {
      onwarn: (warning, warn) => warning.message.includes('"use client"') || warn(warning),
    },
  },
});
