import * as z from "zod";
import { Message } from "../../contracts/serialization.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { confidenceInterval } from "../agents/routing.ts";
import { openJournal } from "../journal.ts";
import type { Automation, AutomationDeps } from "../models.ts";

export const Trial = z.object({
  case: z.string(),
  agent: z.string(),
  repetition: z.int(),
  runId: z.string(),
  sessionId: z.string(),
  failure: z.string().nullable().describe("Null when it passed"),
  failureMessage: Message.optional(),
  durationMs: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable(),
});
export type Trial = z.infer<typeof Trial>;

const Cell = z.object({ case: z.string(), agent: z.string(), passed: z.int(), total: z.int() });
type Cell = z.infer<typeof Cell>;

export const Baseline = z.array(Cell).default([]);

export const Evaluation = z.object({
  agents: z.array(
    Cell.omit({ case: true }).extend({
      rate: z.number(),
      interval: z.tuple([z.number(), z.number()]).describe("Wilson, 95%"),
      flakyCases: z.int().describe("Passed in some repetitions and failed in others"),
      durationMs: z.number(),
      tokens: z.number(),
      costUsd: z.number().nullable(),
      baselineRate: z.number().nullable(),
      baselineChange: z.number().nullable().describe("Of its rate, over the cases that the baseline has too"),
    }),
  ),
  cells: z.array(Cell),
  regressions: z.array(z.string()),
  regressionMessages: z.array(Message),
  regressedCells: z.array(Cell).describe("Those that always passed in the baseline, and now never do"),
  isBaseline: z.boolean().describe("Later runs are compared with this one"),
  trials: z.array(Trial),
});
export type Evaluation = z.infer<typeof Evaluation>;

const keyOf = (cell: Pick<Cell, "case" | "agent">): string => `${cell.case} ${cell.agent}`;
const sum = <T>(items: readonly T[], figure: (item: T) => number): number =>
  items.reduce((total, item) => total + figure(item), 0);

function cellsOf(trials: readonly Trial[]): Cell[] {
  const cells = new Map<string, Cell>();
  for (const trial of trials) {
    const { passed = 0, total = 0 } = cells.get(keyOf(trial)) ?? {};
    cells.set(keyOf(trial), {
      case: trial.case,
      agent: trial.agent,
      passed: passed + Number(trial.failure === null),
      total: total + 1,
    });
  }
  return [...cells.values()];
}

export const baselineId = ({ project, name }: Pick<Automation, "project" | "name">): string => `${project} ${name}`;

/** A regression is a case that always passed and now never does, or a rate whose whole interval is below the baseline's. */
export function evaluationOf(
  { runtime: { records } }: Pick<AutomationDeps, "runtime">,
  record: Automation,
): Evaluation {
  const journal = openJournal(records, record);
  const trials = [...journal.readAll("show/trial/", Trial).values()];
  const cells = cellsOf(trials);
  const baseline = new Map(journal.spec(z.object({ baseline: Baseline })).baseline.map((cell) => [keyOf(cell), cell]));
  const regressedCells = cells.filter((cell) => {
    const before = baseline.get(keyOf(cell));
    return before && before.passed === before.total && cell.passed === 0;
  });
  const regressionMessages = regressedCells.map((cell) =>
    say("evals.caseRegressed", { agent: cell.agent, name: cell.case }),
  );
  const agents = [...new Set(trials.map(({ agent }) => agent))].map((agent) => {
    const own = trials.filter((trial) => trial.agent === agent);
    const ownCells = cells.filter((cell) => cell.agent === agent);
    const passed = sum(ownCells, (cell) => cell.passed);
    const total = own.length;
    // Only the cases that both runs have are compared.
    const shared = ownCells.filter((cell) => baseline.has(keyOf(cell)));
    const before = shared.flatMap((cell) => baseline.get(keyOf(cell)) ?? []);
    const baselineRate =
      before.length > 0 ? sum(before, (cell) => cell.passed) / sum(before, (cell) => cell.total) : null;
    const sharedPassed = sum(shared, (cell) => cell.passed);
    const sharedTotal = sum(shared, (cell) => cell.total);
    if (baselineRate !== null && confidenceInterval(sharedPassed, sharedTotal)[1] < baselineRate - 1e-9) {
      regressionMessages.push(say("evals.rateFell", { agent }));
    }
    return {
      agent,
      passed,
      total,
      rate: passed / total,
      interval: confidenceInterval(passed, total),
      baselineRate,
      baselineChange: baselineRate === null ? null : sharedPassed / sharedTotal - baselineRate,
      flakyCases: ownCells.filter((cell) => cell.passed > 0 && cell.passed < cell.total).length,
      durationMs: sum(own, (trial) => trial.durationMs),
      tokens: sum(own, (trial) => trial.tokens),
      costUsd: own.some(({ costUsd }) => costUsd === null) ? null : sum(own, (trial) => trial.costUsd ?? 0),
    };
  });
  const isBaseline = records.get("baseline-source", baselineId(record)) === record.id;
  const regressions = regressionMessages.map(({ message }) => message);
  return { agents, cells, regressions, regressionMessages, regressedCells, isBaseline, trials };
}

/** Half of an evaluation would leave the other half's cases with nothing to regress from. */
export function pinBaseline(deps: Pick<AutomationDeps, "runtime">, record: Automation): void {
  const { id, project, done, total } = record;
  if (done < total) {
    throw new GigaError("conflict", say("evals.unfinishedBaseline", { id, done, total }));
  }
  const { records } = deps.runtime;
  const about = { project, active: false };
  records.put("baseline", baselineId(record), about, evaluationOf(deps, record).cells);
  records.put("baseline-source", baselineId(record), about, id);
}
