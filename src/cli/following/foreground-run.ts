import type { SessionEvent } from "../../contracts/events.ts";
import type { Run } from "../../contracts/execution.ts";
import { EXIT } from "../../core/errors.ts";
import type { Cli } from "../context.ts";
import { confirm } from "../terminal/prompts.ts";
import { createTranscript } from "../terminal/transcript.ts";
import { howToAnswer, showOutcome } from "../terminal/views.ts";
import { type Answer, askInline, pointToInbox } from "./approvals.ts";
import { markSeen } from "./attention.ts";
import { followRun } from "./run-events.ts";

export interface ForegroundOptions {
  jsonl?: boolean | undefined;
  verbose?: boolean | undefined;
  /** In place of asking the user. */
  answer?: Answer | undefined;
  /** Shows some events itself, and says which. The run's outcome is then the caller's to show, too. */
  takeOver?(event: SessionEvent): boolean;
}

/** The first Ctrl-C cancels the run, also one that is still being admitted. The second stops waiting for that. */
function cancelOnInterrupt(cli: Cli, started: Promise<Run>): () => void {
  let pressed = false;
  const onInterrupt = (): void => {
    if (pressed) process.exit(EXIT.stopped);
    pressed = true;
    cli.out.aside("\nStopping…");
    // A failure here shows as the run going on, or as the error that ended it.
    started.then(({ id }) => cli.call("POST /api/runs/{id}/cancel", { id })).catch(() => {});
  };
  process.on("SIGINT", onInterrupt);
  return () => process.off("SIGINT", onInterrupt);
}

async function offerPlan(cli: Cli, id: string, mayAsk: boolean): Promise<Run | undefined> {
  const item = (await cli.call("GET /api/inbox")).items.find((waiting) => waiting.id === id);
  if (!item) return undefined;
  if (!mayAsk || !(await confirm("Carry out this plan?"))) {
    return void cli.out.note(`The plan waits: ${howToAnswer(item)}`);
  }
  const { run } = await cli.call("POST /api/inbox/{id}/approve", { id, body: { env: cli.runEnvironment() } });
  return run ?? undefined;
}

/** Stays with a run that this command started: shows it, asks what it needs, and cancels it on Ctrl-C. */
export async function runInForeground(cli: Cli, started: Promise<Run>, options: ForegroundOptions): Promise<Run> {
  const { out } = cli;
  const transcript = createTranscript(out, options);
  const stopListening = cancelOnInterrupt(cli, started);
  const answer = options.answer ?? (cli.isInteractive() ? askInline(cli) : pointToInbox(cli));
  let planId: string | undefined;
  let run: Run;
  try {
    run = await followRun(cli, await started, {
      answer(item, signal) {
        transcript.settle();
        return answer(item, signal);
      },
      onEvent(event) {
        if (event.type === "plan.requested") planId = event.data.id;
        if (options.jsonl) out.stdout.write(`${JSON.stringify(event)}\n`);
        else if (out.json ? event.type === "notice" : !options.takeOver?.(event)) transcript.show(event);
      },
    });
  } finally {
    stopListening();
    transcript.settle();
  }
  if (out.json) return run;
  if (!options.takeOver) out.note(showOutcome(run, out.stderr.paint));
  await markSeen(cli, run.id);
  const next = planId && (await offerPlan(cli, planId, cli.isInteractive() && !run.settings.noInput));
  return next ? runInForeground(cli, Promise.resolve(next), options) : run;
}
