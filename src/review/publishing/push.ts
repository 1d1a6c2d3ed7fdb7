import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { pathsIn, revisionsOf } from "../../projects/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import { requireAllowed, type Session } from "../../sessions/api.ts";
import { requireConsent } from "../consent.ts";
import { type Look, lookAt } from "../look.ts";
import type { ReviewDeps } from "../models.ts";
import type { PublishOptions } from "./commit.ts";
import { pushWithHooks } from "./hooks.ts";
import { type CommitPlan, planPush, pushOf } from "./plan.ts";
import { refuseSecrets, secretsToPublish } from "./secrets.ts";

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
      const url = (session && (await projects.branches.remote(project, session.workspace.baseBranch))?.url) || remote;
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
      sessions.change(sessionId, { type: "pushed", commit });
      return { sessionId, event: { type: "change.pushed", data: { commit, branch, remote } } };
    },
  };
}

export async function requireRemote({ projects }: ReviewDeps, project: string, base: string | null): Promise<string> {
  const remote = await projects.branches.remote(project, base);
  if (remote) return remote.name;
  throw new GigaError("not_found", say("publishing.noRemote", { project }));
}

export interface PushOptions extends PublishOptions {
  allowSecrets?: boolean | undefined;
}

/** What a push would send, once it is known that the caller agrees to it. */
export async function agreedPush(deps: ReviewDeps, known: Session, options: PushOptions): Promise<[Look, CommitPlan]> {
  requireAllowed(known, "preview");
  const look = await lookAt(deps, known);
  requireAllowed(look.session, "push");
  const plan = await planPush(deps, look);
  const range = { from: revisionsOf(look.session).base, to: plan.tree };
  requireConsent(look, options, plan.leftBehind.length > 0 ? pathsIn(await look.trees.changes(range)) : []);
  return [look, plan];
}

/** Pushes the commit that holds the reviewed content. It never forces. */
export async function pushChange(deps: ReviewDeps, known: Session, options: PushOptions): Promise<Pushed> {
  const { env, signal } = options;
  const [look, plan] = await agreedPush(deps, known, options);
  const { session } = look;
  const { id: sessionId, project, workspace } = session;
  const { branch, parent: commit } = plan;
  if (!plan.isMade || commit === revisionsOf(session).base) {
    throw new GigaError("conflict", say("publishing.notCommitted", { sessionId }));
  }
  const remote = await requireRemote(deps, project, workspace.baseBranch);
  const content = { push: pushOf(look, plan, remote), tree: plan.tree };
  if (!options.allowSecrets) refuseSecrets(await secretsToPublish(deps, session, content, env));
  const pushed = { sessionId, branch, commit, remote };
  const reservation = { key: sessionId, intent: { ...pushed, project } };
  await deps.runtime.sideEffects.perform(pushEffect(deps, env), reservation, async () => {
    const { exitCode, tail } = await pushWithHooks(
      deps,
      { project, remote, commit, branch, session },
      {
        env,
        signal,
        shownAs: { sessionId, label: `git push ${remote} ${branch}` },
      },
    );
    if (exitCode === 0) return true as const;
    throw new GigaError("git_failed", say("publishing.pushRefused", { remote, output: tail, path: workspace.path }));
  });
  return pushed;
}
