import type { Readable } from "node:stream";
import { flaggedFirst } from "../contracts/finding-words.ts";
import { outputOf, type Range, revisionsOf } from "../projects/api.ts";
import { digestOf, type Target } from "../sessions/api.ts";
import { type Look, lookAt } from "./look.ts";
import { reviewedTree } from "./marks.ts";
import type { Diff, DiffScope, ReviewDeps } from "./models.ts";
import { changesAt, projectPaths } from "./paths.ts";
import { applyWarnings, changeWarnings, findingsOn, noLongerApplied } from "./warnings.ts";

export interface DiffOptions {
  scope: DiffScope;
  paths: readonly string[];
}

async function rangeOf({ session, trees, tree }: Look, { run }: Target, scope: DiffScope): Promise<Range> {
  const { start, mergeBase, checkpoint } = revisionsOf(session);
  if (scope === "since-review") return { from: reviewedTree(session, tree) ?? mergeBase, to: tree };
  if (scope !== "turn") return { from: scope === "session" ? start : mergeBase, to: tree };
  if (!run?.checkpoint) return { from: checkpoint, to: tree };
  const { before, after } = run.checkpoint;
  const isCurrent = (await trees.steps({ from: after, to: tree })).length === 0;
  return { from: before, to: isCurrent ? tree : after };
}

async function listDiff(deps: ReviewDeps, target: Target, { scope, paths }: DiffOptions) {
  const look = await lookAt(deps, target.session);
  const range = await rangeOf(look, target, scope);
  const all = scope === "pending" ? look.pending : await look.trees.changes(range);
  const changes = changesAt(all, projectPaths(look.session, paths));
  return { look, range, changes, only: paths.length > 0 ? changes : undefined };
}

/** It records no review: `markShown` does, once a person has seen the result. */
export async function showDiff(
  deps: ReviewDeps,
  target: Target,
  options: DiffOptions & { patches: boolean },
): Promise<Diff> {
  const { look, range, changes, only } = await listDiff(deps, target, options);
  const { session, trees, marks } = look;
  const [patches, lost] = await Promise.all([
    options.patches && changes.length > 0 ? trees.patches(range, only) : [],
    noLongerApplied(deps, session),
  ]);
  const findings = findingsOn(deps, session);
  const files = changes.map((change, index) => ({
    ...change.file,
    object: change.object,
    mode: change.mode,
    oldMode: change.previousMode,
    review: marks.statusOf(change),
    ...patches[index],
  }));
  return {
    sessionId: session.id,
    scope: options.scope,
    digest: digestOf(revisionsOf(session).base, range.to),
    ...range,
    current: range.to === look.tree,
    files: flaggedFirst(files, findings),
    findings,
    warnings: [...changeWarnings(deps, look), ...applyWarnings(session, look.pending, lost)],
  };
}

/** The same change, whole and uncapped, as `git apply` takes it. Nothing when there is no change. */
export async function streamDiff(
  deps: ReviewDeps,
  target: Target,
  options: DiffOptions,
): Promise<Readable | undefined> {
  const { look, range, changes, only } = await listDiff(deps, target, options);
  return changes.length > 0 ? outputOf(await look.trees.streamPatch(range, only)) : undefined;
}
