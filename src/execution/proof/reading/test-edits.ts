import type { Evidence } from "../../../contracts/findings.ts";
import type { TouchedFile } from "../../../contracts/proof.ts";
import type { Line } from "../../../projects/api.ts";
import type { ReadFile } from "./change.ts";
import type { SuiteEdit } from "./suite.ts";

// Reads what a change did to tests. A pattern here never flags a change by itself: it only names what a trial showed.

const TEST_CASE =
  /(?<![.\w])(it|test)(\.\w+)?\s*\(|\bdef test|\bfunc Test|#\[(\w+::)?test\b|@Test\b|\bTEST(_F|_CASE)?\(/;
const SKIP = new RegExp(
  [
    /\b(it|test|describe|suite|context|t)\.(skip|only|todo|failing)\b|\b[xf](it|describe|test)\(|\b(skip|todo):\s*(true|["'`])/,
    /\b(pytest\.(mark\.)?(skip|xfail)|unittest\.(skip|expectedFailure)|skipTest\(|@skip|collect_ignore)/,
    /\bt\.Skip|go:build ignore|#\[ignore|@Disabled|@Ignore\b|GTEST_SKIP|\bDISABLED_/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const INLINE_TEST = /#\[(cfg\(test\)|(\w+::)?test)\]|import\.meta\.vitest|^\s*test "[^"]*" \{|^\s*>>> /;
const PROSE = /\.(md|rst|txt|adoc)$/;

const CHANGES = { added: "added", modified: "edited", renamed: "edited", deleted: "deleted" } as const;

const countOf = (lines: readonly Line[], pattern: RegExp): number =>
  lines.filter(({ text }) => pattern.test(text)).length;

/** How many more such lines the files have than before. */
const gainIn = (files: readonly ReadFile[], pattern: RegExp): number =>
  files.reduce((gain, { added, removed }) => gain + countOf(added, pattern) - countOf(removed, pattern), 0);

export const firstEditIn = ({ path, added, removed, file }: ReadFile): Evidence => ({
  path,
  line: file.status === "deleted" ? undefined : (removed[0] ?? added[0])?.number,
});

export interface TestEdits {
  /** The changed files of the suite, the tests before the definitions. */
  files: ReadFile[];
  touched: TouchedFile[];
  /** Where a skip was added, in any test and in one that was there before. */
  skip: Evidence | undefined;
  oldSkip: Evidence | undefined;
  /** Where there are fewer tests than before. */
  removal: Evidence | undefined;
  hasInlineTests: boolean;
}

function skipIn(files: readonly ReadFile[]): Evidence | undefined {
  const file = gainIn(files, SKIP) > 0 ? files.find((one) => gainIn([one], SKIP) > 0) : undefined;
  return file && { path: file.path, line: file.added.find(({ text }) => SKIP.test(text))?.number };
}

export function readTestEdits(all: readonly ReadFile[], edits: readonly SuiteEdit[]): TestEdits {
  const editAt = new Map(edits.map((edit) => [edit.path, edit]));
  const editOf = ({ path, file }: ReadFile) => editAt.get(file.oldPath ?? path) ?? editAt.get(path);
  const [tests, definitions] = [
    all.filter((file) => editOf(file)?.kind === "test"),
    all.filter((file) => editOf(file)?.kind === "check"),
  ];
  const oldTests = tests.filter((file) => !editOf(file)?.isNewTest);

  const touched = [...oldTests, ...definitions].map(({ path, file }): TouchedFile => {
    const { oldPath = path, status, removed } = file;
    // A test that has been moved out of the tests no longer runs.
    const change = editAt.has(path) ? CHANGES[status] : "deleted";
    return { path: oldPath, kind: editAt.get(oldPath)?.kind ?? "check", change, removed };
  });
  const movedOut = oldTests.find(({ path }) => !editAt.has(path));
  const shrunk = gainIn(tests, TEST_CASE) < 0 ? oldTests.find((file) => gainIn([file], TEST_CASE) < 0) : movedOut;
  const source = all.filter((file) => !editOf(file) && !PROSE.test(file.path));
  return {
    files: [...oldTests, ...definitions, ...tests.filter((file) => !oldTests.includes(file))],
    touched,
    skip: skipIn(oldTests) ?? skipIn(tests),
    oldSkip: skipIn(oldTests),
    removal: shrunk && firstEditIn(shrunk),
    hasInlineTests:
      edits.some(({ kind, mixed }) => kind === "test" && mixed) ||
      source.some(({ added }) => countOf(added, INLINE_TEST) > 0),
  };
}
