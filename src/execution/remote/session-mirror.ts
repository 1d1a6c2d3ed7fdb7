import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { uploadOf } from "../../attachments/api.ts";
import type { GivenSkill } from "../../contracts/extensions.ts";
import { createKeyedLock } from "../../core/concurrency.ts";
import { sha256 } from "../../core/security.ts";
import { revisionsOf, sessionRef } from "../../projects/api.ts";
import { recordPastTurn, type Session } from "../../sessions/api.ts";
import type { ExecutionDeps, ProcessDeps } from "../context.ts";
import { makeWorktree } from "../preparation/preparation.ts";
import { unpack, unpackAfresh } from "./parcels.ts";
import type { Assignment, HubLink } from "./protocol.ts";

export type MirrorDeps = Pick<ProcessDeps, "projects" | "sessions" | "warmAgents"> & Pick<ExecutionDeps, "attachments">;

const oneAtATime = createKeyedLock();

export interface RemoteRun {
  runId: string;
  sessionId: string;
  assignment: Assignment;
  hub: HubLink;
}

/** Runs of one project often start together from one commit, which is then fetched once. */
function fetchBase(
  { projects: { bundles } }: MirrorDeps,
  { runId, sessionId, assignment: { project, checkpoint, shallow }, hub }: RemoteRun,
): Promise<string> {
  return oneAtATime(project, async () => {
    const root = await bundles.mirrorOf(project);
    if (!(await bundles.has(root, checkpoint))) {
      bundles.addShallowCommits(root, shallow);
      await bundles.read(
        root,
        await hub.base(runId, await bundles.recent(root)),
        checkpoint,
        sessionRef(sessionId, "hub"),
      );
    }
    return root;
  });
}

/** Work that never reached the hub stays, unless the session has moved on without it. Then it is saved to a ref. */
async function catchUp(
  deps: MirrorDeps,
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
  if (!diverged && (await projects.trees(session.project).isAncestor(checkpoint, revisions.checkpoint))) return;
  if (projects.workspaces.exists(session.workspace)) {
    await projects.workspaces.checkpoint(session, `superseded/${runId}`, revisions.checkpoint);
    await projects.workspaces.rollBack(session, checkpoint);
  }
  sessions.change(session.id, { type: "started", commit: checkpoint });
}

/** As on the hub, they go into a worktree when it is made, and stay out of every diff. */
async function placeLocalFiles(deps: MirrorDeps, session: Session, { localFiles }: Assignment): Promise<void> {
  const { projects, sessions } = deps;
  if (localFiles.length === 0 || projects.workspaces.exists(session.workspace)) return;
  const { made } = await makeWorktree(deps, session);
  const written = await unpack(localFiles, session.workspace.path);
  sessions.change(session.id, { type: "created", made: { ...made, localFiles: [...made.localFiles, ...written] } });
}

/** Gives the worker a session of the same id, with the hub's files, history and attachments. */
export async function mirrorSession(deps: MirrorDeps, remoteRun: RemoteRun): Promise<Session> {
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
  for (const { name, hash } of settings.attachments ?? []) {
    deps.attachments.save(uploadOf(name, await buffer(await hub.attachment(runId, hash))));
  }
  await placeLocalFiles(deps, sessions.get(sessionId), assignment);
  return sessions.get(sessionId);
}

/** Keeps each skill's files with the session, and gives the skills with their folders on this machine. */
export async function placeSkills(
  { sessions }: MirrorDeps,
  { sessionId, assignment }: RemoteRun,
): Promise<GivenSkill[] | undefined> {
  const { settings, skillFiles } = assignment;
  async function place(skill: GivenSkill): Promise<GivenSkill> {
    const files = skill.folder && skillFiles[skill.name];
    if (!files) return { ...skill, folder: null };
    const folder = join(sessions.folderOf(sessionId), "skills", sha256(skill.name).slice(0, 12));
    await unpackAfresh(files, folder);
    return { ...skill, folder };
  }
  return settings.givenSkills && Promise.all(settings.givenSkills.map(place));
}
