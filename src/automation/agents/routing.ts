import * as z from "zod";
import type { RunRequest } from "../../contracts/execution.ts";
import type { Environment } from "../../core/environment.ts";
import { type Message, say } from "../../core/messages/say.ts";
import type { Automation, AutomationDeps } from "../models.ts";

const EVIDENCE_LIMIT = 200;

const Scores = z.record(z.string(), z.object({ passed: z.int(), total: z.int() }));
type Scores = z.infer<typeof Scores>;

/** The Wilson score interval at 95%, which stays sensible for few trials and for rates near 0 or 1. */
export function confidenceInterval(passed: number, total: number): [low: number, high: number] {
  if (total === 0) return [0, 1];
  const rate = passed / total;
  const spread = 1.96 ** 2 / total;
  const margin = Math.sqrt(spread * rate * (1 - rate) + spread ** 2 / 4);
  return [
    Math.max(0, (rate + spread / 2 - margin) / (1 + spread)),
    Math.min(1, (rate + spread / 2 + margin) / (1 + spread)),
  ];
}

export function keepScores(
  { runtime }: AutomationDeps,
  { id, project }: Automation,
  results: { agent: string; passed: boolean }[],
): void {
  const scores: Scores = {};
  for (const { agent, passed } of results) {
    scores[agent] = { passed: (scores[agent]?.passed ?? 0) + Number(passed), total: (scores[agent]?.total ?? 0) + 1 };
  }
  runtime.records.put("scores", id, { project, active: false }, scores);
}

/** The ready agent whose pass rate here is surest to be high, with the reason in words. */
export async function routeAgent(
  deps: AutomationDeps,
  root: string,
  env: Environment,
  settingsOf: (name: string) => Promise<Partial<RunRequest>>,
): Promise<Partial<RunRequest>> {
  const totals = new Map<string, Scores[string]>();
  for (const stored of deps.runtime.records.list("scores", { project: root, limit: EVIDENCE_LIMIT })) {
    const scores = Scores.parse(stored);
    for (const [agent, { passed, total }] of Object.entries(scores)) {
      totals.set(agent, {
        passed: passed + (totals.get(agent)?.passed ?? 0),
        total: total + (totals.get(agent)?.total ?? 0),
      });
    }
  }
  const surety = ({ passed, total }: Scores[string]): number => confidenceInterval(passed, total)[0];
  const ranked = [...totals]
    .filter(([name, { passed }]) => passed > 0 && name !== "auto")
    .sort(([, a], [, b]) => surety(b) - surety(a));
  for (const [name, { passed, total }] of ranked) {
    const settings = await settingsOf(name).catch(() => undefined);
    if (settings && (await deps.execution.readiness.isReady(settings, env))) {
      return { ...settings, ...because(say("automation.choseAgent", { name, passed, total })) };
    }
  }
  return because(say("automation.choseDefault"));
}

function because(why: Message) {
  return { routing: why.message, routingMessage: why };
}
