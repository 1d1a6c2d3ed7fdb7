import { setImmediate as yieldToOthers } from "node:timers/promises";
import * as z from "zod";
import type { Run } from "../contracts/execution.ts";
import { AccountLimits } from "../contracts/limits.ts";
import { type Clock, DAY_MS } from "../core/clock.ts";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import type { Execution } from "../execution/api.ts";
import { isCopy, type Sessions, type Spending } from "../sessions/api.ts";

const PAGE_SIZE = 200;

const Totals = z.object({
  runs: z.int(),
  failed: z.int().describe("Runs that failed or were interrupted"),
  inputTokens: z.number().describe("Cached tokens included"),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().nullable().describe("The sum of what agents reported; null when none did"),
  unpricedRuns: z.int().describe("Runs that used tokens and reported no cost"),
  durationMs: z.number(),
});
type Totals = z.infer<typeof Totals>;

const Groups = z.array(z.object({ key: z.string(), ...Totals.shape }));

export const UsageReport = z.object({
  total: Totals,
  byDay: Groups.describe("Every day of the period, oldest first"),
  byAgent: Groups,
  byProject: Groups,
  limits: z.array(AccountLimits).describe("As they are now, whatever the period and the project"),
});
export type UsageReport = z.infer<typeof UsageReport>;

interface UsageFilter {
  /** Calendar days, today included. */
  days: number;
  timeZone?: string | undefined;
  project?: string | undefined;
  agent?: string | undefined;
}

const NOTHING: Totals = {
  runs: 0,
  failed: 0,
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  costUsd: null,
  unpricedRuns: 0,
  durationMs: 0,
};

function add(totals: Totals, { usage, status, startedAt, finishedAt }: Spending): Totals {
  const unpriced = usage.costUsd === null && usage.inputTokens + usage.outputTokens > 0;
  return {
    runs: totals.runs + 1,
    failed: totals.failed + Number(status === "failed" || status === "interrupted"),
    inputTokens: totals.inputTokens + usage.inputTokens,
    cachedTokens: totals.cachedTokens + usage.cachedTokens,
    outputTokens: totals.outputTokens + usage.outputTokens,
    costUsd: usage.costUsd === null ? totals.costUsd : Number(((totals.costUsd ?? 0) + usage.costUsd).toFixed(6)),
    unpricedRuns: totals.unpricedRuns + Number(unpriced),
    durationMs: totals.durationMs + (startedAt && finishedAt ? Date.parse(finishedAt) - Date.parse(startedAt) : 0),
  };
}

/** Gives the date, as YYYY-MM-DD, that a moment has in the zone. */
function calendarOf(timeZone: string | undefined): (time: number) => string {
  try {
    return new Intl.DateTimeFormat("sv", { timeZone }).format;
  } catch {
    throw new GigaError("invalid_input", say("input.notTimeZone", { timeZone }));
  }
}

async function* newestFirst(sessions: Sessions, { project, agent }: UsageFilter): AsyncGenerator<Run> {
  for (let cursor: string | undefined | null; cursor !== null; await yieldToOthers()) {
    const page = sessions.listRuns({ project, agent, cursor, limit: PAGE_SIZE });
    cursor = page.nextCursor;
    yield* page.items;
  }
}

export async function reportUsage(
  { sessions, clock, execution }: { sessions: Sessions; clock: Clock; execution: Pick<Execution, "runs"> },
  filter: UsageFilter,
): Promise<UsageReport> {
  const dayOf = calendarOf(filter.timeZone);
  const today = Date.parse(dayOf(clock.now()));
  const days = Array.from({ length: filter.days }, (_, index) =>
    new Date(today - (filter.days - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const byDay = new Map(days.map((day) => [day, NOTHING]));
  const byAgent = new Map<string, Totals>();
  const byProject = new Map<string, Totals>();
  let total = NOTHING;
  const [firstDay = ""] = days;

  function count(run: Spending, day: string): void {
    const addTo = (groups: Map<string, Totals>, key: string) => groups.set(key, add(groups.get(key) ?? NOTHING, run));
    total = add(total, run);
    addTo(byDay, day);
    addTo(byAgent, run.agent);
    addTo(byProject, run.project);
  }

  for await (const run of newestFirst(sessions, filter)) {
    const day = dayOf(Date.parse(run.createdAt));
    if (day < firstDay) break;
    if (!isCopy(run, sessions.session(run.sessionId))) count(run, day);
  }
  // A day earlier, because the period's first day may begin in the month before by UTC.
  for (const run of sessions.spendingOfDeleted(new Date(Date.parse(firstDay) - DAY_MS).toISOString())) {
    const day = dayOf(Date.parse(run.createdAt));
    const { project = run.project, agent = run.agent } = filter;
    if (day >= firstDay && run.project === project && run.agent === agent) count(run, day);
  }

  const listed = (groups: Map<string, Totals>) => [...groups].map(([key, totals]) => ({ key, ...totals }));
  const tokens = ({ inputTokens, outputTokens }: Totals): number => inputTokens + outputTokens;
  const ranked = (groups: Map<string, Totals>) => listed(groups).sort((a, b) => tokens(b) - tokens(a));
  return {
    total,
    byDay: listed(byDay),
    byAgent: ranked(byAgent),
    byProject: ranked(byProject),
    limits: execution.runs.limits(),
  };
}
