import { type Command, Option } from "commander";
import type { ProposedTasks } from "../../automation/api.ts";
import { describePullRequest } from "../../contracts/pull-request-words.ts";
import type { Task } from "../../contracts/tasks.ts";
import { EXIT, invalidInput } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import type { Cli } from "../context.ts";
import {
  DETACH_FOLLOWING,
  FOLLOW,
  followPullRequests,
  STOP_FOLLOWING,
  stopFollowing,
} from "../following/pull-requests.ts";
import { reasonOf, showTaskStatus } from "../terminal/tasks.ts";
import { oneLine, type Paint, table } from "../terminal/text.ts";
import { whileChecking, YES } from "./task-reviewing.ts";

interface Flags {
  each?: boolean;
  follow?: boolean;
  detach?: boolean;
  status?: boolean;
  stop?: boolean;
  title?: string;
  draft?: boolean;
  allowSecrets?: boolean;
}

function statusRow({ id, status, pullRequest }: Task, paint: Paint): string[] {
  const standing = pullRequest ? [oneLine(pullRequest.url), describePullRequest(pullRequest)] : ["", "no pull request"];
  return [id, showTaskStatus(status, paint), ...standing, oneLine(pullRequest?.problem?.message.split("\n")[0] ?? "")];
}

function showOpened({ url, items, tasks, branches }: ProposedTasks, { each }: Flags): string {
  if (!url) return branches.map(oneLine).join("\n");
  if (!each) return oneLine(url);
  return table(
    items.filter(({ id }) => tasks.includes(id)).map(({ id, pullRequest }) => [id, oneLine(pullRequest?.url ?? "")]),
  );
}

function noteTheRest({ out }: Cli, { url, items, branches, waiting, leftOut, following }: ProposedTasks): void {
  const { paint } = out.stderr;
  if (!url && branches.length > 0) {
    const { message, remedy } = say("forges.unknown", { remote: "The remote" });
    out.note(`Pushed, and opened no pull request. ${message} ${remedy}`);
  }
  for (const { id, after } of items.filter((task) => waiting.includes(task.id))) {
    out.note(`${id} waits for ${listOf(after)} to merge.${following ? "" : " Run this again then, or add --follow."}`);
  }
  const left = items.filter(({ id }) => leftOut.includes(id));
  for (const task of left) out.note(`${paint.yellow("left out:")} ${task.id}  ${reasonOf(task)}`);
  for (const remedy of new Set(left.flatMap(({ error }) => error?.remedy ?? []))) out.note(paint.dim(oneLine(remedy)));
}

async function propose(cli: Cli, flags: Flags): Promise<void> {
  const { out, cwd } = cli;
  const { each, follow, detach, title, draft, allowSecrets } = flags;
  if (detach && !follow) throw invalidInput(say("cli.detachNeedsFollow"));
  const body = { ...cli.here(), each, follow, title, draft, allowSecrets };
  const proposed = await whileChecking(cli, () => cli.call("POST /api/backlog/pull-request", { body }));
  const { following, leftOut } = proposed;
  if (!following || detach) out.result(proposed, () => showOpened(proposed, flags));
  if (!out.json) noteTheRest(cli, proposed);
  if (!following || detach) {
    if (following) out.aside("Following in the background. `giga task pr --status` says how it stands.");
    if (leftOut.length > 0) process.exitCode = EXIT.conflict;
    return;
  }

  await followPullRequests(cli, following);
  const all = await cli.call("GET /api/tasks", { query: { cwd } });
  const items = all.items.filter(({ id }) => proposed.items.some((task) => task.id === id));
  const stillOut = items.flatMap(({ id, pullRequest }) => (pullRequest ? [] : id));
  const tasks = items.flatMap(({ id, pullRequest }) => (pullRequest ? id : []));
  out.result({ ...proposed, items, tasks, waiting: [], leftOut: stillOut }, (_, paint) =>
    table(items.map((task) => statusRow(task, paint))),
  );
  if (stillOut.length > 0) process.exitCode ||= EXIT.conflict;
}

export function defineProposing(group: Command, cli: Cli): void {
  const opening = ["each", "follow", "detach", "title", "draft", "allowSecrets"];
  group
    .command("pr")
    .description("Open a pull request for the staged tasks, or one for each, and follow them until they merge")
    .addOption(new Option("--each", "one for each task, checked alone on the base branch").conflicts("title"))
    .option(...FOLLOW)
    .option(...DETACH_FOLLOWING)
    .addOption(new Option("--status", "ask the forge how they stand instead").conflicts([...opening, "stop"]))
    .addOption(new Option(...STOP_FOLLOWING).conflicts(opening))
    .option("--title <title>", "the pull request's title")
    .option("--draft", "open it as a draft")
    .option("--allow-secrets", "push what looks like a secret")
    .option(...YES)
    .action(async (flags: Flags) => {
      if (flags.stop) return stopFollowing(cli, cli.cwd);
      if (!flags.status) return propose(cli, flags);
      cli.out.list(await cli.call("POST /api/backlog/pull-request/status", { body: cli.here() }), {
        row: statusRow,
        empty: "No task has a pull request. `giga task pr` opens one.",
      });
    });
}
