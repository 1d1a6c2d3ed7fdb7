import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import { revisionsOf } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import type { Session } from "../../sessions/api.ts";
import { requireReviewed } from "../landing.ts";
import type { ReviewDeps } from "../models.ts";
import type { PublishOptions } from "./commit.ts";
import { isCommitted, publishable, secretsToPublish } from "./preview.ts";

const LOOK_UP_MS = 15_000;

export const Pushed = z.object({ sessionId: z.string(), branch: z.string(), commit: z.string(), remote: z.string() });
export type Pushed = z.infer<typeof Pushed>;

const PushIntent = Pushed.extend({ project: z.string() });

export const briefly = (): AbortSignal => AbortSignal.timeout(LOOK_UP_MS);

export function pushEffect(
  { sessions, execution, projects, serviceEnvironment }: ReviewDeps,
  env?: Environment,
): SideEffect<z.infer<typeof PushIntent>, true> {
  return {
    kind: "push",
    intent: PushIntent,
    async verify({ sessionId, project, remote, branch, commit }) {
      const session = sessions.session(sessionId);
      const url = (session && (await projects.branches.remote(session))?.url) || remote;
      const place = { cwd: project, env: env ?? (await serviceEnvironment()), signal: briefly() };
      // Pushing the same commit again is harmless, so a remote that cannot be asked counts as not having it.
      const { stdout } = await execution.processes.runProgram(
        ["git", "ls-remote", "--", url, `refs/heads/${branch}`],
        place,
      );
      return stdout.startsWith(commit) || undefined;
    },
    record({ sessionId, remote, branch, commit }) {
      const session = sessions.session(sessionId);
      if (!session || session.published.pushed === commit) return undefined;
      sessions.update(sessionId, { published: { ...session.published, pushed: commit } });
      return { sessionId, event: { type: "change.pushed", data: { commit, branch, remote } } };
    },
  };
}

/** Pushes the one commit that holds the reviewed content. It never forces. */
export async function pushChange(
  deps: ReviewDeps,
  session: Session,
  { expect, env, signal, allowSecrets }: PublishOptions & { allowSecrets?: boolean | undefined },
): Promise<Pushed> {
  const { id: sessionId, project, workspace } = session;
  const { digest, state, branch } = await publishable(deps, session);
  requireReviewed(session, digest, expect);
  if (!isCommitted(state) || state.tip === revisionsOf(session).base) {
    throw new GigaError("conflict", {
      message: "The session's change is not committed, so nothing was pushed.",
      remedy: `Run \`giga commit ${sessionId}\` first.`,
    });
  }
  const remote = (await deps.projects.branches.remote(session))?.name;
  if (!remote)
    throw new GigaError("not_found", {
      message: `${project} has no remote to push to.`,
      remedy: "Add one with `git remote add origin URL`.",
    });
  const secrets = allowSecrets ? [] : await secretsToPublish(deps, session, state, env);
  if (secrets.length > 0) {
    throw new GigaError("sensitive_content", {
      message: `Nothing was pushed, because the branch's commits hold ${listOf(
        secrets.map(({ what, where }) => `${what} in ${where}`),
        5,
      )}.`,
      remedy: "Take it out of those commits, or pass --allow-secrets if it is no secret.",
    });
  }
  const pushed = { sessionId, branch, commit: state.tip, remote };
  await deps.runtime.sideEffects.perform(
    pushEffect(deps, env),
    { key: sessionId, intent: { ...pushed, project } },
    async () => {
      // From the project, a remote's relative path means what the user meant by it.
      const errand = {
        cwd: project,
        env: { ...env, GIT_TERMINAL_PROMPT: "0" },
        signal,
        shownAs: { sessionId, label: `git push ${remote} ${workspace.branch}` },
      };
      const { exitCode, tail } = await deps.execution.processes.runProgram(
        ["git", "push", "--no-follow-tags", "--", remote, `${state.tip}:refs/heads/${branch}`],
        errand,
      );
      if (exitCode === 0) return true as const;
      throw new GigaError("git_failed", {
        message: `${remote} did not take the push:\n${tail}`,
        remedy: `GigaLoom never forces. If the branch has moved there, merge it in ${workspace.path} and push again.`,
      });
    },
  );
  return pushed;
}
