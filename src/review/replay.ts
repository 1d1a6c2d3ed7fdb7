import * as z from "zod";
import { CallerEnvironment, ChangedFile, Run, RunSettings } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { repeatOf } from "../execution/api.ts";
import type { Session } from "../sessions/api.ts";
import type { ReviewDeps } from "./models.ts";

const GO_ON = "Another agent began this work. Look at where it stands, and finish what the user last asked for.";

export const Successor = z.strictObject({
  ...RunSettings.pick({
    agent: true,
    model: true,
    effort: true,
    provider: true,
    account: true,
    permissions: true,
  }).partial().shape,
  env: CallerEnvironment.optional(),
});
type Successor = z.infer<typeof Successor>;

export const Comparison = z.object({
  runs: z.tuple([Run, Run]),
  differences: z.array(ChangedFile).describe("From the first run's files to the second's"),
});
export type Comparison = z.infer<typeof Comparison>;

/** Runs the same prompt again in a new session, from the files and the conversation that the run began with. */
export async function replay({ execution }: ReviewDeps, run: Run, successor: Successor): Promise<Run> {
  const request = repeatOf(run, successor);
  // Checked first, so that an agent which cannot run leaves no session behind.
  await execution.runs.preview({ ...request, sessionId: run.sessionId });
  const copy = await execution.sessions.fork(run.sessionId, { before: run });
  return execution.runs.start({ ...request, sessionId: copy.id });
}

export async function compare({ projects }: ReviewDeps, first: Run, second: Run): Promise<Comparison> {
  if (!first.checkpoint || !second.checkpoint || first.project !== second.project) {
    throw new GigaError("conflict", say("review.notComparable"));
  }
  const changes = await projects
    .trees(first.project)
    .changes({ from: first.checkpoint.after, to: second.checkpoint.after });
  return { runs: [first, second], differences: changes.map(({ file }) => file) };
}

/** Continues a session with another agent, in the same worktree. The conversation is carried over as text. */
export function handOff(
  { execution }: ReviewDeps,
  session: Session,
  successor: Successor & { prompt?: string | undefined },
): Promise<Run> {
  return execution.runs.start({ ...successor, prompt: successor.prompt ?? GO_ON, sessionId: session.id });
}
