export default {
  base: "./",
  // The rules must see the same names of classes and functions as they do on the server.
  // A bundle's licence notices must ship with it, and shaking would drop them.
  esbuild: { keepNames: true, legalComments: "inline" },
  build: { target: "es2022", rollupOptions: { treeshake: false } },
  // The client finds its WebAssembly module beside itself, so it must be served from where it is.
  optimizeDeps: { exclude: ["@reprise/client"] },
  // For a page that plays against a server: this is where Reprise's examples/relay listens.
  server: { proxy: { "/api/": "http://127.0.0.1:7421" } },
};
