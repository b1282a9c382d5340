import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  // The orchard is kept as a newcomer would write it, with an untyped `migrate`.
  { ignores: ["build/", "**/dist/", "**/generated/", "web/sdk/test/games/orchard.ts"] },
  js.configs.recommended,
  {
    // Tests hold functions that run in the page.
    files: ["**/*.{js,mjs,cjs}"],
    languageOptions: { globals: { ...globals.nodeBuiltin, ...globals.browser } },
  },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "A player's text must stay text: build elements instead.",
        })),
      ],
    },
  },
  { files: ["examples/game-server/page/**"], ...reactHooks.configs["recommended-latest"] },
);
