// Run from the repository's top folder, so that these patterns start there.

import js from "@eslint/js";
import globals from "globals";

const WORKERS = ["model_cards/space/scripts/{offline.js,compile.js,engine/*.js}"];

export default [
  { ignores: ["**/.*/", "build/", "data/", "dist/", "out/", "runs/"] },
  js.configs.recommended,
  { ignores: WORKERS, languageOptions: { globals: globals.browser } },
  { files: WORKERS, languageOptions: { globals: globals.worker } },
];
