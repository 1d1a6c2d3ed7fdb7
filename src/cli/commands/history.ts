import { spawnSync } from "node:child_process";
import { type Command, Option } from "commander";
import type { Run } from "../../contracts/execution.ts";
import type { Profile } from "../../contracts/permissions.ts";
import { countOf, duration } from "../../core/text.ts";
import type { Comparison } from "../../review/api.ts";
import { changeTarget, noteWarnings, showChanged } from "../changes.ts";
import type { Cli } from "../context.ts";
import { addDeliveryOptions, type Delivery, deliver } from "../following/delivery.ts";
import { choice, examples, ID_HELP, PROFILES } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation, splitId, targetOf } from "../targets.ts";
import { oneLine, type Paint, table } from "../terminal/text.ts";
import { showFiles, showStatus } from "../terminal/views.ts";

interface SuccessorFlags extends Delivery {
  agent?: string;
  model?: string;
  effort?: string;
  provider?: string;
  account?: string;
  permissions?: Profile;
}

function addSuccessorOptions(command: Command, cli: Cli): Command {
  addDeliveryOptions(
    command
      .addOption(choice("--permissions <profile>", "what needs your approval (default: as before)", PROFILES))
      .option("--provider <id>", "the provider")
      .option("--account <name>", "the agent's login")
      .option("-m, --model <model>", "the model")
      .option("--effort <level>", "the reasoning effort"),
    cli,
  );
  return command;
}

const successorOf = (cli: Cli, { agent, permissions, provider, account, model, effort }: SuccessorFlags) => ({
  agent,
  permissions,
  account,
  provider,
  model,
  effort,
  env: cli.runEnvironment(),
});

function showComparison({ runs, differences }: Comparison, paint: Paint): string {
  const row = (name: string, cell: (run: Run) => string): string[] => [paint.dim(name), ...runs.map(cell)];
  const facts = table([
    row("run", ({ id }) => id),
    row("agent", ({ agent, settings }) => oneLine([agent, settings.model].filter(Boolean).join(" "))),
    row("status", ({ status }) => showStatus(status, paint)),
    row("checks", ({ checks }) => `${checks.filter(({ passed }) => passed).length} of ${checks.length}`),
    row("files", ({ changedFiles }) => String(changedFiles.length)),
    row("time", ({ startedAt, finishedAt }) =>
      duration(Date.parse(finishedAt ?? "") - Date.parse(startedAt ?? "") || 0),
    ),
    row("tokens", ({ usage }) => (usage.inputTokens + usage.outputTokens).toLocaleString("en")),
  ]);
  return `${facts}\n${differences.length > 0 ? `They differ in:\n${showFiles(differences, paint, 40)}` : "Their files are the same."}`;
}

interface RewindFlags {
  before?: boolean;
  undo?: boolean;
  yes?: boolean;
}

export const defineRewind: Define = (command, cli) => {
  command
    .argument("[id]", "go back to the end of this run (default: take back the session's last turn)")
    .option("--before", "go back to just before that run")
    .addOption(new Option("--undo", "bring back the files and turns that the latest rewind took").conflicts("before"))
    .option("-y, --yes", "do not ask");
  examples(command, "giga rewind", "giga rewind run_4f --before", "giga rewind --undo");
  command.action(async (typed: string | undefined, { before, undo, yes }: RewindFlags) => {
    const id = await changeTarget(cli, typed, "latest");
    if (undo) {
      return cli.out.result(await cli.call("DELETE /api/sessions/{id}/rewind", { id, query: {} }), (undone, paint) =>
        showChanged(undone.files, paint, `Brought back ${countOf(undone.runIds.length, "turn")}, and the files.`),
      );
    }
    if (!yes) {
      const planned = await cli.call("POST /api/sessions/{id}/rewind", { id, body: { before, dryRun: true } });
      noteWarnings(cli, planned.warnings);
      const what = `${countOf(planned.runIds.length, "turn")} and ${countOf(planned.files.length, "file")}`;
      await requireConfirmation(cli, false, `Take back ${what}? The files are saved to a ref first.`);
    }
    const rewound = await cli.call("POST /api/sessions/{id}/rewind", { id, body: { before } });
    if (yes) noteWarnings(cli, rewound.warnings);
    cli.out.result(rewound, ({ runIds, ref, sessionId }, paint) =>
      showChanged(
        rewound.files,
        paint,
        `Took back ${countOf(runIds.length, "turn")}. What was there is saved as ${ref}.`,
        paint.dim(`To bring it back: giga rewind ${sessionId} --undo`),
      ),
    );
  });
};

export const defineHandoff: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .argument("[prompt...]", "what to tell the new agent (default: to finish what was last asked)")
    .requiredOption("-a, --agent <id>", "the agent that takes over");
  examples(
    addSuccessorOptions(command, cli),
    "giga handoff --agent claude",
    'giga handoff ses_9k "review this" --agent gemini',
  ).action(async (first: string | undefined, words: string[], flags: SuccessorFlags & { agent: string }) => {
    const { typed, text } = splitId(first, words);
    const body = { ...successorOf(cli, flags), agent: flags.agent, prompt: text || undefined };
    await deliver(
      cli,
      cli.call("POST /api/sessions/{id}/handoff", { id: await targetOf(cli, typed, "latest"), body }),
      flags,
    );
  });
};

export const defineReplay: Define = (command, cli) => {
  command
    .argument("[id]", ID_HELP)
    .option("-a, --agent <id>", "the agent for the replay (default: the same one)")
    .option("--compare <id>", "run nothing, and compare with that run");
  examples(
    addSuccessorOptions(command, cli),
    "giga replay --agent claude",
    "giga replay run_4f --compare run_9k",
  ).action(async (typed: string | undefined, flags: SuccessorFlags & { compare?: string }) => {
    const { id } = await cli.call("GET /api/runs/{id}", { id: await targetOf(cli, typed, "latest") });
    const comparison = (other: string): Promise<Comparison> =>
      cli.call("GET /api/runs/{id}/comparison", { id, query: { with: other } });
    if (flags.compare) return cli.out.result(await comparison(flags.compare), showComparison);
    const run = await deliver(
      cli,
      cli.call("POST /api/runs/{id}/replay", { id, body: successorOf(cli, flags) }),
      flags,
    );
    if (run.checkpoint) {
      cli.out.aside(`\n${showComparison(await comparison(run.id), cli.out.stderr.paint)}`);
    }
  });
};

export const defineOpen: Define = (command, cli) => {
  command.argument("[id]", ID_HELP).argument("[path]", "a file, relative to the worktree");
  examples(command, "giga open", "giga open src/main.ts").action(async (first?: string, second?: string) => {
    const { typed, text } = splitId(first, second ? [second] : []);
    const terminal = cli.isInteractive();
    const opened = await cli.call("POST /api/sessions/{id}/editor", {
      id: await targetOf(cli, typed, "latest"),
      body: { path: text || undefined, terminal, env: cli.runEnvironment() },
    });
    const [program = "", ...args] = opened.command;
    if (terminal) process.exitCode = spawnSync(program, args, { stdio: "inherit" }).status ?? 1;
    cli.out.result(opened, () => "");
  });
};
