import type { LastApply } from "../contracts/workspace.ts";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import {
  type Change,
  checkoutAt,
  coveredBy,
  filesOf,
  type PlannedMerge,
  type Range,
  revisionsOf,
  sessionRef,
  stepsOf,
  type Trees,
} from "../projects/api.ts";
import { requireAllowed, type Session, totalsOf } from "../sessions/api.ts";
import { type Consent, requireConsent } from "./consent.ts";
import { type Look, lookAt } from "./look.ts";
import type { Applied, ReviewDeps } from "./models.ts";
import { changesAt, projectPaths, requireChanged } from "./paths.ts";
import {
  applyWarnings,
  changeWarnings,
  findingsOn,
  movesSubmodule,
  noLongerApplied,
  unreviewedWarning,
} from "./warnings.ts";
import { writeFiles } from "./writing/writes.ts";

export interface ApplyOptions extends Consent {
  paths?: readonly string[] | undefined;
}

function nothingApplied({ id, project }: Session): Applied {
  return {
    sessionId: id,
    project,
    applied: false,
    files: [],
    digest: null,
    undoRef: null,
    undoId: null,
    findings: [],
    warnings: [],
  };
}

/** Keeps both sides of the files that a merge touches. No other file of the user's goes into the repository. */
async function saveUndo(trees: Trees, ref: string, planned: PlannedMerge): Promise<Omit<LastApply, "mergeBase">> {
  const { from, to } = planned.range;
  const [after, exactSteps, earlier] = await Promise.all([
    trees.commit(to, []),
    planned.exactBytes(),
    trees.lookUp(ref),
  ]);
  const exact = exactSteps.length > 0 ? await trees.commit(await trees.with(from, exactSteps), []) : undefined;
  const before = await trees.save(
    ref,
    from,
    [after, exact, earlier].flatMap((parent) => parent || []),
  );
  return { before, after, exact };
}

/** From what the checkout has of the session, to that with the chosen changes. Files in `again` start over. */
async function rangeToApply(
  { session, trees }: Look,
  chosen: readonly Change[],
  again: readonly string[],
): Promise<Range> {
  const { start, mergeBase } = revisionsOf(session);
  const tree = await trees.with(mergeBase, chosen.flatMap(stepsOf));
  const to = chosen.length > 0 ? await trees.save(sessionRef(session.id, "applied"), tree, [mergeBase]) : mergeBase;
  if (again.length === 0) return { from: mergeBase, to };
  // The checkout may hold these under other names, so all of what was applied is merged again unless some are named.
  const isAgain = coveredBy(again);
  const unapplied = await trees.steps({ from: mergeBase, to: start });
  const named = unapplied.filter(({ path }) => isAgain(path));
  return { from: await trees.with(mergeBase, named.length > 0 ? named : unapplied), to };
}

/** Merges what was reviewed into the user's checkout. What lands becomes the base of the next merge. */
export async function applyChange(deps: ReviewDeps, known: Session, options: ApplyOptions): Promise<Applied> {
  if (known.workspace.kind === "in-place") return nothingApplied(known);
  const [look, lost] = await Promise.all([lookAt(deps, known), noLongerApplied(deps, known)]);
  const { session, trees, tree, digest, pending } = look;
  const { id, project, workspace } = session;
  requireAllowed(session, "apply");
  const { start, mergeBase } = revisionsOf(session);
  const paths = projectPaths(session, options.paths ?? []);
  if (paths.length > 0) {
    requireChanged(session, [...pending, ...(await trees.changes({ from: start, to: tree }))], paths);
  }
  requireConsent(look, options, paths);

  const selected = changesAt(pending, paths);
  const chosen = new Set(selected.filter((change) => !movesSubmodule(change)));
  // The user may have taken a file back on purpose, so it does not return on the coat-tails of newer work.
  const isWanted = coveredBy(paths.length === 0 && chosen.size === 0 ? [""] : paths);
  const again = lost.filter(isWanted);
  const warnings = [
    ...unreviewedWarning(look, [...chosen]),
    ...changeWarnings(deps, look),
    ...applyWarnings(
      session,
      selected,
      lost.filter((path) => !isWanted(path)),
    ),
  ];
  const nothing = { ...nothingApplied(session), digest, warnings, findings: findingsOn(deps, session) };
  if (chosen.size + again.length === 0) return nothing;

  const range = await rangeToApply(look, [...chosen], again);
  const undoRef = sessionRef(id, "undo");
  const remaining = totalsOf(filesOf(pending.filter((change) => !chosen.has(change))));
  let isPlanned = false;
  async function perform(planned: PlannedMerge): Promise<Applied> {
    isPlanned = true;
    const [changes, undo, result] = await Promise.all([
      trees.changes(planned.range),
      planned.steps.length > 0 ? saveUndo(trees, undoRef, planned) : undefined,
      planned.resultingTree,
    ]);
    const files = filesOf(changes);
    const lastApply = undo ? { ...undo, mergeBase } : workspace.lastApply;
    await writeFiles(deps, id, planned, {
      step: "giga apply",
      fact: { type: "applied", mergeBase: range.to, pending: remaining, lastApply },
      event: { type: "change.applied", data: { files, digest, tree: result } },
    });
    return undo ? { ...nothing, applied: true, files, undoRef, undoId: undo.before } : nothing;
  }
  try {
    return await deps.projects.files.merge(checkoutAt(project), { ...range, namesResult: true }, perform);
  } catch (error) {
    const hasCollided = !isPlanned && error instanceof GigaError && error.code === "merge_conflict";
    if (hasCollided) deps.sessions.change(id, { type: "collided", digest });
    throw error;
  }
}

/** Takes the last apply back out of the checkout, keeping any edits made since. `undoId` names the apply that is meant. */
export async function undoApply(deps: ReviewDeps, session: Session, undoId: string | undefined): Promise<Applied> {
  requireAllowed(session, "undoApply");
  const { id, project, workspace } = session;
  const { lastApply } = workspace;
  if (!lastApply || (undoId ?? lastApply.before) !== lastApply.before) {
    throw new GigaError("conflict", say("review.appliedAgain", { sessionId: id }));
  }
  const { before, after, exact, mergeBase } = lastApply;
  const trees = deps.projects.trees(project);
  const tree = await deps.projects.workspaces.currentTree(session);
  const pending = totalsOf(filesOf(await trees.changes({ from: mergeBase, to: tree })));
  const request = { from: after, to: before, verbatim: exact ? { from: before, to: exact } : undefined };
  return deps.projects.files.merge(checkoutAt(project), request, async (planned) => {
    const files = filesOf(await trees.changes(planned.range));
    const undoRef = files.length > 0 ? sessionRef(id, "redo") : null;
    if (undoRef) await saveUndo(trees, undoRef, planned);
    await writeFiles(deps, id, planned, {
      step: "giga apply --undo",
      fact: { type: "applied", mergeBase, pending, lastApply: null },
      event: { type: "change.unapplied", data: { files } },
    });
    return { ...nothingApplied(session), applied: files.length > 0, files, undoRef, warnings: workspace.recovered };
  });
}
