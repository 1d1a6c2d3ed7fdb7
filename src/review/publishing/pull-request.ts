import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { parseJson } from "../../core/json-codec.ts";
import { findExecutable } from "../../core/paths.ts";
import type { ProgramOptions, ProgramResult } from "../../execution/api.ts";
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

async function gh({ execution }: ReviewDeps, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  if (!findExecutable("gh", options.env.PATH)) {
    throw new GigaError("not_found", {
      message: "Pull requests go through GitHub's `gh`, which is not installed.",
      remedy: "Install it and run `gh auth login`, or use `giga push` and open one on the web.",
    });
  }
  return execution.processes.runProgram(["gh", ...args], {
    ...options,
    env: { ...options.env, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", NO_COLOR: "1" },
  });
}

const ghFailed = (tail: string): GigaError =>
  new GigaError("git_failed", {
    message: `gh failed:\n${tail}`,
    remedy: "Fix what it reports. `gh auth status` checks its sign-in.",
  });

/** The branch's pull request, if it has one. */
export async function viewPullRequest(
  deps: ReviewDeps,
  { project, branch }: { project: string; branch: string },
  env: Environment,
): Promise<PullRequest | undefined> {
  const { exitCode, stdout, tail } = await gh(deps, ["pr", "view", branch, "--json", "url,state,statusCheckRollup"], {
    cwd: project,
    env,
    signal: briefly(),
  });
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
    throw new GigaError("conflict", {
      message: `${branch} already has a pull request: ${existing}`,
      remedy: "`giga push` updates it.",
    });
  }
  const draft = draftPullRequest(deps, session);
  const title = options.title ?? draft.title;
  const input = options.body ?? draft.body;
  await pushChange(deps, session, options);

  const base = options.base ?? ends.base;
  const args = [
    "pr",
    "create",
    `--head=${branch}`,
    `--title=${title}`,
    "--body-file=-",
    ...(base ? [`--base=${base}`] : []),
    ...(options.draft ? ["--draft"] : []),
  ];
  const url = await deps.runtime.sideEffects.perform(effect, { key: sessionId, intent }, async () => {
    const { exitCode, stdout, tail } = await gh(deps, args, {
      cwd: project,
      env,
      signal,
      input,
      shownAs: { sessionId, label: "gh pr create" },
    });
    const printed = /^https?:\S+/m.exec(stdout)?.[0];
    if (exitCode !== 0 || !printed) throw ghFailed(tail);
    return printed;
  });
  return { sessionId, url };
}
