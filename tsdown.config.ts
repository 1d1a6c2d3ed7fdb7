import { execFileSync } from "node:child_process";
import { defineConfig } from "tsdown";
import { recordLibraries } from "./scripts/bundled.mjs";

/** Commander starts a process only for a kind of subcommand that we do not have, and loading that module takes 3 ms. */
const deferCommandersProcesses = {
  name: "defer-commanders-processes",
  transform: {
    filter: { id: /commander\/lib\/command\.js$/ },
    handler: (code: string) => ({
      code: code.replace(
        "require('node:child_process')",
        "{ get spawn() { return require('node:child_process').spawn } }",
      ),
      map: null,
    }),
  },
};

/** The catalog and its library are read when the first message is needed. Most commands, and a quiet service, need none. */
const deferCatalog = {
  name: "defer-catalog",
  renderChunk: (code: string) => ({
    code: code.replace(/require\(.\.\/catalog-of-messages-[^)]+\)/, "({ get render() { return $&.render } })"),
    map: null,
  }),
};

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
    plugins: [recordLibraries("command"), deferCommandersProcesses, deferCatalog],
    outputOptions: {
      dynamicImportInCjs: false,
      codeSplitting: { groups: [{ name: "catalog-of-messages", test: /core\/messages\/render\.ts$/ }] },
      chunkFileNames: "chunks/[name]-[hash].cjs",
      sourcemapExcludeSources: true,
      comments: { jsdoc: false },
    },
    hooks: { "build:done": () => void execFileSync(process.execPath, ["scripts/code-cache.mjs"]) },
  },
  {
    name: "library",
    entry: {
      index: "src/index.ts",
      workflow: "src/runtime/workers/temporal/workflow.ts",
      "workflow-bundler": "src/runtime/workers/temporal/bundler.ts",
    },
    format: "esm",
    target: "node20",
    clean: false,
    dts: process.env.WITH_TYPES === "1",
    plugins: [recordLibraries("library")],
    deps: { onlyBundle: false },
  },
]);
