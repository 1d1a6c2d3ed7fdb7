import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { SideEffect } from "../../runtime/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";
import { openOnce } from "../pulls/proposing.ts";
import { remoteOf } from "../pulls/remote.ts";
import { draftPullRequest } from "./draft.ts";
import { agreedPush, briefly, type PushOptions, pushChange } from "./push.ts";

const PullRequestIntent = z.object({ sessionId: z.string(), project: z.string(), branch: z.string() });

export const Proposed = z.object({
  sessionId: z.string(),
  branch: z.string(),
  url: z.string().nullable().describe("Null if the remote is no known forge, and the branch was only pushed"),
});
export type Proposed = z.infer<typeof Proposed>;

export interface PullRequestOptions extends PushOptions {
  title?: string | undefined;
  body?: string | undefined;
  base?: string | undefined;
  draft?: boolean | undefined;
}

export function pullRequestEffect(
  deps: ReviewDeps,
  env?: Environment,
): SideEffect<z.infer<typeof PullRequestIntent>, string> {
  return {
    kind: "pull-request",
    intent: PullRequestIntent,
    async verify({ sessionId, project, branch }) {
      const caller = { env: env ?? (await deps.serviceEnvironment()), signal: briefly() };
      const base = deps.sessions.session(sessionId)?.workspace.baseBranch ?? null;
      const found = await (await remoteOf(deps, project, base, caller)).located?.forge.find(branch);
      return found?.state === "OPEN" ? found.url : undefined;
    },
    record({ sessionId }, url) {
      if (!deps.sessions.session(sessionId)) return undefined;
      deps.sessions.change(sessionId, { type: "proposed", url });
      return { sessionId, event: { type: "change.proposed", data: { url } } };
    },
  };
}

/** Pushes if need be, and opens a pull request. With one already open it does neither. */
export async function openPullRequest(
  deps: ReviewDeps,
  session: Session,
  options: PullRequestOptions,
): Promise<Proposed> {
  const { id: sessionId, project, workspace } = session;
  const branch = workspace.branch ?? "";
  await agreedPush(deps, session, options);
  const { located } = await remoteOf(deps, project, workspace.baseBranch, options);
  const effect = pullRequestEffect(deps, options.env);
  const intent = { sessionId, project, branch };
  await deps.runtime.sideEffects.recover(effect, sessionId);
  const existing = await effect.verify(intent);
  if (existing) {
    effect.record(intent, existing);
    throw new GigaError("conflict", say("publishing.hasPullRequest", { branch, url: existing }));
  }
  const base = options.base ?? (await deps.projects.branches.baseName(project, workspace.baseBranch));
  const draft = await draftPullRequest(deps, session);
  await pushChange(deps, session, options);
  if (!located) return { sessionId, branch, url: null };

  const pull = {
    branch,
    base,
    title: options.title ?? draft.title,
    body: options.body ?? draft.body,
    draft: options.draft,
  };
  const open = async (): Promise<string> => (await openOnce(located.forge, pull)).url;
  return { sessionId, branch, url: await deps.runtime.sideEffects.perform(effect, { key: sessionId, intent }, open) };
}
