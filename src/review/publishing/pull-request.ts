import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { parseJson } from "../../core/json-codec.ts";
import { say } from "../../core/messages/say.ts";
import { ghFailed, type ProgramOptions, runGh } from "../../execution/api.ts";
import type { SideEffect } from "../../runtime/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";
import { draftPullRequest } from "./draft.ts";
import { agreedPush, briefly, type PushOptions, pushChange } from "./push.ts";

export const PullRequest = z.object({
  url: z.string(),
  state: z.string().describe("OPEN, CLOSED or MERGED"),
  checks: z.array(
    z.object({ name: z.string(), status: z.enum(["pending", "passed", "failed"]), url: z.string().nullable() }),
  ),
});
export type PullRequest = z.infer<typeof PullRequest>;

const CHECK_STATUS: Record<string, "passed" | "pending"> = {
  SUCCESS: "passed",
  NEUTRAL: "passed",
  SKIPPED: "passed",
  PENDING: "pending",
  EXPECTED: "pending",
};

const maybe = z.string().nullish();
const Viewed = z.object({
  url: z.url({ protocol: /^https?$/ }),
  state: z.string(),
  statusCheckRollup: z
    .array(
      z.object({ name: maybe, context: maybe, conclusion: maybe, state: maybe, detailsUrl: maybe, targetUrl: maybe }),
    )
    .nullish(),
});

const PullRequestIntent = z.object({ sessionId: z.string(), project: z.string(), branch: z.string() });

export interface PullRequestOptions extends PushOptions {
  title?: string | undefined;
  body?: string | undefined;
  base?: string | undefined;
  draft?: boolean | undefined;
}

interface Proposal {
  head: string;
  base: string | undefined;
  title: string;
  body: string;
  draft?: boolean | undefined;
}

/** Gives the new pull request's address. */
export async function createPullRequest(
  { execution }: ReviewDeps,
  { head, base, title, body, draft }: Proposal,
  place: ProgramOptions,
): Promise<string> {
  const args = ["pr", "create", `--head=${head}`, `--title=${title}`, "--body-file=-"];
  if (base) args.push(`--base=${base}`);
  if (draft) args.push("--draft");
  const { exitCode, stdout, tail } = await runGh(execution.processes, args, { ...place, input: body });
  const printed = /^https?:\S+/m.exec(stdout)?.[0];
  if (exitCode !== 0 || !printed) throw ghFailed(tail);
  return printed;
}

/** The branch's pull request, if it has one. */
export async function viewPullRequest(
  deps: ReviewDeps,
  { project, branch }: { project: string; branch: string },
  env: Environment,
): Promise<PullRequest | undefined> {
  const args = ["pr", "view", branch, "--json", "url,state,statusCheckRollup"];
  const place = { cwd: project, env, signal: briefly() };
  const { exitCode, stdout, tail } = await runGh(deps.execution.processes, args, place);
  if (exitCode !== 0 && /no pull requests? found/i.test(tail)) return undefined;
  const viewed = Viewed.safeParse(parseJson(stdout)).data;
  if (!viewed) throw ghFailed(tail);
  const checks = (viewed.statusCheckRollup ?? []).map((check): PullRequest["checks"][number] => {
    const url = check.detailsUrl || check.targetUrl || "";
    const status = CHECK_STATUS[check.conclusion || check.state || "PENDING"] ?? "failed";
    return { name: check.name || check.context || "", status, url: /^https?:/.test(url) ? url : null };
  });
  return { url: viewed.url, state: viewed.state, checks };
}

export function pullRequestEffect(
  deps: ReviewDeps,
  env?: Environment,
): SideEffect<z.infer<typeof PullRequestIntent>, string> {
  return {
    kind: "pull-request",
    intent: PullRequestIntent,
    async verify(intent) {
      const found = await viewPullRequest(deps, intent, env ?? (await deps.serviceEnvironment()));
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
): Promise<{ sessionId: string; url: string }> {
  const { id: sessionId, project, workspace } = session;
  const { env, signal } = options;
  await agreedPush(deps, session, options);
  const remote = await deps.projects.branches.remote(project, workspace.baseBranch);
  const ends = await deps.projects.branches.pullRequestEnds(session);
  const branch = ends.head;
  const effect = pullRequestEffect(deps, env);
  const intent = { sessionId, project, branch };
  await deps.runtime.sideEffects.recover(effect, sessionId);
  const existing = remote && (await effect.verify(intent));
  if (existing) {
    effect.record(intent, existing);
    throw new GigaError("conflict", say("publishing.hasPullRequest", { branch, url: existing }));
  }
  const draft = draftPullRequest(deps, session);
  const title = options.title ?? draft.title;
  const body = options.body ?? draft.body;
  await pushChange(deps, session, options);

  const proposal = { head: branch, base: options.base ?? ends.base, title, body, draft: options.draft };
  const place = { cwd: project, env, signal, shownAs: { sessionId, label: "gh pr create" } };
  const url = await deps.runtime.sideEffects.perform(effect, { key: sessionId, intent }, () =>
    createPullRequest(deps, proposal, place),
  );
  return { sessionId, url };
}
