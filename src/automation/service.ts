import * as z from "zod";
import type { RunRequest } from "../contracts/execution.ts";
import type { Decision, InboxItem } from "../contracts/permissions.ts";
import type { Environment } from "../core/environment.ts";
import { errorFromBody, GigaError } from "../core/errors.ts";
import { idRange } from "../core/ids.ts";
import { AGENTS } from "./agents/definition.ts";
import { Arena, arenaOf, runArena } from "./arena/arena.ts";
import { nextRound, pickWinner } from "./arena/rounds.ts";
import { type AttentionItem, listAttention, markSeen } from "./attention/service.ts";
import { startWebhook } from "./attention/webhook.ts";
import { createDefinitions, type Definitions } from "./definitions.ts";
import { createEngine, type Engine } from "./engine.ts";
import { runEvaluation } from "./evaluations/evaluation.ts";
import { createMiner, Mined, minedOf } from "./evaluations/mining.ts";
import { Evaluation, evaluationOf, pinBaseline } from "./evaluations/summary.ts";
import type { AutomationPlan, Flow } from "./flow.ts";
import { type DefinitionListing, type ListedKind, listDefinitions } from "./listings.ts";
import { Automation, type AutomationDeps, type AutomationKind } from "./models.ts";
import { createPlanner, type Planner, refuseSecrets } from "./planner.ts";
import { createScheduler, type Scheduler } from "./schedules/scheduler.ts";
import { WORKFLOWS } from "./workflows/definition.ts";
import { runWorkflow, WorkflowRun, workflowOf } from "./workflows/workflow.ts";

export const AutomationView = z.object({
  ...Automation.shape,
  ...WorkflowRun.partial().shape,
  ...Arena.partial().shape,
  ...Evaluation.partial().shape,
  ...Mined.partial().shape,
});
export type AutomationView = z.infer<typeof AutomationView>;

export interface AutomationService {
  definitions: Definitions;
  planner: Planner;
  engine: Engine;
  scheduler: Scheduler;
  listDefinitions(root: string, kind: ListedKind): Promise<DefinitionListing[]>;
  /** Starts what `plan` makes with the planner. With `on`, workers that have this label do its runs. */
  launch(
    where: { env: Environment; on?: string | undefined },
    plan: (planner: Planner) => Promise<AutomationPlan>,
  ): Promise<Automation>;
  /** An automation with all that its kind has to show. */
  view(typed: string): AutomationView;
  pickWinner(typed: string, run: string): AutomationView;
  /** A new round of an arena, in the same sessions. */
  followUp(typed: string, prompt: string, env: Environment): Promise<Automation>;
  pinBaseline(typed: string): AutomationView;
  inbox(): InboxItem[];
  /** Answers a workflow's approval step. Gives nothing when the id is not one. */
  answerStep(typed: string, decision: Omit<Decision, "by">): InboxItem | undefined;
  attention(): AttentionItem[];
  markSeen(ids?: readonly string[]): string[];
  start(): void;
  stop(): Promise<void>;
}

async function runTask(flow: Flow, request: RunRequest): Promise<void> {
  const run = await flow.run("task", request);
  flow.show("session", run.sessionId, true);
  if (run.error) throw errorFromBody(run.error);
}

const taskOf = ({ sessions, runtime }: AutomationDeps, { id }: Automation): { sessionId: string | null } => ({
  sessionId: sessions.run(String(runtime.records.recall(id, "latest/task")))?.sessionId ?? null,
});

const RUNNERS = { workflow: runWorkflow, arena: runArena, eval: runEvaluation, task: runTask };
const VIEWS = { workflow: workflowOf, arena: arenaOf, eval: evaluationOf, mining: minedOf, task: taskOf };

export function requireKind(record: Automation, kind: AutomationKind, { ended = false } = {}): Automation {
  if (record.kind !== kind)
    throw new GigaError("invalid_input", {
      message: `${record.id} is no ${kind}.`,
      remedy: `See \`giga ${kind} history\`.`,
    });
  if (ended && !record.finishedAt)
    throw new GigaError("session_busy", {
      message: `${record.id} has not ended.`,
      remedy: `\`giga ${kind} wait\` waits for it.`,
    });
  return record;
}

export function createAutomation(deps: AutomationDeps): AutomationService {
  const { records } = deps.runtime;
  const definitions = createDefinitions(deps, {
    agents: Object.keys(AGENTS.builtIn ?? {}),
    workflows: Object.keys(WORKFLOWS.builtIn ?? {}),
  });
  const planner = createPlanner(deps, definitions);
  const engine = createEngine(deps, { ...RUNNERS, mining: createMiner(definitions) });
  const scheduler = createScheduler({
    ...deps,
    records,
    definitions,
    engine,
    roots: deps.projects.trust.roots,
    prepare: planner.scheduled,
  });
  const inbox = (): InboxItem[] => [
    ...deps.runtime.inbox.list(),
    ...Array.from(engine.gates.values(), ({ item }) => item),
  ];
  const attention = (): AttentionItem[] => listAttention(deps, inbox(), engine.list({ limit: 100 }));

  const ended = (typed: string, kind: AutomationKind): Automation =>
    requireKind(engine.get(typed), kind, { ended: true });

  function view(typed: string): AutomationView {
    const record = engine.get(typed);
    return { ...record, ...VIEWS[record.kind](deps, record) };
  }

  return {
    ...{ definitions, planner, engine, scheduler, view, inbox, attention },
    listDefinitions: (root, kind) => listDefinitions(definitions, root, kind),
    launch: async ({ env, on }, plan) => engine.start({ ...(await plan(planner.on(on))), on }, env),
    pickWinner(typed, run) {
      const record = ended(typed, "arena");
      pickWinner(deps, record, run);
      return view(record.id);
    },
    async followUp(typed, prompt, env) {
      const record = ended(typed, "arena");
      await refuseSecrets(deps, record.project, prompt, env);
      return engine.start({ ...nextRound(deps, record, prompt), on: record.on }, env);
    },
    pinBaseline(typed) {
      const record = ended(typed, "eval");
      pinBaseline(deps, record);
      return view(record.id);
    },
    answerStep(typed, decision) {
      const [gate, other] = [...engine.gates.values()].filter(({ item }) =>
        item.id.startsWith(idRange("ask", typed)[0]),
      );
      const isAlsoAnAgents = deps.runtime.inbox.list().some(({ id }) => id.startsWith(idRange("ask", typed)[0]));
      if (!gate) return undefined;
      if (other || isAlsoAnAgents)
        throw new GigaError("ambiguous_id", {
          message: `${typed} matches several requests.`,
          remedy: "Type more of the id.",
        });
      gate.answer({ ...decision, by: "user" });
      return gate.item;
    },
    markSeen(ids = attention().flatMap(({ id, kind }) => (kind === "waiting" ? [] : id))) {
      const own = ids.filter((id) => id.startsWith("auto_"));
      for (const id of own) engine.markSeen(id);
      return [
        ...own,
        ...markSeen(
          deps,
          ids.filter((id) => !own.includes(id)),
        ),
      ];
    },
    start() {
      const poke = startWebhook(deps, attention);
      for (const { watch } of [deps.sessions, engine]) watch(poke);
      engine
        .recover()
        .then(scheduler.tick, (error) => deps.logger.error("Could not take up unfinished automation", error));
    },
    stop() {
      scheduler.stop();
      return engine.stop();
    },
  };
}
