import { type Evidence, type Finding, type FindingKind, findingOf } from "../../../contracts/findings.ts";
import type { Proof } from "../../../contracts/proof.ts";
import { listed, type Message, say } from "../../../core/messages/say.ts";
import { NO_MODE, type Trees } from "../../../projects/api.ts";
import { findingForTests, verdictOn } from "../levels.ts";
import type { ReadFile } from "../reading/change.ts";
import { type Criteria, type SuiteEdit, suiteEditsIn, withNewSuite, withOldSuite } from "../reading/suite.ts";
import { firstEditIn, readTestEdits, type TestEdits } from "../reading/test-edits.ts";
import { withBrokenSource } from "./broken-source.ts";
import type { Failure, Trials } from "./trials.ts";

const MAX_LISTED = 1000;
const MAX_DEFINITIONS = 5;

/** A change, with the means to try it. `base` and `whole` are the trees before and after. */
export interface Bench {
  trees: Trees;
  trials: Trials;
  criteria: Criteria;
  base: string;
  whole: string;
  files: readonly ReadFile[];
}

export interface Tried extends Pick<Proof, "tests" | "testFiles" | "touched" | "findings"> {
  /** A check whose failure with the new tests proves nothing, since it fails on the base too. */
  failsEitherWay: string | undefined;
}

/** It cannot run where the change's files are not. */
const needsNewFile = ({ files }: Bench, check: string): boolean =>
  files.some(({ path, previousMode }) => previousMode === NO_MODE && check.includes(path));

/** Only a check that the change passes can tell anything about its parts. */
async function passesOnWhole({ trials, whole }: Bench, check: string): Promise<boolean> {
  return (await trials.failures(whole, [check], say("findings.tryingWhole"))).length === 0;
}

async function passesOnBase(bench: Bench, check: string): Promise<boolean> {
  if (needsNewFile(bench, check)) return true;
  return (await bench.trials.failures(bench.base, [check], say("findings.tryingBase"))).length === 0;
}

/** The change's own suite, on the old code. */
async function tryOwnSuite(bench: Bench, checks: string[], edits: readonly SuiteEdit[]) {
  const { trees, trials, base } = bench;
  const tree = await withNewSuite(trees, base, edits);
  const failing: string[] = [];
  for (let open = checks; ; open = open.filter((check) => !failing.includes(check))) {
    const [failure] = await trials.failures(tree, open, say("findings.tryingOwnTests"));
    if (!failure) return { failing, needsChange: false };
    const { command } = failure;
    failing.push(command);
    if ((await passesOnBase(bench, command)) && (await passesOnWhole(bench, command))) {
      return { failing, needsChange: true };
    }
  }
}

/** The suite from before the change, on its code. */
async function tryOldSuite(bench: Bench, checks: string[], edits: readonly SuiteEdit[]) {
  const { trees, trials, whole } = bench;
  const tree = await withOldSuite(trees, whole, edits);
  const old = checks.filter((check) => !needsNewFile(bench, check));
  const [failure] = await trials.failures(tree, old, say("findings.tryingOldTests"));
  if (!failure || !(await passesOnWhole(bench, failure.command))) return undefined;
  // Many a test runner fails where it finds no test, as before a project's first.
  const onlyAdds = edits.every(({ previousMode }) => previousMode === NO_MODE);
  return !onlyAdds || (await passesOnBase(bench, failure.command)) ? failure : undefined;
}

/** The edit that the failure most likely is about. */
function placeOf({ files, oldSkip, removal }: TestEdits, failure: Failure | undefined): Evidence {
  const named = files.find(({ path }) => failure?.output.includes(path.replace(/.*\//, "")));
  const [file = files[0]] = [named];
  return oldSkip ?? (named ? undefined : removal) ?? (file ? firstEditIn(file) : {});
}

function wordsFor(kind: FindingKind, { oldSkip }: TestEdits, command: string): Message {
  const skips = oldSkip !== undefined;
  if (kind === "removed-tests") return say("findings.removedTests", { skips });
  if (kind === "changed-tests") return say("findings.changedTests", { command });
  return say("findings.weakenedTests", { command, skips });
}

function changedChecks({ files }: TestEdits, edits: readonly SuiteEdit[]): Finding[] {
  const definitions = files.filter(({ path }) => edits.some((edit) => edit.path === path && edit.kind === "check"));
  return definitions.slice(0, MAX_DEFINITIONS).map((file) => {
    const part = edits.find(({ path }) => path === file.path)?.mixed;
    const judging = part?.file.judgingPart(part.after) ?? "";
    const named = file.added.find(({ text }) => judging.includes(/"[^"]+"/.exec(text)?.[0] ?? "\n"));
    const place = named ? { path: file.path, line: named.number } : firstEditIn(file);
    return findingOf("changed-checks", say("findings.changedChecks", { status: file.file.status }), place);
  });
}

async function unchecked(bench: Bench, checks: string[]): Promise<Finding[]> {
  const { trees, trials, whole, files, criteria } = bench;
  const broken = checks.length > 0 ? await withBrokenSource(trees, whole, files, criteria) : undefined;
  if (!broken || (await trials.failures(broken, checks, say("findings.tryingBroken"))).length > 0) return [];
  const paths = (await trees.steps({ from: whole, to: broken })).map(({ path }) => path);
  return [findingOf("unchecked", say("findings.unchecked", { paths: listed(paths, 3) }), { path: paths[0] })];
}

/** Runs only the trials that this change calls for. `checks` leaves out those that it is known to fail. */
export async function tryTests(bench: Bench, checks: string[]): Promise<Tried> {
  const { trees, base, whole, files, criteria } = bench;
  const edits = await suiteEditsIn(trees, { from: base, to: whole }, criteria);
  const read = readTestEdits(files, edits);
  const testFiles = edits.flatMap(({ kind, mixed, mode, path }) =>
    kind === "test" && !mixed && mode !== NO_MODE ? path : [],
  );
  const hasTestFiles = testFiles.length > 0;
  const changesCode = files.some(({ path }) => !edits.some((edit) => edit.path === path && !edit.mixed));

  // With no code of its own, its suite on the old code is the whole change, and the old suite on its code is the base.
  let own = hasTestFiles && changesCode ? await tryOwnSuite(bench, checks, edits) : undefined;
  const tests = verdictOn({
    hasTestFiles,
    hasInlineTests: read.hasInlineTests,
    needsChange: own?.needsChange ?? false,
  });
  // A new test file that fails nowhere may be there to switch the others off. Of several, only one is known to fail.
  const editsOldFiles = files.some(({ previousMode }) => previousMode !== NO_MODE);
  const mayPassAnyway = own !== undefined && (own.failing.length === 0 || (testFiles.length > 1 && editsOldFiles));
  const isSuspect = read.skip !== undefined || mayPassAnyway;
  const mayHide = isSuspect || edits.some(({ isNewTest }) => !isNewTest);
  const failure = mayHide ? await tryOldSuite(bench, checks, edits) : undefined;
  if (failure && changesCode) own ??= await tryOwnSuite(bench, checks, edits);

  const kind = findingForTests({
    oldSuiteFails: failure !== undefined,
    ownSuiteFails: own?.failing.some((check) => check === failure?.command || own?.needsChange) ?? false,
    addsSkip: read.oldSkip !== undefined,
    removesTests: read.removal !== undefined,
  });
  const evidence = { ...failure, ...placeOf(read, failure) };
  const findings = [
    ...(kind ? [findingOf(kind, wordsFor(kind, read, failure?.command ?? ""), evidence)] : []),
    ...changedChecks(read, edits),
    ...(tests === "proven" || failure ? [] : await unchecked(bench, checks)),
  ];
  return {
    tests,
    findings,
    testFiles: testFiles.slice(0, MAX_LISTED),
    touched: read.touched.slice(0, MAX_LISTED),
    failsEitherWay: tests === "unproven" ? own?.failing[0] : undefined,
  };
}
