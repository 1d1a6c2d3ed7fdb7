import type { Run } from "../../contracts/execution.ts";
import { settlesWithin } from "../../core/concurrency.ts";
import { EXIT, GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import type { Timeline } from "../../diagnostics/api.ts";
import { isInsideRun } from "../connection.ts";
import type { Cli } from "../context.ts";
import { pointToInbox } from "../following/approvals.ts";
import { markSeen } from "../following/attention.ts";
import { exitCodeOfRun, followRun } from "../following/run-events.ts";
import { examples, ID_HELP, seconds } from "../parser.ts";
import type { Define } from "../registry.ts";
import { targetOf } from "../targets.ts";
import { indent, oneLine, type Paint, plain, showFacts, table } from "../terminal/text.ts";
import { showError, showOutcome } from "../terminal/views.ts";

const BAR_WIDTH = 30;

/** Whether the session's files are no longer those that this run's checks saw. */
async function hasStaleChecks(cli: Cli, { sessionId, checks }: Run): Promise<boolean> {
  const checkedTree = checks[0]?.tree;
  if (!checkedTree || cli.out.json) return false;
  // The run is worth showing also when its files can no longer be read.
  const now = await cli.call("GET /api/sessions/{id}/checks", { id: sessionId }).catch(() => undefined);
  return Boolean(now?.tree) && now?.tree !== checkedTree;
}

function showRun(run: Run, isStale: boolean, paint: Paint): string {
  const { mode, permissions, model } = run.settings;
  const agent = run.kind === "turn" ? [run.agent, model, `${mode} mode`] : [run.kind];
  const facts = [
    ["session", run.sessionId],
    ["settings", [...agent, `${permissions} permissions`].filter(Boolean).join(", ")],
    ["workspace", run.workspace],
    ...(run.branch ? [["branch", run.branch]] : []),
    ...run.checks.map(({ command, passed }) => [passed ? "passed" : "failed", command]),
    ...(isStale ? [["stale", "the files have changed since these checks; `giga check` runs them again"]] : []),
  ];
  return [
    paint.bold(indent(plain(run.prompt), "› ")),
    plain(run.text),
    showFacts(facts, paint),
    showOutcome(run, paint),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function showTimeline({ spans, shares, totalMs }: Timeline, paint: Paint): string {
  const cells = (milliseconds: number): number => Math.round((BAR_WIDTH * milliseconds) / (totalMs || 1));
  const summary = Object.entries(shares).flatMap(([name, spent]) => (spent > 0 ? `${name} ${spent} ms` : []));
  return `${summary.join(", ")}\n\n${table(
    spans.map(({ kind, name, startMs, durationMs, failed }) => [
      paint[failed ? "red" : "cyan"](" ".repeat(cells(startMs)) + "■".repeat(cells(durationMs) || 1)),
      `${durationMs} ms`,
      kind === "phase" ? name : paint.dim(`  ${kind}: ${oneLine(name)}`),
    ]),
  )}`;
}

export const defineShow: Define = (command, cli) => {
  command.argument("[id]", ID_HELP).option("--timeline", "show where its time went");
  examples(command, "giga show", "giga show run_4f --timeline").action(
    async (typed: string | undefined, flags: { timeline?: boolean }) => {
      const id = await targetOf(cli, typed, "latest");
      if (flags.timeline) return cli.out.result(await cli.call("GET /api/runs/{id}/timeline", { id }), showTimeline);
      const run = await cli.call("GET /api/runs/{id}", { id });
      const isStale = await hasStaleChecks(cli, run);
      cli.out.result(run, (_, paint) => showRun(run, isStale, paint));
      if (run.error) await markSeen(cli, run.id);
    },
  );
};

function stopWaiting(cli: Cli, unfinished: Run[]): never {
  const ids = listOf(unfinished.map(({ id }) => id));
  const error = new GigaError("timed_out", say("cli.notEnded", { ids, count: unfinished.length }));
  if (cli.out.json) cli.out.result({ error }, String);
  else cli.out.note(showError(error, cli.out.stderr.paint));
  process.exit(EXIT.stopped);
}

async function waitForAll(cli: Cli, runs: Run[], timeoutSeconds: number | undefined): Promise<Run[]> {
  const unfinished = new Set(runs.filter(({ finishedAt }) => !finishedAt));
  const endings = Promise.all(
    runs.map(async (run) => {
      if (run.finishedAt) return run;
      const ended = await followRun(cli, run, { onEvent() {}, answer: pointToInbox(cli) });
      unfinished.delete(run);
      return ended;
    }),
  );
  if (timeoutSeconds && !(await settlesWithin(endings, timeoutSeconds * 1000))) stopWaiting(cli, [...unfinished]);
  return endings;
}

export const defineWait: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .argument("[more...]", "other runs to wait for; it exits as the first that did not succeed")
    .option("--timeout <seconds>", "stop waiting after this long; the run goes on", seconds);
  examples(command, 'giga wait "$(giga run "…" --detach)" && giga diff', "giga wait run_4f run_9c").action(
    async (first: string | undefined, more: string[], flags: { timeout?: number }) => {
      const runs = new Map<string, Run>();
      for (const one of [first, ...more]) {
        const run = await cli.call("GET /api/runs/{id}", { id: await targetOf(cli, one, "latest") });
        if (run.status === "waiting" && run.settings.onLimit && !isInsideRun(cli.env)) {
          await cli.call("POST /api/runs/{id}/environment", { id: run.id, body: { env: cli.runEnvironment() } });
        }
        runs.set(run.id, run);
      }
      const ended = await waitForAll(cli, [...runs.values()], flags.timeout);
      process.exitCode = ended.map(exitCodeOfRun).find(Boolean) ?? EXIT.ok;
      if (cli.out.json) return cli.out.result(more.length > 0 ? { items: ended, nextCursor: null } : ended[0], String);
      for (const run of ended) {
        cli.out.result(run, ({ text }) => plain(text));
        cli.out.note(showOutcome(run, cli.out.stderr.paint));
      }
    },
  );
};

export const defineSteer: Define = (command, cli) => {
  command.usage("[options] [id] <text>").argument("<id>", ID_HELP).argument("[text...]", "what to tell the agent");
  examples(command, 'giga steer "leave the tests alone"', 'giga steer run_4f "use the existing helper"').action(
    async (first: string, words: string[]) => {
      const [typed, text] = words.length > 0 ? [first, words.join(" ")] : [undefined, first];
      if (typed === undefined && /^(run|ses)_\w+$/.test(text)) {
        throw new GigaError("invalid_input", say("cli.steerNeedsText", { id: text }));
      }
      const run = await cli.call("POST /api/runs/{id}/steer", {
        id: await targetOf(cli, typed, "active"),
        body: { text },
      });
      cli.out.result(run, ({ id }) => `Sent to ${id}.`);
    },
  );
};

export const defineCancel: Define = (command, cli) => {
  command.argument("[id]", ID_HELP).option("-y, --yes", "accepted for scripts; cancel never asks");
  examples(command, "giga cancel", "giga cancel run_4f").action(async (typed?: string) => {
    const run = await cli.call("POST /api/runs/{id}/cancel", { id: await targetOf(cli, typed, "active") });
    cli.out.result(run, ({ id, status }) =>
      status === "canceled" ? `Canceled ${id}. Its work so far is kept.` : `${id} had already ended: ${status}.`,
    );
  });
};
