import * as z from "zod";
import type { CommandRequest } from "../../contracts/execution.ts";
import { Message } from "../../contracts/serialization.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { matcherOf } from "../../core/path-patterns.ts";
import type { Definitions } from "../definitions.ts";
import type { Flow, Script } from "../flow.ts";
import { openJournal } from "../journal.ts";
import type { Automation, AutomationDeps } from "../models.ts";

const TRIAL_SECONDS = 1800;

const MiningSpec = z.object({
  command: z.string(),
  wanted: z.int(),
  commits: z.array(z.object({ commit: z.string(), message: z.string(), tests: z.array(z.string()) })),
  setup: z.string().optional(),
});
export type MiningSpec = z.infer<typeof MiningSpec>;

/** Why a commit makes no case. Null when it makes one. */
const Verdict = Message.nullable();

export const Mined = z.object({
  path: z.string().nullable(),
  kept: z.array(z.string()),
  rejected: z.array(z.object({ commit: z.string(), reason: z.string(), reasonMessage: Message })),
});
export type Mined = z.infer<typeof Mined>;

function minedOf({ runtime }: AutomationDeps, record: Automation): Mined {
  const journal = openJournal(runtime.records, record);
  const verdicts = [...journal.readAll("show/commit/", Verdict)];
  return {
    path: journal.read("show/path", z.string()) ?? null,
    kept: verdicts.flatMap(([commit, reason]) => (reason ? [] : commit)),
    rejected: verdicts.flatMap(([commit, why]) => (why ? { commit, reason: why.message, reasonMessage: why } : [])),
  };
}

/** The recent commits that changed both code and tests. */
export async function candidateCommits(
  { projects }: AutomationDeps,
  root: string,
  limit: number,
): Promise<MiningSpec["commits"]> {
  const isTestFile = matcherOf(projects.trust.policyOf(root).config.test_files);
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
): Promise<Message | null> {
  const { deps, record } = flow;
  const at = (base: string, checks: string[]): CommandRequest => ({
    label: say("evals.tryingLabel", { base }),
    cwd: record.project,
    base,
    checks,
    timeoutSeconds: TRIAL_SECONDS,
  });
  const after = await flow.command(`${commit}/after`, at(commit, [command]));
  await deps.execution.sessions.archive(after.sessionId);
  if (after.error) return say("evals.failsAfter");
  let before = await flow.command(`${commit}/parent`, at(`${commit}^`, []));
  if (!before.error) {
    const { sessionId, workspace } = before;
    await flow.once(`${commit}/tests`, () =>
      deps.projects.history.placeFiles(record.project, commit, tests, workspace),
    );
    before = await flow.command(`${commit}/before`, {
      sessionId,
      label: say("evals.tryingTestsLabel"),
      checks: [command],
      timeoutSeconds: TRIAL_SECONDS,
      untrusted: true,
    });
  }
  await deps.execution.sessions.archive(before.sessionId);
  if (before.error?.code === "check_failed") return null;
  return before.error ? say("evals.parentUntestable") : say("evals.passesWithout");
}

async function mine(flow: Flow, definitions: Definitions): Promise<void> {
  const spec = flow.journal.spec(MiningSpec);
  const kept: MiningSpec["commits"] = [];
  for (const candidate of spec.commits) {
    if (kept.length === spec.wanted) break;
    const reason = await flow.remember(candidate.commit, Verdict, () => whyUnfit(flow, spec, candidate));
    flow.show(`commit/${candidate.commit}`, reason, true);
    if (!reason) kept.push(candidate);
  }
  if (kept.length === 0) {
    throw new GigaError("not_found", say("evals.nothingMined"));
  }
  const cases = kept.map(({ commit, message, tests }) => ({
    id: `commit-${commit.slice(0, 8)}`,
    prompt: message,
    commit,
    tests,
    graders: [{ command: spec.command }],
  }));
  const file = { description: "Changes from this repository's own history.", setup: spec.setup, cases };
  const { project, name } = flow.record;
  flow.show("path", await flow.remember("write", z.string(), () => definitions.create(project, "evals", name, file)));
}

export function createMiner(definitions: Definitions): Script<Mined> {
  return { run: (flow) => mine(flow, definitions), view: minedOf };
}
