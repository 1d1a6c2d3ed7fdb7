import type { GivenSkill } from "../../contracts/extensions.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { revisionsOf } from "../../projects/api.ts";
import type { Job } from "../../runtime/api.ts";
import { configurationFor } from "../admission/configuration.ts";
import type { ExecutionDeps, TicketDeps } from "../context.ts";
import type { Recorder } from "../invocation/persistence.ts";
import type { Occupants } from "../sessions/removal.ts";
import { packFiles, packSkill } from "./parcels.ts";
import type { Assignment, Parcel } from "./protocol.ts";

export type AssignmentDeps = TicketDeps & Occupants & Pick<ExecutionDeps, "projects" | "userConfig">;

/** These often hold secrets, so they leave the hub only when its owner has said so. */
async function localFilesOf(
  deps: AssignmentDeps,
  root: string,
  isAllowed: boolean,
  recorder: Recorder,
): Promise<Parcel> {
  const paths = await deps.projects.workspaces.includedFiles(root);
  if (isAllowed) return packFiles(root, paths, say("workers.localFiles"));
  if (paths.length > 0) {
    const message = say("workers.localFilesLeft", { paths: listOf(paths, 3) });
    recorder.notice("local_files_left", message);
  }
  return [];
}

async function skillFilesOf(skills: readonly GivenSkill[] = []): Promise<Assignment["skillFiles"]> {
  const files: Assignment["skillFiles"] = {};
  for (const { name, folder } of skills) if (folder) files[name] = await packSkill(name, folder);
  return files;
}

export async function assignmentOf(
  deps: AssignmentDeps,
  { runId, sessionId, payload }: Job,
  known: readonly string[],
  recorder: Recorder,
): Promise<Assignment> {
  const { sessions, projects } = deps;
  const ticket = deps.tickets.get(runId);
  const { work, prompt, settings } = ticket ?? payload;
  deps.tickets.delete(runId);
  await deps.warmAgents.release(sessionId);
  // The worker's files come back to this machine, where a preview would run them.
  if (settings.permissions === "sandbox") await deps.previews.follow(sessionId, settings.permissions);
  const session = sessions.get(sessionId);
  const revisions = revisionsOf(session);
  const { commit } = projects.workspaces.exists(session.workspace)
    ? await projects.workspaces.checkpoint(session, `before/${runId}`, revisions.checkpoint)
    : { commit: revisions.checkpoint };
  // This machine's own conversation will lack the run, so a later one here starts afresh with the history.
  sessions.update(sessionId, { native: null });
  sessions.change(sessionId, { type: "saved", checkpoint: commit });
  const { userConfig, policy } = configurationFor(deps, session.project, ticket ?? {}, recorder);
  const earlier = sessions
    .runsOf(sessionId)
    .filter(({ kind }) => kind !== "question")
    .filter(({ id, startedAt }) => id !== runId && startedAt && !session.rewound.includes(id));
  const unseen = earlier.filter(({ id }) => !known.includes(id));
  const messages = unseen.length > 0 ? sessions.messages(sessionId) : [];
  return {
    project: session.project,
    title: session.title,
    work,
    prompt,
    variables: ticket?.variables ?? {},
    setup: policy.config.setup,
    testFiles: policy.config.test_files,
    base: revisions.base,
    start: revisions.start,
    checkpoint: commit,
    shallow: projects.bundles.shallowCommits(session.project),
    settings: { ...settings, on: null },
    localFiles: await localFilesOf(deps, session.project, userConfig.cluster.send_local_files, recorder),
    skillFiles: await skillFilesOf(settings.givenSkills),
    rules: [...userConfig.rules, ...policy.config.rules],
    approvedFiles: projects.trust.approvedFiles(session.project),
    earlier: earlier.map(({ id }) => id),
    unseen: unseen.map((run) => ({
      runId: run.id,
      kind: run.kind,
      settings: run.settings,
      messages: messages.filter((message) => message.runId === run.id),
    })),
  };
}
