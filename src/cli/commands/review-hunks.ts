import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { countOf } from "../../core/text.ts";
import { addTarget, applyChange, changeTarget, noteWarnings, splitTarget } from "../changes.ts";
import type { Cli } from "../context.ts";
import { feedbackOf, reviewHunks, type Verdicts } from "../dialogs/hunk-review.ts";
import { markSeen } from "../following/attention.ts";
import { deliver } from "../following/delivery.ts";
import { examples } from "../parser.ts";
import type { Define } from "../registry.ts";
import { askChoice, confirm } from "../terminal/prompts.ts";
import { oneLine, plain } from "../terminal/text.ts";
import { landSessions } from "./land.ts";
import { commitChange } from "./publish.ts";

async function dropChosen(cli: Cli, id: string, { paths, hunks }: Verdicts, expect: string): Promise<void> {
  if (paths.length + hunks.length === 0) return;
  await cli.call("POST /api/sessions/{id}/drop", { id, body: { paths, hunks, expect } });
  const undo = cli.out.stderr.paint.dim(`To put that back: giga discard ${id} --undo`);
  cli.out.note(`\nDropped ${countOf(paths.length + hunks.length, "hunk")}. ${undo}`);
}

async function sendComments(cli: Cli, sessionId: string, verdicts: Verdicts): Promise<void> {
  const prompt = feedbackOf(verdicts);
  // Unsent comments are printed, since they are kept nowhere else.
  const printUnsent = (): void => cli.out.stdout.write(`${plain(prompt)}\n`);
  if (!(await confirm(`\nSend ${countOf(verdicts.comments.length, "comment")} to the agent?`))) return printUnsent();
  const started = cli.call("POST /api/runs", { body: { prompt, sessionId, mode: "edit", env: cli.runEnvironment() } });
  started.catch(printUnsent);
  await deliver(cli, started, {});
}

async function offerLanding(cli: Cli, id: string, paths: string[]): Promise<void> {
  const { changes, actions } = await cli.call("GET /api/sessions/{id}", { id });
  if (changes.files === 0) return cli.out.note("Nothing is left of the change.");
  const endings: Record<string, string> = {};
  if (actions.land.available && paths.length === 0) endings.l = "land it on its branch, through the checks";
  if (actions.apply.available) endings.a = "apply it to your checkout";
  if (actions.commit.available) endings.c = "commit it";
  if (Object.keys(endings).length === 0) return cli.out.note(oneLine(actions.apply.reason?.message ?? ""));
  const ending = await askChoice<string>("\nWhat now?", { ...endings, q: "quit" });
  if (ending === "l") await landSessions(cli, [id], {});
  if (ending === "a") await applyChange(cli, id, { paths });
  if (ending === "c") await commitChange(cli, id, { paths });
}

export const defineReview: Define = (command, cli) => {
  addTarget(command).option("--again", "also go through the files that you have already seen");
  examples(command, "giga review", "giga review ses_9k -- src");
  command.action(async () => {
    if (!cli.isInteractive() || cli.out.json) {
      throw new GigaError("invalid_input", say("cli.reviewNeedsTerminal"));
    }
    const { typed, paths } = splitTarget(cli, command);
    const target = await changeTarget(cli, typed, "changed");
    const diff = await cli.call("GET /api/sessions/{id}/diff", { id: target, query: { path: paths } });
    const id = diff.sessionId;
    noteWarnings(cli, diff.warnings);
    if (diff.files.length === 0) return cli.out.note("No changes to review.");
    const unseen = diff.files.filter(({ review }) => review !== "reviewed");
    const files = command.opts().again || unseen.length === 0 ? diff.files : unseen;
    const skipped = diff.files.length - files.length;
    if (skipped > 0) cli.out.note(`Skipping ${countOf(skipped, "file")} that you have seen. --again shows them too.`);

    const verdicts = await reviewHunks(cli, diff, files);
    await markSeen(cli, id);
    try {
      await dropChosen(cli, id, verdicts, diff.digest);
    } catch (error) {
      if (verdicts.comments.length > 0) cli.out.stdout.write(`${plain(verdicts.comments.join("\n\n"))}\n`);
      throw error;
    }
    if (verdicts.comments.length > 0) await sendComments(cli, id, verdicts);
    else if (!verdicts.isCutShort) await offerLanding(cli, id, paths);
  });
};
