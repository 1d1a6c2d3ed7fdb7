import { execFileSync } from "node:child_process";
import { defineConfig } from "tsdown";
import { recordLibraries } from "./scripts/bundled.mjs";

export default defineConfig([
  {
    // CommonJS starts about 10 ms sooner than ES modules, and every command pays for its start.
    name: "command",
    entry: { giga: "src/entrypoint.ts" },
    format: "cjs",
    target: "node20",
    clean: false,
    dts: false,
    deps: { onlyBundle: false },
    sourcemap: true,
    plugins: [recordLibraries("command")],
    outputOptions: {
      dynamicImportInCjs: false,
      chunkFileNames: "chunks/[name]-[hash].cjs",
      sourcemapExcludeSources: true,
      comments: { jsdoc: false },
    },
    hooks: { "build:done": () => void execFileSync(process.execPath, ["scripts/code-cache.mjs"]) },
  },
  {
    name: "library",
    entry: { index: "src/index.ts", workflow: "src/runtime/workers/temporal/workflow.ts" },
    format: "esm",
    target: "node20",
    clean: false,
    dts: process.env.WITH_TYPES === "1",
    plugins: [recordLibraries("library")],
    deps: { onlyBundle: false },
  },
]);
