import type { Run } from "../../contracts/execution.ts";
import { settlesWithin } from "../../core/concurrency.ts";
import { EXIT, GigaError } from "../../core/errors.ts";
import type { Timeline } from "../../diagnostics/api.ts";
import { pointToInbox } from "../approvals.ts";
import { examples, ID_HELP, seconds } from "../parser.ts";
import type { Define } from "../registry.ts";
import { exitCodeOfRun, followRun } from "../run-events.ts";
import { targetOf } from "../targets.ts";
import { indent, oneLine, type Paint, plain, table } from "../terminal/text.ts";
import { showError, showOutcome } from "../terminal/views.ts";

const BAR_WIDTH = 30;

function showRun(run: Run, paint: Paint): string {
  const { mode, permissions, model } = run.settings;
  const facts = [
    ["session", run.sessionId],
    ["settings", [run.agent, model, `${mode} mode`, `${permissions} permissions`].filter(Boolean).join(", ")],
    ["workspace", run.workspace],
    ...(run.branch ? [["branch", run.branch]] : []),
    ...run.checks.map(({ command, passed }) => [passed ? "passed" : "failed", command]),
  ];
  return [
    paint.bold(indent(plain(run.prompt), "› ")),
    plain(run.text),
    table(facts.map(([name = "", value = ""]) => [paint.dim(name), oneLine(value)])),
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
      if (flags.timeline) cli.out.result(await cli.call("GET /api/runs/{id}/timeline", { id }), showTimeline);
      else cli.out.result(await cli.call("GET /api/runs/{id}", { id }), showRun);
    },
  );
};

export const defineWait: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .option("--timeout <seconds>", "stop waiting after this long; the run goes on", seconds);
  examples(command, 'giga wait "$(giga run "…" --detach)" && giga diff').action(
    async (typed: string | undefined, flags: { timeout?: number }) => {
      const run = await cli.call("GET /api/runs/{id}", { id: await targetOf(cli, typed, "latest") });
      const ending = run.finishedAt
        ? Promise.resolve(run)
        : followRun(cli, run, { onEvent() {}, answer: pointToInbox(cli) });
      if (flags.timeout && !(await settlesWithin(ending, flags.timeout * 1000))) {
        const error = new GigaError("timed_out", {
          message: `${run.id} has not ended yet.`,
          remedy: "Wait again, or `giga cancel` it.",
        });
        if (cli.out.json) cli.out.result({ error }, String);
        else cli.out.note(showError(error, cli.out.stderr.paint));
        process.exit(EXIT.stopped);
      }
      const ended = await ending;
      cli.out.result(ended, ({ text }) => plain(text));
      if (!cli.out.json) cli.out.note(showOutcome(ended, cli.out.stderr.paint));
      process.exitCode = exitCodeOfRun(ended);
    },
  );
};

export const defineSteer: Define = (command, cli) => {
  command.usage("[options] [id] <text>").argument("<id>", ID_HELP).argument("[text...]", "what to tell the agent");
  examples(command, 'giga steer "leave the tests alone"', 'giga steer run_4f "use the existing helper"').action(
    async (first: string, words: string[]) => {
      const [typed, text] = words.length > 0 ? [first, words.join(" ")] : [undefined, first];
      if (typed === undefined && /^(run|ses)_\w+$/.test(text)) {
        throw new GigaError("invalid_input", {
          message: "There is an id but no message.",
          remedy: `Use \`giga steer ${text} TEXT\`.`,
        });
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
