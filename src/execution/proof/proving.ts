import { text } from "node:stream/consumers";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { matcherOf } from "../../core/path-patterns.ts";
import { type Change, filesOf, outputOf, revisionsOf, stepsOf, type Trees } from "../../projects/api.ts";
import type { JobContext, RunDeps } from "../context.ts";
import { followBase, MAX_LISTED_FILES } from "../finalization/checkpoints.ts";
import type { Progress } from "../runs/progress.ts";
import { checkSectionsOf, isManifest, touchedAmong } from "./test-files.ts";
import { firstFailure } from "./trial.ts";

async function manifestsWithNewChecks(trees: Trees, changes: readonly Change[]): Promise<string[]> {
  const found: string[] = [];
  for (const { file, previous, object } of changes) {
    if (!isManifest(file.path) || file.status === "added") continue;
    const sectionsOf = async (blob: string): Promise<string> =>
      checkSectionsOf(file.path, await text(outputOf(trees.streamObject(blob))));
    if (file.status === "deleted" || (await sectionsOf(previous)) !== (await sectionsOf(object))) found.push(file.path);
  }
  return found;
}

function failsEitherWay(check: string): GigaError {
  return new GigaError("check_failed", say("commands.proofAlsoFails", { check }));
}

/** Finds out whether the change's tests need the rest of it. The session's own worktree is only read. */
export async function proveTests(deps: RunDeps, job: JobContext, progress: Progress): Promise<void> {
  const { recorder, settings } = job;
  const session = await followBase(deps, deps.sessions.get(job.sessionId));
  const start = job.fromHub?.start ?? revisionsOf(session).start;
  const trees = deps.projects.trees(session.project);
  const whole = await deps.projects.workspaces.currentTree(session);
  const changes = await trees.changes({ from: start, to: whole });

  const isTest = matcherOf(job.policy.config.test_files);
  const files = filesOf(changes);
  const manifests = await manifestsWithNewChecks(trees, changes);
  const touched = touchedAmong(files, { isTest, checks: settings.checks, manifests }).slice(0, MAX_LISTED_FILES);
  const testFiles = files.flatMap(({ path, status }) => (status !== "deleted" && isTest(path) ? path : []));
  const tests = testFiles.length > 0 ? "unproven" : "none";
  progress.proof = { tests, testFiles: testFiles.slice(0, MAX_LISTED_FILES), touched };
  if (testFiles.length === 0) return;

  const tryTree = async (tree: string, checks: readonly string[]): Promise<string | undefined> =>
    firstFailure(deps, job, { session, commit: await trees.commit(tree, [start]), checks });
  const testSteps = changes.flatMap(stepsOf).filter(({ path }) => isTest(path));
  recorder.notice("proof_trial", say("commands.proofTriesBase", { count: testFiles.length }));
  const failed = await tryTree(await trees.with(start, testSteps), settings.checks);
  if (!failed) return;

  recorder.notice("proof_trial", say("commands.proofTriesRest"));
  if (await tryTree(whole, [failed])) throw failsEitherWay(failed);
  progress.proof.tests = "proven";
}
