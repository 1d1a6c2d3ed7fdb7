import { buffer } from "node:stream/consumers";
import { uploadOf } from "../../attachments/api.ts";
import { createKeyedLock } from "../../core/concurrency.ts";
import { revisionsOf, sessionRef } from "../../projects/api.ts";
import { recordPastTurn, type Session } from "../../sessions/api.ts";
import type { RunDeps } from "../context.ts";
import type { Assignment, HubLink } from "./protocol.ts";

const oneAtATime = createKeyedLock();

export interface RemoteRun {
  runId: string;
  sessionId: string;
  assignment: Assignment;
  hub: HubLink;
}

/** Runs of one project often start together from one commit, which is then fetched once. */
function fetchBase(
  { projects: { bundles } }: RunDeps,
  { runId, sessionId, assignment: { project, checkpoint }, hub }: RemoteRun,
): Promise<string> {
  return oneAtATime(project, async () => {
    const root = await bundles.mirrorOf(project);
    if (!(await bundles.has(root, checkpoint)))
      await bundles.read(
        root,
        await hub.base(runId, await bundles.recent(root)),
        checkpoint,
        sessionRef(sessionId, "hub"),
      );
    return root;
  });
}

/** Work that never reached the hub stays, unless the session has moved on without it. Then it is saved to a ref. */
async function catchUp(
  deps: RunDeps,
  session: Session,
  { runId, assignment: { earlier, unseen, checkpoint } }: RemoteRun,
): Promise<void> {
  const { sessions, projects } = deps;
  const rewound = sessions.runsOf(session.id).flatMap(({ id }) => (earlier.includes(id) ? [] : id));
  const diverged = unseen.length > 0 || rewound.length !== session.rewound.length;
  const revisions = revisionsOf(session);
  if (diverged) {
    await deps.warmAgents.release(session.id);
    sessions.update(session.id, { rewound, native: null });
  }
  if (!diverged && (await projects.bundles.contains(session.project, revisions.checkpoint, checkpoint))) return;
  if (projects.workspaces.exists(session.workspace)) {
    await projects.workspaces.checkpoint(session, `superseded/${runId}`, revisions.checkpoint);
    await projects.workspaces.rollBack(session, checkpoint);
  }
  sessions.change(session.id, { type: "started", commit: checkpoint });
}

/** Gives the worker a session of the same id, with the hub's files, history and attachments. */
export async function mirrorSession(deps: RunDeps, remoteRun: RemoteRun): Promise<Session> {
  const { sessions, projects } = deps;
  const { runId, sessionId, assignment, hub } = remoteRun;
  const { title, checkpoint, settings } = assignment;
  const root = await fetchBase(deps, remoteRun);
  const known = sessions.session(sessionId);
  if (known) await catchUp(deps, known, remoteRun);
  else {
    const base =
      assignment.base === checkpoint || (await projects.bundles.has(root, assignment.base))
        ? assignment.base
        : checkpoint;
    const planned = await projects.workspaces.plan(
      { root, isRepository: true, head: base, branch: null },
      { sessionId, title },
    );
    sessions.create({
      id: sessionId,
      title,
      project: root,
      workspace: { ...planned, revisions: { base, start: checkpoint, mergeBase: checkpoint, checkpoint } },
    });
  }
  for (const turn of assignment.unseen) recordPastTurn(sessions, sessions.get(sessionId), turn);
  for (const { name, hash } of settings.attachments ?? [])
    deps.attachments.save(uploadOf(name, await buffer(await hub.attachment(runId, hash))));
  return sessions.get(sessionId);
}
