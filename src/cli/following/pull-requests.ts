import type { Automation } from "../../automation/api.ts";
import { describePullRequest } from "../../contracts/pull-request-words.ts";
import type { Proposal } from "../../contracts/pull-requests.ts";
import { EXIT, exitCodeOf } from "../../core/errors.ts";
import type { Cli } from "../context.ts";
import { oneLine } from "../terminal/text.ts";
import { attending } from "./approvals.ts";
import { untilEnded } from "./automation.ts";

export const FOLLOW = [
  "--follow",
  "hand failed CI, conflicts and review comments back to the agent, until it merges",
] as const;
export const DETACH_FOLLOWING = ["-d, --detach", "with --follow: leave it following in the background"] as const;
export const STOP_FOLLOWING = ["--stop", "stop following; the pull request stays open"] as const;

function standingOf({ pullRequest }: Proposal): string {
  if (!pullRequest) return "";
  const { url, isFollowed, problem } = pullRequest;
  if (isFollowed && problem) return problem.message;
  return `${describePullRequest({ ...pullRequest, isFollowed: false })}  ${url}`;
}

/** Gives the way to tell what is new about the pull requests since the last time. */
function createNarrator({ out }: Cli): (proposals: Proposal[]) => void {
  const told = new Map<string, { standing: string; news: number }>();
  return (proposals) => {
    for (const proposal of out.json ? [] : proposals) {
      const { id, tasks, branch, news, pullRequest } = proposal;
      const before = told.get(id);
      const standing = standingOf(proposal);
      told.set(id, { standing, news: news.length });
      if (!before && !pullRequest?.isFollowed) continue;
      const lines = [
        ...news.slice(before?.news ?? news.length).map(({ text }) => text.message),
        ...(standing === before?.standing ? [] : [standing]),
      ];
      for (const line of lines) out.note(`${oneLine((tasks.length === 1 && tasks[0]) || branch)}: ${oneLine(line)}`);
    }
  };
}

/** Stays until they are merged or closed, or following stops. Ctrl-C stops it. With a session, only its own counts. */
export async function followPullRequests(cli: Cli, started: Automation, own?: Proposal): Promise<Proposal[]> {
  const { id, project: cwd } = started;
  let wasStopped = false;
  function unfollow(): Promise<unknown> {
    wasStopped = true;
    return cli.call("POST /api/pull-requests/unfollow", { body: { cwd, sessionId: own?.sessionIds[0] } });
  }
  const narrate = createNarrator(cli);
  let proposals: Proposal[] = [];
  async function look(): Promise<void> {
    const { items } = await cli.call("GET /api/pull-requests", { query: { cwd } });
    proposals = items.filter((proposal) => !own || proposal.id === own.id);
    narrate(proposals);
  }
  const isDone = (): boolean => own !== undefined && proposals[0]?.pullRequest?.isFollowed === false;
  const ended = await attending(cli, started, unfollow, async () => {
    await look();
    return untilEnded(cli, started, look, isDone);
  });
  if (ended.finishedAt) await cli.call("POST /api/attention/seen", { body: { ids: [id] } });

  const error = own ? proposals[0]?.pullRequest?.problem : ended.error;
  const isLeftOpen = own && proposals[0]?.pullRequest?.state === "OPEN";
  if (error) process.exitCode = exitCodeOf(error.code);
  else if (wasStopped || isLeftOpen) process.exitCode = EXIT.stopped;
  const words = error?.code === "canceled" ? "Following was stopped." : error && `${error.message} ${error.remedy}`;
  if (words) cli.out.aside(oneLine(words));
  return proposals;
}

export async function stopFollowing(cli: Cli, cwd: string, sessionId?: string): Promise<void> {
  cli.out.list(await cli.call("POST /api/pull-requests/unfollow", { body: { cwd, sessionId } }), {
    row: ({ title, pullRequest }) => ["no longer followed", pullRequest?.url ?? "", oneLine(title)],
    empty: "No pull request was being followed.",
  });
}
