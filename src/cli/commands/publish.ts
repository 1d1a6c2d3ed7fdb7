import { type Command, Option } from "commander";
import type { Environment } from "../../core/environment.ts";
import { countOf, listOf } from "../../core/text.ts";
import type { PublishPreview } from "../../review/api.ts";
import { addTarget, changeTarget, noteWarnings, splitTarget } from "../changes.ts";
import type { Cli } from "../context.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { refusePathsWithUndo, requireConfirmation } from "../targets.ts";
import { showFindings } from "../terminal/findings.ts";
import { indent, oneLine, type Paint, plain } from "../terminal/text.ts";
import { showFiles, showWarnings } from "../terminal/views.ts";

const MAX_LISTED = 100;

export interface Flags {
  yes?: boolean;
  expect?: string;
  dryRun?: boolean;
  paths?: string[];
}

interface Step<Result> {
  kind: "commit" | "push";
  question(preview: PublishPreview): string;
  act(id: string, body: { expect: string | undefined; confirmed: boolean; env: Environment }): Promise<Result>;
  /** Without it, the caller prints the result. */
  done?(result: Result): string;
}

export function addStepOptions(command: Command): Command {
  return command
    .option("--expect <digest>", "refuse unless the change has this digest")
    .option("--dry-run", "only show what would happen")
    .option("-y, --yes", "do not ask");
}

/** Every commit and file that leaves the machine, also those that the session's own diff does not show. */
function showOutgoing({ outgoing, files, baseBranch }: PublishPreview, paint: Paint): string[] {
  if (!outgoing || outgoing.commitCount === 0) return [];
  const fromBase = paint.yellow(`(not yet pushed from ${oneLine(baseBranch ?? "the base")})`);
  const commits = outgoing.commits
    .slice(0, MAX_LISTED)
    .map(({ commit, subject, own }) =>
      `${paint.dim(commit.slice(0, 12))} ${oneLine(subject)} ${own ? "" : fromBase}`.trimEnd(),
    );
  const shown = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const others = outgoing.files.filter((path) => !shown.has(path));
  const lines = [`${countOf(outgoing.commitCount, "commit")} will be sent:`, indent(commits.join("\n"))];
  if (outgoing.commitCount > commits.length) lines.push(`  and ${outgoing.commitCount - commits.length} more`);
  if (others.length > 0) {
    lines.push(`${paint.yellow("note:")} Those commits also hold: ${oneLine(listOf(others, MAX_LISTED))}.`);
  }
  return lines;
}

function showPreview(preview: PublishPreview, kind: "commit" | "push", paint: Paint): string {
  const { files, leftOut, secrets, findings, warnings } = preview;
  const lines: string[] = [];
  if (files.length > 0) lines.push(showFiles(files, paint, MAX_LISTED));
  if (kind === "push") lines.push(...showOutgoing(preview, paint));
  if (leftOut.length > 0) {
    lines.push(paint.dim(`Left out, because they were there before the agent: ${oneLine(listOf(leftOut, 5))}`));
  }
  lines.push(...showFindings(findings, paint));
  if (warnings.length > 0) lines.push(showWarnings(warnings, paint));
  lines.push(...secrets.map(({ what, where }) => `${paint.red("secret:")} ${what} in ${oneLine(where)}`));
  return lines.join("\n");
}

/** Shows what hooks and git print while `work` goes on. Ctrl-C ends this process, which cancels the request. */
async function withLiveOutput<T>(cli: Cli, sessionId: string, work: () => Promise<T>): Promise<T> {
  if (cli.out.json) return work();
  const { lastSeq } = await cli.call("GET /api/sessions/{id}/history", { id: sessionId, query: {} });
  const stop = new AbortController();
  async function show(): Promise<void> {
    for await (const { type, data } of (await cli.client()).events(sessionId, {
      after: lastSeq,
      signal: stop.signal,
    })) {
      if (type === "tool.output") cli.out.stderr.write(cli.out.stderr.paint.dim(plain(data.text)));
    }
  }
  show().catch(() => {});
  return work().finally(() => stop.abort());
}

/** Preview, confirm, act. What was confirmed is what is acted on, and never content newer than the last diff shown. */
export async function takeStep<Result>(
  cli: Cli,
  target: string,
  flags: Flags,
  step: Step<Result>,
): Promise<Result | undefined> {
  const env = cli.runEnvironment();
  const request = { id: target, body: { env, step: step.kind, paths: flags.paths } };
  const preview = await cli.call("POST /api/sessions/{id}/publish-preview", request);
  if (flags.dryRun) {
    return void cli.out.result(
      preview,
      (_, paint) => `${showPreview(preview, step.kind, paint)}\n${step.question(preview)}`,
    );
  }
  const shown = showPreview(preview, step.kind, cli.out.stderr.paint);
  if (shown) cli.out.aside(shown);
  const { id, workspace } = await cli.call("GET /api/sessions/{id}", { id: target });
  // With nothing to commit there is nothing to agree to, and the service says so.
  const isEmpty = step.kind === "commit" && preview.committed && preview.files.length === 0;
  if (!isEmpty) await requireConfirmation(cli, flags.yes, step.question(preview));
  const expect = flags.expect ?? (workspace.reviewedDigest === null ? preview.digest : undefined);
  const result = await withLiveOutput(cli, id, () => step.act(id, { expect, confirmed: true, env }));
  const { done } = step;
  if (done) cli.out.result(result, () => oneLine(done(result)));
  return result;
}

export async function commitChange(cli: Cli, target: string, flags: Flags & { message?: string }): Promise<void> {
  const { message, paths } = flags;
  await takeStep(cli, target, flags, {
    kind: "commit",
    question: ({ branch, draft }) => `Commit to ${oneLine(branch)} as "${oneLine(message ?? draft.title)}"?`,
    async act(id, body) {
      const committed = await cli.call("POST /api/sessions/{id}/commit", { id, body: { ...body, message, paths } });
      // The preview has shown the other warnings.
      noteWarnings(
        cli,
        committed.warnings.filter(({ code }) => code === "hook_edits"),
      );
      return committed;
    },
    done: ({ commit, branch, created }) =>
      `${created ? "Committed" : "Already committed as"} ${commit.slice(0, 12)} on ${branch}.`,
  });
}

export const defineCommit: Define = (command, cli) => {
  const undo = new Option("--undo", "take the latest commit off the branch, and keep its files");
  addStepOptions(addTarget(command))
    .option("-m, --message <message>", "default: the session's title")
    .addOption(undo.conflicts(["message", "expect", "dryRun"]));
  examples(
    command,
    'giga commit -m "Fix the cart total"',
    'giga commit -m "Add the tests" -- tests',
    "giga commit --undo",
  );
  command.action(async () => {
    const flags = command.opts<Flags & { message?: string; undo?: boolean }>();
    const { typed, paths } = splitTarget(cli, command);
    if (!flags.undo) return commitChange(cli, await changeTarget(cli, typed, "changed"), { ...flags, paths });
    refusePathsWithUndo(paths, "commit");
    const id = await changeTarget(cli, typed, "latest");
    cli.out.result(
      await cli.call("DELETE /api/sessions/{id}/commit", { id, query: {} }),
      ({ workspace }) => `Took the commit off ${oneLine(workspace.branch ?? "")}. Its files are still in the session.`,
    );
  });
};

export const ALLOW_SECRETS = ["--allow-secrets", "push although something looks like a secret"] as const;

export const definePush: Define = (command, cli) => {
  addStepOptions(command.argument("[id]", ID_HELP)).option(...ALLOW_SECRETS);
  examples(command, "giga push", "giga push --dry-run");
  command.action(async (typed: string | undefined, flags: Flags & { allowSecrets?: boolean }) => {
    await takeStep(cli, await changeTarget(cli, typed, "changed"), flags, {
      kind: "push",
      question: ({ branch, remote }) => `Push ${oneLine(branch)} to ${oneLine(remote ?? "a remote")}?`,
      act: (id, body) =>
        cli.call("POST /api/sessions/{id}/push", { id, body: { ...body, allowSecrets: flags.allowSecrets } }),
      done: ({ branch, remote }) => `Pushed ${branch} to ${remote}.`,
    });
  });
};
