import { EXIT } from "../../core/errors.ts";
import { countOf } from "../../core/text.ts";
import { applyChange, printDiff } from "../changes.ts";
import type { Cli } from "../context.ts";
import type { Answer } from "../following/approvals.ts";
import { followBacklog } from "../following/backlog.ts";
import { runInForeground } from "../following/foreground-run.ts";
import { exitCodeOfRun } from "../following/run-events.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { requireConfirmation } from "../targets.ts";
import { confirm } from "../terminal/prompts.ts";
import { showRequest } from "../terminal/views.ts";

const NEXT_STEPS = `Now in a repository of your own:
  giga harness list                      which agents are ready
  giga run "…" --check "npm test"        give one a job`;

/** Stands in for the user, on the scratch repository and for the scripted agent alone. */
function approveAloud(cli: Cli): Answer {
  return (item) => {
    const { paint } = cli.out.stderr;
    cli.out.aside(
      `${paint.yellow("?")} ${showRequest(item, paint)}\n${paint.dim("  Here you would be asked. The demo says yes.")}`,
    );
    return cli.call("POST /api/inbox/{id}/approve", { id: item.id, body: {} });
  };
}

/** One of its tasks is meant to fail, so that is no failure of the demo. */
async function showBacklog(cli: Cli, say: (text: string) => void): Promise<void> {
  const started = await cli.call("POST /api/backlog/demo", { body: { env: cli.runEnvironment() } });
  say(`A scripted agent, not a model, will work through a backlog in a scratch repository: ${started.project}`);
  say("$ giga task start");
  await followBacklog(cli, started);
  const { counts } = await cli.call("GET /api/backlog/report", { query: { cwd: started.project } });
  if (counts.staged > 0 && process.exitCode === EXIT.checkFailed) process.exitCode = EXIT.ok;
  if (cli.out.json) return;
  cli.out.note(`
That repository is yours to play with:
  cd ${started.project}
  giga task diff offer
  giga task accept`);
}

export const defineDemo: Define = (command, cli) => {
  command.option("--backlog", "see a small night's work instead").option("-y, --yes", "ask no questions");
  examples(command, "giga demo", "giga demo --backlog").action(
    async ({ yes, backlog }: { yes?: boolean; backlog?: boolean }) => {
      const { out } = cli;
      const say = (text: string): void => (out.json ? undefined : out.note(`\n${out.stderr.paint.bold(text)}`));
      if (backlog) return showBacklog(cli, say);
      if (!cli.isInteractive()) await requireConfirmation(cli, yes, "The demo asks two questions.");

      const started = cli.call("POST /api/demo", { body: { env: cli.runEnvironment() } });
      const { project, prompt, settings } = await started;
      say(`A scripted agent, not a model, will fix a bug in a scratch repository: ${project}`);
      say(`$ giga run "${prompt}" --agent demo --check "${settings.checks[0]}"`);
      const run = await runInForeground(cli, started, { answer: yes ? approveAloud(cli) : undefined });
      process.exitCode = exitCodeOfRun(run);
      if (run.error) return out.json ? out.result(run, String) : undefined;

      if (out.json) {
        const { digest, files } = await cli.call("GET /api/sessions/{id}/diff", { id: run.id, query: {} });
        const agreed = yes || (await confirm(`Apply ${countOf(files.length, "file")}?`));
        const landed = agreed
          ? await cli.call("POST /api/sessions/{id}/apply", { id: run.id, body: { expect: digest } })
          : undefined;
        return out.result({ ...run, applied: landed?.applied ?? false }, String);
      }
      say("$ giga diff");
      const { digest } = await printDiff(cli, run.id, {});
      if (yes || (await confirm("\nThe checkout is untouched so far. Apply this change to it?"))) {
        say("$ giga apply");
        await applyChange(cli, run.id, { expect: digest });
      }
      out.note(`\n${NEXT_STEPS}`);
    },
  );
};
