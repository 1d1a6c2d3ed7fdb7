import * as z from "zod";
import { ChangedFile, type Run } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { recordCheckpoint } from "../execution/api.ts";
import { revisionsOf, sessionRef } from "../projects/api.ts";
import type { Session } from "../sessions/api.ts";
import { refuseDiscarded } from "./landing.ts";
import { type ReviewDeps, tellSession } from "./models.ts";

export const Rewound = z.object({
  sessionId: z.string(),
  runIds: z.array(z.string()).describe("The turns that the conversation no longer has"),
  files: z.array(ChangedFile),
  ref: z.string().describe("Holds the files as they were"),
});
export type Rewound = z.infer<typeof Rewound>;

async function refuseSharedCheckout({ sessions }: ReviewDeps, { id, project }: Session): Promise<void> {
  for await (const other of sessions.everySession(project)) {
    if (other.id === id || other.archived || other.workspace.kind !== "in-place") continue;
    throw new GigaError("conflict", {
      message: `${other.id} works in the same checkout, and a rewind could erase its files.`,
      remedy: "Take back what you do not want with git, or archive that session first.",
    });
  }
}

/** The runs that the conversation lacks once it ends at `cut`. Rewinding to a dropped turn brings that stretch back. */
function droppedRuns(runs: readonly Run[], rewound: readonly string[], cut: number): string[] {
  const lastKept = runs.slice(0, cut).findLastIndex(({ id }) => !rewound.includes(id));
  return runs
    .filter(({ id }, index) => index >= cut || (index <= lastKept && rewound.includes(id)))
    .map(({ id }) => id);
}

/** Takes files and conversation back to the end of a run, or to just before it. Without a run, it drops the last turn. */
export async function rewind(
  deps: ReviewDeps,
  session: Session,
  target: { runId?: string | undefined; before: boolean },
): Promise<Rewound> {
  const { projects, sessions, execution, clock } = deps;
  const { id, workspace } = session;
  refuseDiscarded(session);
  if (workspace.kind === "in-place") await refuseSharedCheckout(deps, session);
  const runs = sessions.runsOf(id);
  const index = runs.findLastIndex((run) =>
    target.runId ? run.id === target.runId : !session.rewound.includes(run.id),
  );
  if (index === -1)
    throw new GigaError("conflict", {
      message: "This session has no turn to take back.",
      remedy: "See `giga ps --all`.",
    });
  const before = target.before || !target.runId;
  const revisions = revisionsOf(session);
  const earlier = runs.slice(0, index).findLast((run) => run.checkpoint && !session.rewound.includes(run.id))
    ?.checkpoint?.after;
  const content = runs[index]?.checkpoint?.[before ? "before" : "after"] ?? earlier ?? revisions.start;
  const rewound = before
    ? [...new Set([...session.rewound, ...runs.slice(index).map((run) => run.id)])]
    : droppedRuns(runs, session.rewound, index + 1);

  await execution.sessions.releaseAgent(id);
  const name = `rewound/${clock.now()}`;
  const saved = await projects.branches.save(session, name, await projects.workspaces.currentTree(session), [
    revisions.checkpoint,
  ]);
  // In the user's checkout only the session's own steps are taken back, and edits made since stay.
  if (workspace.kind === "in-place")
    await projects.checkout.merge(
      session.project,
      { from: revisions.checkpoint, to: content },
      sessionRef(id, "undo"),
      async (_, write) => void (await write()),
    );
  else if (projects.workspaces.exists(workspace)) await projects.workspaces.rollBack(session, content);

  const changes = await projects.changes(session.project, { from: revisions.checkpoint, to: content });
  await recordCheckpoint(deps, session, { commit: content, changes });
  // No agent can be made to forget, so the next run starts a new conversation from the turns that remain.
  sessions.update(id, { native: null, rewound });
  const result = { runIds: rewound.filter((runId) => !session.rewound.includes(runId)), ref: sessionRef(id, name) };
  tellSession(deps, id, { type: "change.rewound", data: result });
  return {
    sessionId: id,
    ...result,
    files: (await projects.changes(session.project, { from: saved, to: content })).map(({ file }) => file),
  };
}
