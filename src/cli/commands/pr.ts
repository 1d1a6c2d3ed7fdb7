import { Option } from "commander";
import type { PullRequest } from "../../contracts/pull-requests.ts";
import { invalidInput } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Proposed } from "../../review/api.ts";
import { changeTarget } from "../changes.ts";
import type { Cli } from "../context.ts";
import {
  DETACH_FOLLOWING,
  FOLLOW,
  followPullRequests,
  STOP_FOLLOWING,
  stopFollowing,
} from "../following/pull-requests.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { indent, oneLine, plain, table } from "../terminal/text.ts";
import { ALLOW_SECRETS, addStepOptions, type Flags, takeStep } from "./publish.ts";

interface PrFlags extends Flags {
  title?: string;
  body?: string;
  base?: string;
  draft?: boolean;
  allowSecrets?: boolean;
  status?: boolean;
  follow?: boolean;
  detach?: boolean;
  stop?: boolean;
}

function showPullRequest({ url, state, checks, isFollowed, problem }: PullRequest): string {
  const rows = [[state.toLowerCase(), oneLine(url)], ...checks.map(({ status, name }) => [status, oneLine(name)])];
  const remarks = [
    checks.length === 0 && state === "OPEN" && "It has no checks.",
    isFollowed && "It is being followed.",
  ];
  return [table(rows), ...remarks, problem && plain(problem.message)].filter(Boolean).join("\n");
}

function open(cli: Cli, target: string, flags: PrFlags): Promise<Proposed | undefined> {
  const { title, body: text, base, draft, allowSecrets } = flags;
  return takeStep(cli, target, flags, {
    kind: "push",
    question(preview) {
      const description = plain(`${title ?? preview.draft.title}\n\n${text ?? preview.draft.body}`);
      return `${indent(description, "│ ")}\nPush ${oneLine(preview.branch)} and open this pull request?`;
    },
    act: (id, body) =>
      cli.call("POST /api/sessions/{id}/pull-request", {
        id,
        body: { ...body, title, body: text, base, draft, allowSecrets },
      }),
  });
}

async function follow(cli: Cli, id: string, { detach }: PrFlags): Promise<void> {
  const body = { env: cli.runEnvironment() };
  const { proposal, following } = await cli.call("POST /api/sessions/{id}/pull-request/follow", { id, body });
  const [last] = following && !detach ? await followPullRequests(cli, following, proposal) : [proposal];
  const pullRequest = last?.pullRequest;
  if (pullRequest) cli.out.result({ sessionId: id, branch: proposal.branch, ...pullRequest }, showPullRequest);
}

async function propose(cli: Cli, typed: string | undefined, flags: PrFlags): Promise<void> {
  if (flags.detach && !flags.follow) throw invalidInput(say("cli.detachNeedsFollow"));
  const target = await changeTarget(cli, typed, "changed");
  const { id, published } = await cli.call("GET /api/sessions/{id}", { id: target });
  if (flags.follow && published.pullRequest && !flags.dryRun) return follow(cli, id, flags);
  const proposed = await open(cli, target, flags);
  if (!proposed) return;
  if (flags.follow) return follow(cli, id, flags);
  cli.out.result(proposed, ({ url, branch }) => oneLine(url ?? branch));
  const { message, remedy } = say("forges.unknown", { remote: "The remote" });
  if (!proposed.url) cli.out.aside(`Pushed, and opened no pull request. ${message} ${remedy}`);
}

export const definePr: Define = (command, cli) => {
  addStepOptions(command.argument("[id]", ID_HELP))
    .optionsGroup("The pull request:")
    .option("--title <title>", "default: the session's title")
    .option("--body <text>", "default: the agent's summary, the checks and the findings")
    .option("--base <branch>", "default: the branch that the session began from")
    .option("--draft", "open it as a draft")
    .option(...ALLOW_SECRETS)
    .optionsGroup("Once it is open:")
    .option(...FOLLOW)
    .option(...DETACH_FOLLOWING)
    .addOption(new Option(...STOP_FOLLOWING).conflicts(["follow", "status"]))
    .addOption(new Option("--status", "show the pull request and its checks instead").conflicts("follow"));
  examples(command, "giga pr --draft", "giga pr --follow", "giga pr --status");
  command.action(async (typed: string | undefined, flags: PrFlags) => {
    if (!flags.status && !flags.stop) return propose(cli, typed, flags);
    const id = await targetOf(cli, typed, "latest");
    if (flags.stop) return stopFollowing(cli, (await cli.call("GET /api/sessions/{id}", { id })).project, id);
    const body = { env: cli.runEnvironment() };
    cli.out.result(await cli.call("POST /api/sessions/{id}/pull-request/status", { id, body }), showPullRequest);
  });
};
