import { toGigaError } from "../../../core/errors.ts";
import { type Asker, type BacklogContext, tipOf } from "../context.ts";
import type { Plan } from "../models.ts";
import { limitsFor } from "../settings.ts";
import { isFinished } from "../tidying/releasing.ts";
import { branchesFor } from "../working/planning.ts";
import { proposalsOf } from "./proposals.ts";

/** A person is waiting, and a check that takes longer has not passed already. */
const MAX_CHECK_SECONDS = 120;

type Trial = Plan["trial"];

async function tryOnBase(
  context: BacklogContext,
  commands: readonly string[],
  last: Trial,
  asker: Asker,
): Promise<Trial> {
  const { deps, store } = context;
  const { project } = store;
  const { onto, base } = await branchesFor(context, {});
  const commit = await tipOf(context, base);
  const known = last.commit === commit ? last.results : [];
  const results = known.filter(({ command }) => commands.includes(command));
  const tree = await deps.projects.trees(project).lookUp(`${commit}^{tree}`);
  const timeoutSeconds = Math.min(limitsFor(context, {}).checkSeconds, MAX_CHECK_SECONDS);
  const trial = { project, onto, tree, parent: commit, landingIds: [], env: asker.env };
  try {
    for (const command of commands.filter((one) => !known.some((result) => result.command === one))) {
      const request = { ...trial, checks: [command], alone: { permissions: "sandbox" as const, timeoutSeconds } };
      results.push({ command, passes: !(await deps.landings.tryTree(request, asker.signal)) });
    }
  } finally {
    if (isFinished(context)) await deps.landings.releaseWorktree(project, onto);
  }
  return { commit, results, problem: null };
}

/** Runs the proposals' checks on the base branch, each once. One that passes there cannot say that its task is done. */
export async function tryChecks(context: BacklogContext, plan: Plan, asker: Asker): Promise<Trial> {
  const commands = [...new Set(proposalsOf(context.store, plan).flatMap(({ settings }) => settings.checks ?? []))];
  if (commands.length === 0) return { ...plan.trial, problem: null };
  return tryOnBase(context, commands, plan.trial, asker).catch((thrown: unknown) => {
    const error = toGigaError(thrown);
    if (asker.signal.aborted || error.code === "internal" || error.code === "service_unavailable") throw thrown;
    return { commit: "", results: [], problem: error.toJSON() };
  });
}
