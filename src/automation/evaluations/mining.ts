import * as z from "zod";
import { GigaError } from "../../core/errors.ts";
import { putAway } from "../arena/arena.ts";
import type { Definitions } from "../definitions.ts";
import { commandRun, type Flow } from "../flow.ts";
import { type Automation, type AutomationDeps, isTestFile } from "../models.ts";

export interface MiningSpec {
  command: string;
  wanted: number;
  commits: { commit: string; message: string; tests: string[] }[];
  setup?: string | undefined;
}

export const Mined = z.object({
  path: z.string().nullable(),
  kept: z.array(z.string()),
  rejected: z.array(z.object({ commit: z.string(), reason: z.string() })),
});
export type Mined = z.infer<typeof Mined>;

export function minedOf({ runtime: { records } }: AutomationDeps, { id }: Automation): Mined {
  const verdicts = [...records.journal(id, "show/commit/")] as [string, string | null][];
  return {
    path: (records.recall(id, "show/path") as string | undefined) ?? null,
    kept: verdicts.flatMap(([commit, reason]) => (reason ? [] : commit)),
    rejected: verdicts.flatMap(([commit, reason]) => (reason ? { commit, reason } : [])),
  };
}

/** The recent commits that changed both code and tests. */
export async function candidateCommits(
  { projects }: AutomationDeps,
  root: string,
  limit: number,
): Promise<MiningSpec["commits"]> {
  return (await projects.history.recent(root, limit)).flatMap(({ commit, message, paths }) => {
    const tests = paths.filter(isTestFile);
    const changesCode = paths.some((path) => !isTestFile(path) && !/\.(md|txt|rst)$/.test(path));
    return tests.length > 0 && changesCode && message ? { commit, message, tests } : [];
  });
}

async function whyUnfit(
  flow: Flow,
  { command }: MiningSpec,
  { commit, tests }: MiningSpec["commits"][number],
): Promise<string | null> {
  const { deps, record } = flow;
  const at = (base: string, checks: string[]) => ({
    prompt: `Trying ${base}`,
    agent: "echo",
    cwd: record.project,
    base,
    checks,
    fixAttempts: 0,
    timeoutSeconds: 1800,
  });
  const after = await flow.run(`${commit}/after`, at(commit, [command]));
  await putAway(deps, after.sessionId);
  if (after.error) return "its tests do not pass after it";
  const prepared = await flow.run(`${commit}/parent`, at(`${commit}^`, []));
  if (!prepared.error)
    await flow.once(`${commit}/tests`, () =>
      deps.projects.history.placeFiles(record.project, commit, tests, prepared.workspace),
    );
  const before = prepared.error
    ? prepared
    : await flow.run(`${commit}/before`, {
        ...commandRun(prepared.sessionId, "Trying its tests", [command]),
        timeoutSeconds: 1800,
      });
  await putAway(deps, before.sessionId);
  if (before.error?.code === "check_failed") return null;
  return before.error ? "its parent cannot be tested" : "its tests pass without it";
}

export function createMiner(definitions: Definitions): (flow: Flow, spec: MiningSpec) => Promise<void> {
  return async (flow, spec) => {
    const kept: MiningSpec["commits"] = [];
    for (const candidate of spec.commits) {
      if (kept.length === spec.wanted) break;
      const reason = await flow.once(candidate.commit, () => whyUnfit(flow, spec, candidate));
      flow.show(`commit/${candidate.commit}`, reason, true);
      if (!reason) kept.push(candidate);
    }
    if (kept.length === 0)
      throw new GigaError("not_found", {
        message: "No commit has tests that fail before it and pass after it.",
        remedy: "Look further back with --commits, or give another --check.",
      });
    const cases = kept.map(({ commit, message, tests }) => ({
      id: `commit-${commit.slice(0, 8)}`,
      prompt: message,
      commit,
      tests,
      graders: [{ command: spec.command }],
    }));
    const file = { description: "Changes from this repository's own history.", setup: spec.setup, cases };
    flow.show(
      "path",
      await flow.once("write", () => definitions.create(flow.record.project, "evals", flow.record.name, file)),
    );
  };
}
