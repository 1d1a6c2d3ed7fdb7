import { defineConfig } from "tsdown";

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
    outputOptions: { dynamicImportInCjs: false, chunkFileNames: "chunks/[name]-[hash].cjs" },
  },
  {
    name: "library",
    entry: { index: "src/index.ts", workflow: "src/runtime/workers/temporal/workflow.ts" },
    format: "esm",
    target: "node20",
    clean: false,
    dts: process.env.WITH_TYPES === "1",
    deps: { onlyBundle: false },
  },
]);
