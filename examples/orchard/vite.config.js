export default {
  base: "./",
  // A bundle's licence notices must ship with it, and shaking would drop them.
  esbuild: { legalComments: "inline" },
  build: { target: "es2022", rollupOptions: { treeshake: false } },
  // The client finds its WebAssembly module beside itself, so it must be served from where it is.
  optimizeDeps: { exclude: ["@reprise/client"] },
};
