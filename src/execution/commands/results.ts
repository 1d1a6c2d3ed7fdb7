import * as z from "zod";
import { CheckResult, type Run } from "../../contracts/execution.ts";
import { GigaError } from "../../core/errors.ts";
import { keepEnd } from "../../core/text.ts";
import type { Session, Sessions } from "../../sessions/api.ts";
import type { ExecutionDeps } from "../context.ts";
import { checksFor } from "./planning.ts";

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
});
export type SessionChecks = z.infer<typeof SessionChecks>;

/** Each check that a finished run ran, with its output. It reads only that run's part of the log. */
export function checksWithOutput(sessions: Pick<Sessions, "eventPage">, run: Run): CheckWithOutput[] {
  const checks: CheckWithOutput[] = [];
  let output = "";
  let after = run.firstSeq - 1;
  for (;;) {
    const { items, nextCursor } = sessions.eventPage(run.sessionId, { after, limit: PAGE_SIZE });
    for (const { seq, runId, type, data } of items) {
      after = seq;
      if (runId !== run.id) continue;
      if (type === "run.finished") return checks;
      if (type === "check.started") output = "";
      if (type === "check.output") output = keepEnd(output + data.text, MAX_OUTPUT_LENGTH);
      if (type === "check.finished") checks.push({ ...CheckResult.parse(data), output });
    }
    if (nextCursor === null) return checks;
  }
}

/** Empty when they cannot be known, which asking to run them then explains. */
function presentChecks({ sessions, projects, userConfig }: ExecutionDeps, { id, project }: Session): string[] {
  try {
    const { config } = projects.trust.policyOf(project);
    return checksFor({ previous: sessions.latestTurn(id), project: config, user: userConfig() });
  } catch (error) {
    if (error instanceof GigaError) return [];
    throw error;
  }
}

/** A result belongs to the tree that it ran on, so it is compared with the files as they are now. */
export async function checksOfSession(deps: ExecutionDeps, session: Session): Promise<SessionChecks> {
  const commands = presentChecks(deps, session);
  const run = deps.sessions
    .runsOf(session.id)
    .findLast(({ id, checks }) => checks.length > 0 && !session.rewound.includes(id));
  if (!run) return { commands, tree: null, latest: null };

  const { id: runId, finishedAt, checks } = run;
  const checkedTree = checks[0]?.tree;
  const tree = checkedTree ? await deps.projects.workspaces.currentTree(session) : null;
  const passed = checks.every((check) => check.passed);
  const stale = tree !== null && tree !== checkedTree;
  return { commands, tree, latest: { runId, finishedAt, checks, passed, stale } };
}
