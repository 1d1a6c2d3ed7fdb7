import { lstatSync } from "node:fs";
import { join } from "node:path";
import { listed, say } from "../../core/messages/say.ts";
import { matcherOf } from "../../core/path-patterns.ts";
import { type Inspection, NO_MODE, revisionsOf, sessionRef } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ExecutionDeps, JobContext } from "../context.ts";

type Deps = Pick<ExecutionDeps, "projects">;

// What a check writes is no part of the change. That is whatever appears while the checks run. An agent runs the tests
// too, so some of it is there before, and only its name can then tell it from a source file that a formatter rewrote.

const isCache = matcherOf(["{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.nyc_output}"]);
const isReport = matcherOf([
  "{junit*,coverage,test-results,TEST-*}.xml",
  "{.coverage,coverage.out,lcov.info,.eslintcache,*.tsbuildinfo}",
]);

/** The worktree as the checks found it. */
export interface BeforeChecks extends Inspection {
  at: number;
}

const unrecordedIn = ({ leftOut }: Inspection): string[] =>
  leftOut.flatMap(({ code, names }) => (code === "ignored_files" || code === "empty_folders" ? names : []));

export function newlyUnrecorded(before: Inspection, after: Inspection): string[] {
  const earlier = new Set(unrecordedIn(before));
  return unrecordedIn(after).filter((name) => !earlier.has(name));
}

async function newFilesOfChecks({ projects }: Deps, session: Session, before: BeforeChecks, tree: string) {
  const trees = projects.trees(session.project);
  async function addedSince(from: string): Promise<string[]> {
    const changes = from === tree ? [] : await trees.steps({ from: tree, to: from });
    return changes.flatMap(({ path, mode }) => (mode === NO_MODE ? path : []));
  }
  const [byChecks, inChange] = await Promise.all([addedSince(before.tree), addedSince(revisionsOf(session).start)]);
  const wasRewritten = (path: string): boolean =>
    (lstatSync(join(session.workspace.path, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) >= before.at;
  const fresh = new Set(byChecks);
  // One that the start has is no stranger, even if the agent had deleted it.
  return inChange.filter((path) => fresh.has(path) || isCache(path) || (isReport(path) && wasRewritten(path)));
}

/** Takes what the checks have written out of the change, and names each thing once. Gives what they checked, less that. */
export async function leaveOutProducts(deps: Deps, run: JobContext, session: Session, before: BeforeChecks) {
  const { workspaces, setUps } = deps.projects;
  const trees = deps.projects.trees(session.project);
  const after = await workspaces.inspect(session);
  const fresh = new Set(newlyUnrecorded(before, after));
  const ignored = unrecordedIn(after).filter((name) => fresh.has(name) || isCache(name) || isReport(name));
  const unignored = await newFilesOfChecks(deps, session, before, after.tree);
  const removals = unignored.map((path) => ({ path, mode: NO_MODE, object: "0".repeat(after.tree.length) }));

  // A person may have made one of them meanwhile, so they are saved first.
  const ref = sessionRef(session.id, "checked");
  if (unignored.length > 0) {
    const known = await trees.lookUp(ref);
    await trees.save(ref, after.tree, [known || revisionsOf(session).checkpoint]);
    await workspaces.replace(session, { from: after.tree, to: await trees.with(after.tree, removals) });
  }

  const news = setUps.noteCheckProducts(session, { ignored, unignored });
  if (news.unignored.length > 0) {
    run.recorder.notice("check_products", say("tidying.productsLeftOut", { paths: listed(news.unignored), ref }));
  }
  if (news.ignored.length > 0) {
    run.recorder.notice("check_products", say("tidying.productsIgnored", { paths: listed(news.ignored) }));
  }
  return removals.length > 0 ? trees.with(before.tree, removals) : before.tree;
}
