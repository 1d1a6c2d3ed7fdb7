import * as z from "zod";
import type { SessionEvent } from "../../contracts/events.ts";
import { CheckResult, type Run } from "../../contracts/execution.ts";
import { Proof } from "../../contracts/proof.ts";
import { GigaError } from "../../core/errors.ts";
import { keepEnd } from "../../core/text.ts";
import type { Session, Sessions } from "../../sessions/api.ts";
import type { ExecutionDeps } from "../context.ts";
import { latestJudged } from "../proof/judged.ts";
import { checksFor } from "./planning.ts";

export type ResultDeps = Pick<ExecutionDeps, "sessions" | "projects" | "userConfig">;

const MAX_OUTPUT_LENGTH = 64 * 1024;
const PAGE_SIZE = 2000;

export interface CheckWithOutput extends CheckResult {
  /** Its last 64 KiB, redacted. */
  output: string;
}

export const SessionChecks = z.object({
  commands: z.array(z.string()).describe("What running the checks again would run"),
  tree: z.string().nullable().describe("The git tree of the files as they are now. Null when no result names one"),
  latest: z
    .object({
      runId: z.string(),
      finishedAt: z.string().nullable(),
      checks: z.array(CheckResult),
      passed: z.boolean(),
      stale: z.boolean().describe("The files have changed since, so the result no longer speaks for them"),
    })
    .nullable(),
  proof: Proof.nullable().describe("What was found about the files as they are now"),
});
export type SessionChecks = z.infer<typeof SessionChecks>;

/** A finished run's events. It reads only that run's part of the log. */
export function* eventsOf(sessions: Pick<Sessions, "eventPage">, run: Run): Generator<SessionEvent> {
  let after = run.firstSeq - 1;
  for (;;) {
    const { items, nextCursor } = sessions.eventPage(run.sessionId, { after, limit: PAGE_SIZE });
    for (const event of items) {
      after = event.seq;
      if (event.runId !== run.id) continue;
      if (event.type === "run.finished") return;
      yield event;
    }
    if (nextCursor === null) return;
  }
}

export function checksWithOutput(
  sessions: Pick<Sessions, "eventPage">,
  run: Run,
  limit = MAX_OUTPUT_LENGTH,
): CheckWithOutput[] {
  const checks: CheckWithOutput[] = [];
  let output = "";
  for (const { type, data } of eventsOf(sessions, run)) {
    if (type === "check.started") output = "";
    if (type === "check.output") output = keepEnd(output + data.text, limit);
    if (type === "check.finished") checks.push({ ...CheckResult.parse(data), output });
  }
  return checks;
}

/** The last 64 KiB of each, redacted. */
export function programStreams(sessions: Pick<Sessions, "eventPage">, run: Run): Record<"stdout" | "stderr", string> {
  const streams = { stdout: "", stderr: "" };
  let callId: string | undefined;
  for (const { type, data } of eventsOf(sessions, run)) {
    if (type === "tool.started" && data.kind === "command") callId = data.id;
    if (type !== "tool.output" || data.id !== callId) continue;
    const name = data.stream ?? "stdout";
    streams[name] = keepEnd(streams[name] + data.text, MAX_OUTPUT_LENGTH);
  }
  return streams;
}

/** Empty when they cannot be known, which asking to run them then explains. */
function presentChecks({ sessions, projects, userConfig }: ResultDeps, { id, project }: Session): string[] {
  try {
    const { config } = projects.trust.policyOf(project);
    return checksFor({ previous: sessions.latestTurn(id), project: config, user: userConfig() });
  } catch (error) {
    if (error instanceof GigaError) return [];
    throw error;
  }
}

/** A result belongs to the tree that it ran on, so it is compared with the files as they are now. */
export async function checksOfSession(deps: ResultDeps, session: Session): Promise<SessionChecks> {
  const commands = presentChecks(deps, session);
  const runs = deps.sessions.runsOf(session.id).filter(({ id }) => !session.rewound.includes(id));
  const judged = Proof.safeParse(latestJudged(deps.sessions, session)).data;
  const run = runs.findLast(({ checks }) => checks.length > 0);
  const checkedTree = run?.checks[0]?.tree;
  const tree = checkedTree || judged ? await deps.projects.workspaces.currentTree(session) : null;
  const proof = judged?.judgedTree === tree ? judged : null;
  if (!run) return { commands, tree, latest: null, proof };

  const { id: runId, finishedAt, checks } = run;
  const passed = checks.every((check) => check.passed);
  const stale = checkedTree !== undefined && tree !== checkedTree;
  return { commands, tree, latest: { runId, finishedAt, checks, passed, stale }, proof };
}
