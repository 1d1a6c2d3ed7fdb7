import { listed, say } from "../../core/messages/say.ts";
import { matcherOf } from "../../core/path-patterns.ts";
import {
  coveredBy,
  type Inspection,
  isUnseen,
  PROJECT_CONFIG_FILE,
  revisionsOf,
  type Step,
  sessionRef,
} from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ProcessDeps, Work } from "../context.ts";
import { newlyUnrecorded } from "../finalization/check-products.ts";
import type { WorkspaceResult } from "../processes/workspace.ts";
import { inputsOf } from "./recipe.ts";
import { attemptSetup, requireSuccess } from "./setup.ts";

// Running set-up again, in a worktree that has work in it. What it regenerates, such as a lock file, belongs to the change.
// What it also changed in the fresh worktree, such as a date, is its own output, and does not.

const SAVED_AS = "before-set-up";

export interface Renewal {
  command: string;
  result: WorkspaceResult;
  /** Its own output, as that was before. */
  earlierOutput: Step[];
  /** The worktree afterwards. */
  left?: Inspection;
}

/** Names what has joined the change, and gives the rest. */
async function sortChanges({ projects }: ProcessDeps, run: Work, session: Session, back: readonly Step[]) {
  const isOutput = coveredBy(projects.setUps.outcomeOf(session).output);
  const isInput = matcherOf(run.policy.config.setup_inputs);
  const isOwn = ({ path }: Step): boolean => isOutput(path) && !isInput(path);
  const paths = back.filter((step) => !isOwn(step)).map(({ path }) => path);
  if (paths.length > 0) {
    const ref = sessionRef(session.id, SAVED_AS);
    run.recorder.notice("setup_changed_files", say("commands.setupChangedFiles", { paths: listed(paths, 5), ref }));
  }
  return back.filter(isOwn);
}

/** `seen` spares a look at the worktree, where the caller has just had one. */
export async function renewSetUp(
  deps: ProcessDeps,
  run: Work,
  session: Session,
  command: string,
  seen?: Inspection,
): Promise<Renewal> {
  const { setUps, workspaces } = deps.projects;
  const attempt = () => attemptSetup(deps, run, session, command);
  if (session.workspace.kind !== "worktree") return { command, result: await attempt(), earlierOutput: [] };
  const trees = deps.projects.trees(session.project);
  const found = seen ?? (await workspaces.inspect(session));
  const before = found.tree;
  // It may overwrite an edit that no checkpoint has yet.
  const ref = sessionRef(session.id, SAVED_AS);
  await trees.save(ref, before, [(await trees.lookUp(ref)) || revisionsOf(session).checkpoint]);
  await setUps.beginAgain(session, before, inputsOf(run.policy.config));

  let result = await attempt();
  // A command such as `uv venv` refuses to make what is there already.
  if (result.exitCode !== 0 && (await setUps.removeProducts(session))) result = await attempt();
  const left = await workspaces.inspect(session);
  // Like what a check writes, its ignored files are no work of the agent's that a diff leaves out.
  setUps.noteCheckProducts(session, { ignored: newlyUnrecorded(found, left), unignored: [] });
  if (result.exitCode === 0) setUps.finishAgain(session, left.tree);
  const back = await trees.steps({ from: left.tree, to: before });
  return { command, result, left, earlierOutput: await sortChanges(deps, run, session, back) };
}

/** Call it once the checks have used the new output. The next ones then need another set-up. */
export async function putBackOutput({ projects }: ProcessDeps, session: Session, { earlierOutput }: Renewal) {
  if (earlierOutput.length === 0 || !projects.workspaces.exists(session.workspace)) return;
  projects.setUps.noteOutcome(session, { isDue: true });
  const from = await projects.workspaces.currentTree(session);
  const to = await projects.trees(session.project).with(from, earlierOutput);
  await projects.workspaces.replace(session, { from, to });
}

/** It throws if the set-up fails. */
export async function runSetupAgain(deps: ProcessDeps, run: Work, session: Session, command: string): Promise<void> {
  const renewal = await renewSetUp(deps, run, session, command);
  await putBackOutput(deps, session, renewal);
  requireSuccess(deps, run, command, renewal.result);
}

/** Does so if a file that set-up depends on has changed. The queue sees to its own worktree. */
export async function renewIfStale(deps: ProcessDeps, run: Work, session: Session, found: Inspection) {
  const { setUps } = deps.projects;
  const { setup } = run.policy.config;
  const inputs = inputsOf(run.policy.config);
  if (!setup || session.workspace.kind !== "worktree" || session.purpose === "queue") return undefined;
  if (!(await setUps.isStale(session, found.tree, inputs))) return undefined;
  const isBlind = isUnseen(setUps.outcomeOf(session).footprint) && !inputs.isExact;
  const why = isBlind ? say("commands.setupAgainUnseen", { file: PROJECT_CONFIG_FILE }) : say("commands.setupAgain");
  run.recorder.notice("setup_again", why);
  return renewSetUp(deps, run, session, setup, found);
}
