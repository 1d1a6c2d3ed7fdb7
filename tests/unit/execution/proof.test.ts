import { expect, test } from "vitest";
import { ProjectConfig } from "../../../src/contracts/settings.ts";
import { matcherOf } from "../../../src/core/path-patterns.ts";
import { suiteEditsIn } from "../../../src/execution/proof/reading/suite.ts";
import { readTestEdits } from "../../../src/execution/proof/reading/test-edits.ts";

const testFiles = ProjectConfig.parse({}).test_files;
const isTest = matcherOf(testFiles);

test("the usual test files of each language are known, and look-alikes are not", () => {
  const tests = ["test.js", "test/a.json", "a/__tests__/b.js", "a/b.test.tsx", "a_test.go", "test_a.py", "ATest.java"];
  const others = ["src/latest.js", "contest/a.py", "src/testing.ts", "attest.go", "docs/specification.md"];

  expect([...tests, ...others].filter(isTest)).toEqual(tests);
  expect(["t/a.t", "a/t/b.t", "a/b.feature"].filter(matcherOf(["./t/", "*.feature"]))).toEqual([
    "t/a.t",
    "a/b.feature",
  ]);
});

test.for([
  [{ path: "test/new.js", status: "added" }, undefined],
  [{ path: "src/a.js", status: "modified" }, undefined],
  [{ path: "notes.md", status: "modified" }, undefined],
  [{ path: "test/old.js", status: "modified" }, "test edited"],
  [{ path: "test/old.js", status: "deleted" }, "test deleted"],
  [{ path: "attic/old.js", oldPath: "test/old.js", status: "renamed" }, "test deleted"],
  [{ path: "ci/verify.sh", status: "modified" }, "check edited"],
  [{ path: "lint", status: "deleted" }, "check deleted"],
  [{ path: "web/vitest.config.ts", status: "added" }, "check added"],
  [{ path: ".giga/config.toml", status: "modified" }, "check edited"],
])("%j is reported as %s", async ([file, expected]) => {
  const checks = ["grep -q x notes.md && sh -e ./ci/verify.sh", "./lint src/a.js"];
  const previousMode = file.status === "added" ? "000000" : "100644";
  const steps = [file.path, file.oldPath ?? []].flat().map((path) => ({ path, mode: "100644", previousMode }));

  const edits = await suiteEditsIn({ steps: () => steps }, {}, { testFiles, checks });
  const [touched] = readTestEdits([{ path: file.path, file, added: [], removed: [] }], edits).touched;

  expect(touched && `${touched.kind} ${touched.change}`).toBe(expected);
});
