import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import budgets from "../../architecture/module-budgets.json";
import { type Budgets, checkArchitecture } from "./checker.ts";
import { bareProseIn } from "./prose.ts";
import { readTree, type Tree } from "./source.ts";

const ROOT = join(import.meta.dirname, "..", "..");

const rulesBroken = (tree: Tree, exceptions: Budgets["exceptions"] = []) =>
  checkArchitecture(tree, { ...budgets, exceptions }).map(({ rule }) => rule);
const lines = (count: number) => "void 0;\n".repeat(count);

test("the source follows the architecture", () => {
  const tree = readTree(
    ROOT,
    [budgets.backEnd.root, budgets.frontEnd.root].filter((folder) => existsSync(join(ROOT, folder))),
  );

  expect(Object.keys(tree)).toContain("src/entrypoint.ts");
  expect(checkArchitecture(tree, budgets).map(({ rule, file, detail }) => `${rule}: ${file}: ${detail}`)).toEqual([]);
});

/** Where English needs no entry in the catalog, by who reads it. */
const ENGLISH_ONLY = {
  terminal: ["cli/", "contracts/task-report.ts", "integrations/packages/runtime.ts", "skills/catalog-proxy/"],
  agent: [
    "providers/gateway/",
    "providers/protocols/",
    "runtime/approvals/policy.ts",
    "execution/invocation/gatekeeper.ts",
    "harnesses/builtins/claude/events.ts",
    "harnesses/builtins/claude/process.ts",
    "harnesses/sdk/json-rpc.ts",
  ],
  // A caller catches these, or they are a bug's.
  code: [
    "core/messages/",
    "automation/tasks/reporting/views.ts",
    "execution/preview/",
    "execution/sandbox/inbound.ts",
    "execution/sandbox/proxy.ts",
    "harnesses/builtins/codex/app-server/session.ts",
    "projects/set-up/copies.ts",
    "review/landing/admission/admission.ts",
    "review/publishing/hooks.ts",
    "review/pulls/store.ts",
    "runtime/workers/temporal/serving.ts",
  ],
  // It speaks as an agent.
  demo: ["harnesses/builtins/demo.ts"],
};

test("what the service says to a person comes from the catalog", () => {
  const exempt = Object.values(ENGLISH_ONLY).flat();
  const files = Object.entries(readTree(ROOT, ["src"])).filter(
    ([path]) => path.endsWith(".ts") && !exempt.some((start) => path.startsWith(`src/${start}`)),
  );
  const sample = 'notice({ message: ok ? name : "It is late." }); throw new Error("it broke"); log("no matter");';

  expect(bareProseIn("sample.ts", sample)).toEqual(["It is late.", "it broke"]);
  expect(files.flatMap(([path, text]) => bareProseIn(path, text).map((prose) => `${path}: ${prose}`))).toEqual([]);
});

test.each<[string, string, Tree]>([
  [
    "an import against the arrows",
    "forbidden-import",
    { "src/sessions/a.ts": 'import { x } from "../runtime/api.ts";' },
  ],
  ["a type-only one", "forbidden-import", { "src/core/a.ts": 'import type { X } from "../contracts/events.ts";' }],
  ["a dynamic one", "forbidden-import", { "src/runtime/a.ts": 'await import("../cli/api.ts");' }],
  ["one inside a type", "forbidden-import", { "src/runtime/a.ts": 'type X = import("../ui/api.ts").X;' }],
  ["a re-export", "forbidden-import", { "src/projects/a.ts": 'export * from "../review/api.ts";' }],
  ["a require", "forbidden-import", { "src/projects/a.ts": 'require("../review/api.ts");' }],
  ["an import of the tests", "forbidden-import", { "src/cli/a.ts": 'import "../../tests/support/world.ts";' }],
  ["a package in contracts", "forbidden-import", { "src/contracts/a.ts": 'import "hono";' }],
  ["an import past api.ts", "deep-import", { "src/cli/a.ts": 'export { x } from "../sessions/storage/api.ts";' }],
  ["one from a root file", "deep-import", { "src/index.ts": 'import "./sessions/models.ts";' }],
  ["a computed import", "computed-import", { "src/cli/a.ts": "await import(name);" }],
  ["a cycle", "cycle", { "src/core/a.ts": 'import "./b.ts";', "src/core/b.ts": 'import type { A } from "./a";' }],
  ["an unknown context", "unknown-folder", { "src/extras/a.ts": "" }],
  ["a stray root file", "unknown-folder", { "src/models.ts": "" }],
  ["an unknown layer", "unknown-folder", { "frontend/src/pages/a.tsx": "" }],
  ["a generic file name", "generic-name", { "src/core/string-utils.ts": "" }],
  ["a generic folder name", "generic-name", { "src/core/helpers/a.ts": "" }],
  ["a long file", "size", { "src/core/a.ts": lines(601) }],
  ["a long facade", "size", { "src/sessions/api.ts": lines(351) }],
  ["a long function", "size", { "src/core/a.ts": `const f = () => {\n${lines(99)}};` }],
  ["a long class", "size", { "src/core/a.ts": `class A {${"\n".repeat(400)}}` }],
  ["a crowded router", "size", { "src/ui/routers/a.ts": "route({});\n".repeat(13) }],
  ["a long component", "size", { "frontend/src/shared/ui/a.tsx": lines(301) }],
  ["a long hook", "size", { "frontend/src/shared/hooks/use-a.ts": lines(251) }],
  ["a long style sheet", "size", { "frontend/src/shared/styles/a.css": "\n".repeat(452) }],
  ["a layer importing a higher one", "layer", { "frontend/src/shared/a.ts": 'import "../entities/run/b.ts";' }],
  ["a feature importing another", "layer", { "frontend/src/features/a/a.ts": 'import "../b/b.ts";' }],
  [
    "back-end code in the browser",
    "layer",
    { "frontend/src/shared/a.ts": 'import { x } from "../../../src/ui/api.ts";' },
  ],
  ["a file that does not parse", "syntax", { "src/core/a.ts": "import {" }],
])("%s breaks the rule %s", (_, rule, tree) => {
  expect(rulesBroken(tree)).toEqual([rule]);
});

test("what the architecture allows passes, right up to each budget", () => {
  const tree = {
    "src/execution/a.ts": 'import "../sessions/api.ts"; import "../core/ids.ts"; // import "../cli/main.ts"',
    "src/contracts/a.ts": 'import "zod";',
    "src/core/a.ts": `const f = () => {\n${lines(98)}};\n${lines(500)}`,
    "frontend/src/features/a/a.ts": 'import "./b.ts"; import type { X } from "../../../../src/ui/api.ts";',
  };

  expect(rulesBroken(tree)).toEqual([]);
});

test("an exception needs an owner, a removal gate, and a violation to cover", () => {
  const exception = { rule: "size", file: "src/core/a.ts", owner: "core", removalGate: "once it is split" };
  const tree = { "src/core/a.ts": lines(601) };

  expect(rulesBroken(tree, [exception])).toEqual([]);
  expect(rulesBroken(tree, [{ ...exception, owner: "" }])).toEqual(["incomplete-exception"]);
  expect(rulesBroken(tree, [{ ...exception, removalGate: undefined }])).toEqual(["incomplete-exception"]);
  expect(rulesBroken({ "src/core/a.ts": "" }, [exception])).toEqual(["stale-exception"]);
});
