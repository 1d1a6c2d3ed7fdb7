import { matcherOf } from "../../../core/path-patterns.ts";
import { NO_MODE, type Range, reversed, type Step, type TreeEntry, type Trees } from "../../../projects/api.ts";
import { definesCheck, scriptsBehind } from "./definitions.ts";
import { isBuildFile, type MixedFile, mixedFileAt, scriptsIn, takesTestsAway } from "./mixed-files.ts";

// A project's suite is all that judges its code: the tests, and the files that say what its checks do.

/** These come from the user's checkout and from the request, so that a change cannot choose how it is judged. */
export interface Criteria {
  testFiles: readonly string[];
  checks: readonly string[];
}

export interface SuiteEdit extends Step {
  kind: "test" | "check";
  /** It is new, and only holds tests, so it should not make any other pass. */
  isNewTest: boolean;
  /** Of a file that is only partly the suite's. */
  mixed?: { file: MixedFile; before: string; after: string };
}

const isFile = (mode: string): boolean => mode.startsWith("100");

/** The checks, and the scripts of package.json that they run on either side. */
async function commandsIn(trees: Trees, { from, to }: Range, checks: readonly string[]): Promise<string[]> {
  if (!checks.some((check) => /\b(npm|npx|pnpm|yarn|bun|--run)\b/.test(check))) return [...checks];
  const manifests = await Promise.all([from, to].map((side) => trees.text(`${side}:package.json`)));
  return [...checks, ...manifests.flatMap((text) => Object.values(scriptsBehind(checks, scriptsIn(text))))];
}

async function editOfMixed(trees: Trees, step: Step, checks: readonly string[]): Promise<SuiteEdit | undefined> {
  const file = mixedFileAt(step.path, checks);
  // One that comes or goes does so with its code.
  if (!(file || isBuildFile(step.path)) || !isFile(step.mode) || !isFile(step.previousMode)) return undefined;
  const [before, after] = await Promise.all([trees.text(step.previous), trees.text(step.object)]);
  if (!file) return takesTestsAway(before, after) ? { ...step, kind: "check", isNewTest: false } : undefined;
  if (file.judgingPart(before) === file.judgingPart(after)) return undefined;
  const isNewTest = file.kind === "test" && file.judgingPart(before) === "";
  return { ...step, kind: file.kind, isNewTest, mixed: { file, before, after } };
}

/** A newer version of an action is the commonest edit of a workflow, and does not change what is checked. */
async function onlyUpdatesActions(trees: Trees, { path, mode, previousMode, object, previous }: Step) {
  if (!path.startsWith(".github/workflows/") || !isFile(mode) || !isFile(previousMode)) return false;
  const texts = await Promise.all([trees.text(previous), trees.text(object)]);
  const [before, after] = texts.map((text) => text.replace(/^([ -]*uses: *[\w./-]+)@.*$/gm, "$1"));
  return before === after;
}

/** How the suite differs between two trees. */
export async function suiteEditsIn(trees: Trees, range: Range, { testFiles, checks }: Criteria): Promise<SuiteEdit[]> {
  const [steps, commands] = await Promise.all([trees.steps(range), commandsIn(trees, range, checks)]);
  const isTest = matcherOf(testFiles);
  const isDefinition = definesCheck(commands);
  const edits: SuiteEdit[] = [];
  for (const step of steps) {
    const isNew = step.previousMode === NO_MODE;
    if (isTest(step.path)) edits.push({ ...step, kind: "test", isNewTest: isNew && !isDefinition(step.path) });
    else if (!isDefinition(step.path)) edits.push(...[(await editOfMixed(trees, step, checks)) ?? []].flat());
    else if (!(await onlyUpdatesActions(trees, step))) edits.push({ ...step, kind: "check", isNewTest: false });
  }
  return edits;
}

/** The `from` tree's code with the `to` tree's suite. */
export async function withNewSuite(trees: Trees, from: string, edits: readonly SuiteEdit[]): Promise<string> {
  const entries: TreeEntry[] = [];
  for (const { path, mode, object, mixed } of edits) {
    const content = mixed?.file.withPartOf(mixed.before, mixed.after);
    entries.push({ path, mode, object: content === undefined ? object : await trees.blob(content) });
  }
  return trees.with(from, entries);
}

/** The `to` tree's code with the `from` tree's suite. */
export function withOldSuite(trees: Trees, to: string, edits: readonly SuiteEdit[]): Promise<string> {
  const backwards = edits.map(({ mixed, ...edit }) => ({
    ...edit,
    ...reversed(edit),
    ...(mixed && { mixed: { file: mixed.file, before: mixed.after, after: mixed.before } }),
  }));
  return withNewSuite(trees, to, backwards);
}
