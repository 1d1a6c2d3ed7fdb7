import type { Command } from "commander";
import type { Environment } from "../../core/environment.ts";
import { listOf } from "../../core/text.ts";
import type { PublishPreview } from "../../review/api.ts";
import type { Cli } from "../context.ts";
import { examples, ID_HELP } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation, targetOf } from "../targets.ts";
import { indent, oneLine, type Paint, plain, table } from "../terminal/text.ts";
import { showFiles } from "../terminal/views.ts";

const MAX_LISTED_FILES = 20;

interface Flags {
  yes?: boolean;
  expect?: string;
  dryRun?: boolean;
}

function addStepOptions(command: Command): Command {
  return command
    .argument("[id]", ID_HELP)
    .option("--expect <digest>", "refuse unless the change has this digest")
    .option("--dry-run", "only show what would happen")
    .option("-y, --yes", "do not ask");
}

function showPreview({ files, leftOut, secrets }: PublishPreview, paint: Paint): string {
  return [
    ...(files.length > 0 ? [showFiles(files, paint, MAX_LISTED_FILES)] : []),
    ...(leftOut.length > 0
      ? [paint.dim(`Left out, because they were there before the agent: ${oneLine(listOf(leftOut, 5))}`)]
      : []),
    ...secrets.map(({ what, where }) => `${paint.red("secret:")} ${what} in ${oneLine(where)}`),
  ].join("\n");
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
async function step<Result>(
  cli: Cli,
  [typed, flags]: [string | undefined, Flags],
  question: (preview: PublishPreview) => string,
  act: (request: { id: string; body: { expect: string | undefined; env: Environment } }) => Promise<Result>,
  done: (result: Result) => string,
): Promise<void> {
  const target = await targetOf(cli, typed, "changed");
  const env = cli.runEnvironment();
  const preview = await cli.call("POST /api/sessions/{id}/publish-preview", { id: target, body: { env } });
  if (flags.dryRun)
    return cli.out.result(preview, (_, paint) => `${showPreview(preview, paint)}\n${question(preview)}`);
  if (!cli.out.json) cli.out.note(showPreview(preview, cli.out.stderr.paint));
  const { id, workspace } = await cli.call("GET /api/sessions/{id}", { id: target });
  await requireConfirmation(cli, flags.yes, question(preview));
  const expect = flags.expect ?? (workspace.reviewedDigest === null ? preview.digest : undefined);
  cli.out.result(await withLiveOutput(cli, id, () => act({ id, body: { expect, env } })), (result) =>
    oneLine(done(result)),
  );
}

export const defineCommit: Define = (command, cli) => {
  addStepOptions(command).option("-m, --message <message>", "default: the session's title");
  examples(command, 'giga commit -m "Fix the cart total"').action(
    (typed: string | undefined, flags: Flags & { message?: string }) =>
      step(
        cli,
        [typed, flags],
        ({ branch, draft }) => `Commit to ${oneLine(branch)} as "${oneLine(flags.message ?? draft.title)}"?`,
        ({ id, body }) => cli.call("POST /api/sessions/{id}/commit", { id, body: { ...body, message: flags.message } }),
        ({ commit, branch, created }) =>
          `${created ? "Committed" : "Already committed as"} ${commit.slice(0, 12)} on ${branch}.`,
      ),
  );
};

const ALLOW_SECRETS = ["--allow-secrets", "push although something looks like a secret"] as const;

export const definePush: Define = (command, cli) => {
  examples(addStepOptions(command).option(...ALLOW_SECRETS), "giga push").action(
    (typed: string | undefined, flags: Flags & { allowSecrets?: boolean }) =>
      step(
        cli,
        [typed, flags],
        ({ branch, remote }) => `Push ${oneLine(branch)} to ${oneLine(remote ?? "a remote")}?`,
        ({ id, body }) =>
          cli.call("POST /api/sessions/{id}/push", { id, body: { ...body, allowSecrets: flags.allowSecrets } }),
        ({ branch, remote }) => `Pushed ${branch} to ${remote}.`,
      ),
  );
};

export const definePr: Define = (command, cli) => {
  addStepOptions(command)
    .option("--title <title>", "default: the session's title")
    .option("--body <text>", "default: the agent's summary and the checks")
    .option("--base <branch>", "default: the branch that the session began from")
    .option("--draft", "open it as a draft")
    .option(...ALLOW_SECRETS)
    .option("--status", "show the pull request and its checks instead");
  type PrFlags = Flags & {
    title?: string;
    body?: string;
    base?: string;
    draft?: boolean;
    allowSecrets?: boolean;
    status?: boolean;
  };
  examples(command, "giga pr --draft", "giga pr --status").action(async (typed: string | undefined, flags: PrFlags) => {
    const { title, body: text, base, draft, allowSecrets } = flags;
    if (flags.status) {
      const found = await cli.call("POST /api/sessions/{id}/pull-request/status", {
        id: await targetOf(cli, typed, "latest"),
        body: { env: cli.runEnvironment() },
      });
      return cli.out.result(found, ({ url, state, checks }) =>
        table([[state.toLowerCase(), url], ...checks.map(({ status, name }) => [status, oneLine(name)])]),
      );
    }
    await step(
      cli,
      [typed, flags],
      (preview) =>
        `${indent(plain(`${title ?? preview.draft.title}\n\n${text ?? preview.draft.body}`), "│ ")}\nPush ${oneLine(preview.branch)} and open this pull request?`,
      ({ id, body }) =>
        cli.call("POST /api/sessions/{id}/pull-request", {
          id,
          body: { ...body, title, body: text, base, draft, allowSecrets },
        }),
      ({ url }) => url,
    );
  });
};
