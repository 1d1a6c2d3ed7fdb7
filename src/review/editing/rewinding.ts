import * as z from "zod";
import { ChangedFile, type Run } from "../../contracts/execution.ts";
import { Warning, warnOf } from "../../contracts/warnings.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type Merged, pathsOf, revisionsOf } from "../../projects/api.ts";
import { requireAllowed, type Session } from "../../sessions/api.ts";
import { type Look, lookAt } from "../look.ts";
import type { ReviewDeps } from "../models.ts";
import { changeFiles, filesBetween, ownContent, saveEdit } from "./edits.ts";

export const Rewound = z.object({
  sessionId: z.string(),
  runIds: z.array(z.string()).describe("The turns that the conversation no longer has"),
  files: z.array(ChangedFile),
  ref: z.string().describe("Holds the files as they were. Empty in a dry run"),
  undoId: z.string(),
  warnings: z.array(Warning),
});
export type Rewound = z.infer<typeof Rewound>;

export interface RewindOptions {
  runId?: string | undefined;
  before: boolean;
  /** Only says what would be taken back. */
  dryRun: boolean;
}

async function refuseSharedCheckout({ sessions }: ReviewDeps, { id, project }: Session): Promise<void> {
  for await (const other of sessions.everySession(project)) {
    if (other.id === id || other.archived || other.workspace.kind !== "in-place") continue;
    throw new GigaError("conflict", say("review.checkoutShared", { other: other.id }));
  }
}

/** The runs that the conversation lacks once it ends at `cut`. Rewinding to a dropped turn brings that stretch back. */
function droppedRuns(runs: readonly Run[], rewound: readonly string[], cut: number): string[] {
  const lastKept = runs.slice(0, cut).findLastIndex(({ id }) => !rewound.includes(id));
  return runs
    .filter(({ id }, index) => index >= cut || (index <= lastKept && rewound.includes(id)))
    .map(({ id }) => id);
}

/** The content to go back to, and the runs that the conversation then lacks. */
function pointOf(session: Session, runs: readonly Run[], target: RewindOptions): { commit: string; rewound: string[] } {
  const isKept = (run: Run): boolean => !session.rewound.includes(run.id);
  const index = runs.findLastIndex((run) => (target.runId ? run.id === target.runId : isKept(run)));
  if (index === -1) {
    throw new GigaError("conflict", say("review.noTurnToRewind"));
  }
  const before = target.before || !target.runId;
  const earlier = runs.slice(0, index).findLast((run) => run.checkpoint && isKept(run))?.checkpoint?.after;
  const commit = runs[index]?.checkpoint?.[before ? "before" : "after"] ?? earlier ?? revisionsOf(session).start;
  const rewound = before
    ? [...new Set([...session.rewound, ...runs.slice(index).map((run) => run.id)])]
    : droppedRuns(runs, session.rewound, index + 1);
  return { commit, rewound };
}

/** A checkpoint from before the session was updated would otherwise take the base branch's newer commits back too. */
async function onPresentBase({ session, trees }: Look, commit: string): Promise<Merged> {
  const { base } = revisionsOf(session);
  const stoodOn = await trees.sharedAncestor(commit, base);
  if (stoodOn && stoodOn !== base) return trees.merge({ base: stoodOn, ours: commit, theirs: base });
  return { tree: await trees.lookUp(`${commit}^{tree}`), conflicts: [] };
}

/** The files that a rewind changes, and whose content no run that it moves past has left there. */
async function handEdits(look: Look, files: readonly ChangedFile[], passed: readonly Run[]): Promise<string[]> {
  const range = { from: revisionsOf(look.session).checkpoint, to: ownContent(look) };
  const unsaved = new Set((await look.trees.steps(range)).map(({ path }) => path));
  const agents = new Set(passed.flatMap(({ changedFiles }) => changedFiles.flatMap(pathsOf)));
  return files.flatMap(pathsOf).filter((path) => unsaved.has(path) || !agents.has(path));
}

/** Takes files and conversation back to the end of a run, or to just before it. Without a run, it drops the last turn. */
export async function rewind(deps: ReviewDeps, known: Session, options: RewindOptions): Promise<Rewound> {
  requireAllowed(known, "rewind");
  if (known.workspace.kind === "in-place") await refuseSharedCheckout(deps, known);
  const look = await lookAt(deps, known);
  const { session } = look;
  const runs = deps.sessions.runsOf(session.id);
  const { commit, rewound } = pointOf(session, runs, options);
  const { tree, conflicts } = await onPresentBase(look, commit);
  const range = { from: ownContent(look), to: tree };
  const files = await filesBetween(look, range);
  const runIds = rewound.filter((runId) => !session.rewound.includes(runId));
  const passed = runs.filter(({ id }) => rewound.includes(id) !== session.rewound.includes(id));
  const warnings = [
    ...warnOf("hand_edits", await handEdits(look, files, passed)),
    ...warnOf("unresolved_conflicts", conflicts),
  ];
  const result = { sessionId: session.id, runIds, files, warnings };
  if (options.dryRun) return { ...result, ref: "", undoId: "" };

  await deps.execution.sessions.releaseAgent(session.id);
  const { edit, ref } = await saveEdit(deps, look, "rewind", tree);
  const reviewed = { reviewed: edit.reviewed, reviewedDigest: edit.reviewedDigest };
  await changeFiles(deps, session, range, {
    step: "giga rewind",
    fact: { type: "edited", edit, rewound, hasMarkers: conflicts.length > 0, reviewed },
    event: { type: "change.rewound", data: { runIds, ref } },
  });
  return { ...result, ref, undoId: edit.before };
}
