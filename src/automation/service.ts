import * as z from "zod";
import type { CleanUpOptions } from "../contracts/clean-up.ts";
import type { Decision } from "../contracts/permissions.ts";
import { withoutTwins } from "../contracts/twins.ts";
import { type Environment, portableEnvironment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { say, word } from "../core/messages/say.ts";
import type { Resolved } from "../execution/api.ts";
import { AGENTS } from "./agents/definition.ts";
import { ARENA, Arena } from "./arena/arena.ts";
import { nextRound, pickWinner } from "./arena/rounds.ts";
import { markLandingSeen, unseenLandings } from "./attention/landings.ts";
import { listHappenings } from "./attention/news.ts";
import { type AttentionItem, listAttention, markSeen } from "./attention/service.ts";
import { startWebhook } from "./attention/webhook.ts";
import { createDefinitions, type Definitions } from "./definitions.ts";
import { createEditing, type Editing } from "./editing/service.ts";
import { createEngine, type Engine } from "./engine.ts";
import { EVALUATION } from "./evaluations/evaluation.ts";
import { createMiner, Mined } from "./evaluations/mining.ts";
import { Evaluation, pinBaseline } from "./evaluations/summary.ts";
import type { AutomationPlan } from "./flow.ts";
import { type DefinitionListing, type ListedKind, listDefinitions } from "./listings.ts";
import { Automation, type AutomationDeps, type AutomationKind } from "./models.ts";
import { createPlanner, type Planner, refuseSecrets } from "./planner.ts";
import { scheduledStart } from "./schedules/definition.ts";
import { SCHEDULED_PROMPT } from "./schedules/prompt.ts";
import { createScheduler, type Scheduler } from "./schedules/scheduler.ts";
import { type AutomationSessions, createAutomationSessions } from "./sessions.ts";
import { projectsWithWaitingDecisions } from "./tasks/deciding/ledger.ts";
import { createFollowingScript, startFollowing } from "./tasks/proposing/following.ts";
import { withoutTaskEndings } from "./tasks/reporting/attention.ts";
import { type Backlog, type BacklogContexts, createBacklogContexts, openBacklog } from "./tasks/service.ts";
import { type CleanedTasks, cleanUpTasks } from "./tasks/tidying/cleaning.ts";
import { createBacklogScript } from "./tasks/working/start.ts";
import { WORKFLOWS } from "./workflows/definition.ts";

import { WorkflowRun } from "./workflows/models.ts";
import { WORKFLOW } from "./workflows/workflow.ts";

export const AutomationView = z.object({
  ...Automation.shape,
  ...WorkflowRun.partial().shape,
  ...Arena.partial().shape,
  ...Evaluation.partial().shape,
  ...Mined.partial().shape,
});
export type AutomationView = z.infer<typeof AutomationView>;

interface Place {
  project: string;
  env: Environment;
  on?: string | undefined;
}

export interface AutomationService {
  definitions: Definitions;
  editing: Editing;
  planner(place: Place): Planner;
  engine: Engine;
  scheduler: Scheduler;
  sessions: AutomationSessions;
  backlog(root: string): Backlog;
  /** Sees to the project's pull requests that are marked as followed. */
  follow(root: string, env: Environment): Automation;
  /** Removes old tasks of every project, or only says which. */
  cleanUpTasks(options: CleanUpOptions): Promise<CleanedTasks>;
  /** Tells of each change of a task, by its project. */
  watchTasks(listener: (root: string) => void): () => void;
  listDefinitions(root: string, kind: ListedKind): Promise<DefinitionListing[]>;
  /** Starts what `plan` makes with the planner. With `on`, workers that have this label do its runs. */
  launch(place: Place, plan: (planner: Planner) => Promise<AutomationPlan>): Promise<Automation>;
  /** An automation with all that its kind has to show. */
  view(typed: string): AutomationView;
  pickWinner(typed: string, run: string): AutomationView;
  /** A new round of an arena, in the same sessions. */
  followUp(typed: string, prompt: string, env: Environment): Promise<Automation>;
  pinBaseline(typed: string): AutomationView;
  /** Answers an inbox item. An interrupted workflow that asked it goes on, if the answer brings an environment. */
  respond(typed: string, decision: Omit<Decision, "by">, env?: Environment): Promise<Resolved>;
  attention(): AttentionItem[];
  markSeen(ids?: readonly string[]): string[];
  start(): void;
  stop(): Promise<void>;
}

export function requireKind(record: Automation, kind: AutomationKind, { ended = false } = {}): Automation {
  if (record.kind !== kind) {
    throw new GigaError("invalid_input", say("automation.otherKind", { id: record.id, kind: word(kind) }));
  }
  if (ended && !record.finishedAt) {
    throw new GigaError("session_busy", say("automation.notEnded", { id: record.id, kind }));
  }
  return record;
}

function scriptsOf(definitions: Definitions, backlogs: BacklogContexts) {
  return {
    workflow: WORKFLOW,
    arena: ARENA,
    eval: EVALUATION,
    mining: createMiner(definitions),
    prompt: SCHEDULED_PROMPT,
    backlog: createBacklogScript(backlogs.of),
    following: createFollowingScript(backlogs.of),
  };
}

export function createAutomation(deps: AutomationDeps): AutomationService {
  const { records } = deps.runtime;
  const definitions = createDefinitions(deps, {
    agents: Object.keys(AGENTS.builtIn ?? {}),
    workflows: Object.keys(WORKFLOWS.builtIn ?? {}),
  });
  const planner = (place: Place): Planner => createPlanner({ deps, definitions, ...place });
  const backlogs = createBacklogContexts(deps);
  const scripts = scriptsOf(definitions, backlogs);
  const engine = createEngine(deps, scripts);
  const backlog = (root: string): Backlog => openBacklog(backlogs.of(root), engine);
  const scheduler = createScheduler({
    ...deps,
    records,
    definitions,
    engine,
    roots: deps.projects.trust.roots,
    prepare: (root, name, file, env) =>
      file.tasks
        ? backlog(root).plan(scheduledStart(file, deps.clock.now()), env)
        : planner({ project: root, env }).scheduled(name, file),
  });

  const attention = (): AttentionItem[] =>
    withoutTaskEndings(
      listAttention(deps, withoutTwins(deps.runtime.inbox.list()), engine.list({ limit: 100 }), unseenLandings(deps)),
      backlogs,
    );

  const ended = (typed: string, kind: AutomationKind): Automation =>
    requireKind(engine.get(typed), kind, { ended: true });

  function view(typed: string): AutomationView {
    const record = engine.get(typed);
    return { ...record, ...scripts[record.kind].view(deps, record) };
  }

  return {
    definitions,
    editing: createEditing(deps, definitions),
    planner,
    engine,
    scheduler,
    sessions: createAutomationSessions(deps, engine),
    view,
    attention,
    backlog,
    follow: (root, env) => startFollowing(engine, root, env),
    cleanUpTasks: (options) => cleanUpTasks(backlogs.all(), options),
    watchTasks: backlogs.watch,
    listDefinitions: (root, kind) => listDefinitions(definitions, root, kind),
    launch: async (place, plan) => engine.start({ ...(await plan(planner(place))), on: place.on }, place.env),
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
    async respond(typed, decision, env) {
      const resolved = await deps.execution.controls.respond(typed, decision, env);
      const { item } = resolved;
      const asker = item.kind === "approval" && item.workflow ? deps.sessions.get(item.sessionId).workflow : undefined;
      if (env && asker?.status === "interrupted") engine.resume(asker.id, portableEnvironment(env));
      return resolved;
    },
    markSeen(ids = attention().flatMap(({ id, kind }) => (kind === "waiting" ? [] : id))) {
      const automationIds = ids.filter((id) => id.startsWith("auto_"));
      const landingIds = ids.filter((id) => id.startsWith("land_"));
      const runIds = ids.filter((id) => !/^(auto|land)_/.test(id));
      for (const id of landingIds) markLandingSeen(deps, id);
      for (const id of automationIds) engine.markSeen(id);
      return [...automationIds, ...landingIds, ...markSeen(deps, runIds)];
    },
    start() {
      const poke = startWebhook(deps, () => listHappenings(deps, engine, backlogs, attention()));
      for (const { watch } of [deps.sessions, deps.pulls, deps.landings, engine]) watch(poke);
      for (const root of projectsWithWaitingDecisions(records)) backlog(root).resumeDecisions();
      engine
        .recover()
        .then(scheduler.tick, (error) => deps.logger.error("Could not take up unfinished automation", error));
    },
    stop() {
      scheduler.stop();
      backlogs.close();
      return engine.stop();
    },
  };
}
