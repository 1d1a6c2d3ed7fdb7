import type { Rehearsal } from "../../contracts/rehearsal.ts";
import type {
  AcceptOptions,
  Decision,
  Imported,
  Task,
  TaskDetail,
  TaskDraft,
  TaskReport,
  TaskSettings,
} from "../../contracts/tasks.ts";
import { createChanges } from "../../core/changes.ts";
import { createLimiter } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Engine } from "../engine.ts";
import type { AutomationPlan } from "../flow.ts";
import type { Automation, AutomationDeps } from "../models.ts";
import type { Asker, BacklogContext } from "./context.ts";
import { acceptTasks } from "./deciding/accepting.ts";
import { decide, isOnItsWay, resumeDecisions } from "./deciding/decisions.ts";
import { dropTask } from "./deciding/dropping.ts";
import { openLedger } from "./deciding/ledger.ts";
import { approveTasks, reopenTask } from "./deciding/redoing.ts";
import { isAtWork, type TaskRecord } from "./lifecycle.ts";
import { BacklogSpec, type StartOptions, type StartRequest } from "./models.ts";
import { openPlanner, type Planner } from "./plans/service.ts";
import { openProposing, type Proposing } from "./proposing/service.ts";
import { reportOf } from "./reporting/report.ts";
import { detailOf, listTasks, showTasks } from "./reporting/views.ts";
import { survey } from "./staging/survey.ts";
import { openTaskStore, projectsWithTasks } from "./store.ts";
import { hasDue, releaseSettled, tidy } from "./tidying/releasing.ts";
import { afterStop } from "./working/kept-options.ts";
import { asksNoMore, planStart, withoutPastDeadline } from "./working/planning.ts";
import { rehearseBacklog } from "./working/rehearsal.ts";
import { stillRunning } from "./working/start.ts";
import { putBack } from "./working/stopping.ts";
import { addTask, editTask, type TaskEdit } from "./writing/adding.ts";
import { importTasks } from "./writing/importing.ts";
import { readIssues } from "./writing/issues.ts";
import { listFileOf, readTaskFile } from "./writing/task-file.ts";

type Source = { name: string; text: string; path?: string | undefined } | { labels: readonly string[] };

/** One project's backlog. A task is named by its id or a unique prefix. */
export interface Backlog extends Proposing {
  list(): Promise<Task[]>;
  get(typed: string): Promise<TaskDetail>;
  report(): Promise<TaskReport>;
  /** The same without a look at git, as of the last one. */
  lastReport(): TaskReport;
  add(draft: TaskDraft, env: Environment, proposal?: { sessionId: string | null }): TaskDetail;
  /** Adds all that it finds, with these settings, or nothing. */
  import(source: Source, options: { settings: TaskSettings; isDryRun: boolean }, asker: Asker): Promise<Imported>;
  edit(typed: string, edit: TaskEdit, env: Environment): TaskDetail;
  /** Approves all of them, or none. */
  approve(typed: readonly string[] | "all"): Promise<Task[]>;
  planner: Planner;
  plan(options: StartOptions, env: Environment): Promise<AutomationPlan>;
  /**
   * With no option, or the same ones, a start that is running or was interrupted goes on. After a stop, the options
   * that are not given are those of the start that was stopped.
   */
  start(options: StartRequest, env: Environment): Promise<Automation>;
  /** Tries what a start with these options needs, and starts no task. */
  rehearse(options: StartRequest, asker: Asker): Promise<Rehearsal>;
  stop(): Promise<Task[]>;
  /** Gives the start that works on the task. */
  redo(typed: string, message: string | undefined, env: Environment): Promise<Automation>;
  /** Like a drop, it goes on when its caller has gone. */
  accept(typed: readonly string[], options: AcceptOptions, env: Environment): Promise<Task[]>;
  drop(typed: string, env: Environment): Promise<Task[]>;
  /** Either of those two, without waiting for it. Gives the tasks, which say how it goes. */
  decide(decision: Decision, env: Environment): Task[];
  /** Goes on with the decisions that the last service left. */
  resumeDecisions(): void;
}

export interface BacklogContexts {
  of(project: string): BacklogContext;
  /** Of each project that has a task or a landing. */
  all(): BacklogContext[];
  /** The sessions of backlogs that are running. */
  busySessions(): Set<string | null>;
  /** Tells of each change of a task, by its project. */
  watch(listener: (project: string) => void): () => void;
  close(): void;
}

export function createBacklogContexts(deps: AutomationDeps): BacklogContexts {
  const contexts = new Map<string, BacklogContext>();
  const changes = createChanges<string>();
  function open(project: string): BacklogContext {
    const store = openTaskStore(deps.runtime.records, project);
    store.watch(() => changes.tell(project));
    const context: BacklogContext = {
      deps,
      store,
      inTurn: createLimiter(1),
      deciding: createLimiter(1),
      decisions: openLedger(deps.runtime.records, project),
      isClosing: false,
      releasing: createLimiter(1),
      start: undefined,
      atWork: new Map(),
      isGathering: false,
      rechecked: undefined,
      planning: undefined,
      planTurn: createLimiter(1),
      marked: undefined,
      answers: { baseTip: "", onBase: new Map() },
    };
    contexts.set(project, context);
    return context;
  }
  const of = (project: string): BacklogContext => contexts.get(project) ?? open(project);
  return {
    of,
    all() {
      const landed = deps.landings.list({}).map(({ project }) => project);
      return [...new Set([...projectsWithTasks(deps.runtime.records), ...landed])].map(of);
    },
    busySessions() {
      const running = [...contexts.values()].filter(({ start }) => start);
      return new Set(running.flatMap(({ store }) => store.all().map(({ sessionId }) => sessionId)));
    },
    watch: changes.watch,
    close() {
      for (const context of contexts.values()) context.isClosing = true;
    },
  };
}

async function read(context: BacklogContext, source: Source, asker: Asker) {
  if ("labels" in source) {
    return { file: undefined, found: await readIssues(context, source.labels, asker), account: [], leftOut: [] };
  }
  const file = listFileOf(context.store.project, source);
  return { file, ...(await readTaskFile(file, source.text, (id) => context.store.find(id) !== undefined)) };
}

const untilDone = (env: Environment): Asker => ({ env, signal: new AbortController().signal });

const stagedNow = ({ store }: BacklogContext): Set<string> =>
  new Set(store.all().flatMap(({ id, state }) => (state.is === "staged" ? id : [])));

/** Gives the tasks that a step was about, and those that its rebuild of the staging branch threw out. */
function withFallen(context: BacklogContext, wasStaged: Set<string>, tasks: TaskRecord[]): Task[] {
  const about = new Set(tasks.map(({ id }) => id));
  const hasFallen = ({ id, status }: Task): boolean =>
    wasStaged.has(id) && ["failed", "held", "blocked"].includes(status);
  return listTasks(context).filter((task) => about.has(task.id) || hasFallen(task));
}

function requireTasks({ store }: BacklogContext): void {
  if (store.all().length > 0) return;
  throw new GigaError("not_found", say("tasks.none"));
}

function openDeciding(
  context: BacklogContext,
  planner: Planner,
): Pick<Backlog, "accept" | "drop" | "decide" | "resumeDecisions"> {
  const accept: Backlog["accept"] = async (typed, options, env) => {
    const staged = stagedNow(context);
    const { about, leftOut } = await acceptTasks(context, typed, { ...options, ...untilDone(env) });
    return withFallen(context, staged, about).map((task) => ({ ...task, error: leftOut.get(task.id) ?? task.error }));
  };
  const drop: Backlog["drop"] = async (typed, env) =>
    withFallen(context, stagedNow(context), await dropTask(context, typed, untilDone(env)).finally(planner.tidy));
  return {
    accept,
    drop,
    resumeDecisions: () => resumeDecisions(context, { accept, drop }),
    decide(decision, env) {
      decide(context, decision, env, { accept, drop });
      return showTasks(context, decision.tasks.map(context.store.get));
    },
  };
}

export function openBacklog(context: BacklogContext, engine: Engine): Backlog {
  const { store } = context;
  const planner = openPlanner(context);
  const detail = ({ id }: TaskRecord): TaskDetail => detailOf(context, id);

  function lastStart(): Automation | undefined {
    const { lastStartId } = store.backlog();
    return lastStartId ? engine.get(lastStartId) : undefined;
  }

  const lastReport = (): TaskReport => reportOf(context, engine, lastStart());

  async function afterSurvey<T>(show: () => T): Promise<T> {
    await survey(context);
    // A task has reached the base branch by another road. What needs the backlog's turn is not waited for.
    if (hasDue(context)) await releaseSettled(context).then(() => void context.inTurn(() => tidy(context)));
    return show();
  }

  /** Also one that a restarted service has not taken up yet. */
  const activeStart = (): Automation | undefined =>
    engine.list({ project: store.project, kind: "backlog", active: true, limit: 1 })[0];

  /** One that a restarted service could not take up, for lack of its credentials. */
  function interruptedStart(): Automation | undefined {
    const last = lastStart();
    return last?.status === "interrupted" ? last : undefined;
  }

  return {
    ...openProposing(context, engine),
    lastReport,
    list: () => afterSurvey(() => listTasks(context)),
    get: (typed) => afterSurvey(() => detailOf(context, typed)),
    report: () => afterSurvey(lastReport),
    add: (draft, env, proposal) => detail(addTask(context, draft, env, proposal)),
    edit: (typed, edit, env) => detail(editTask(context, typed, edit, env)),
    planner,
    async approve(typed) {
      const approved = showTasks(context, approveTasks(context, typed));
      await planner.tidy();
      return approved;
    },
    plan: (options, env) => planStart(context, options, env),
    ...openDeciding(context, planner),
    async import(source, options, asker) {
      const { file, found, account, leftOut } = await read(context, source, asker);
      const { added, known, updated, ...rest } = importTasks(context, found, { ...options, file, env: asker.env });
      const leftOutMessages = [...leftOut, ...rest.leftOut];
      const inEnglish = leftOutMessages.map(({ message }) => message);
      const items = options.isDryRun ? listTasks(context, added) : showTasks(context, added);
      return { items, known, updated, account, leftOut: inEnglish, leftOutMessages };
    },
    async start(request, env) {
      requireTasks(context);
      const options = afterStop(context, request, lastStart());
      const unfinished = activeStart() ?? interruptedStart();
      const goesOn = unfinished && asksNoMore(context, options, unfinished);
      const overdue = goesOn && unfinished.status === "interrupted" && withoutPastDeadline(context, unfinished);
      if (goesOn && !overdue) return engine.resume(unfinished.id, env);
      const plan = await planStart(context, overdue || options, env);
      const active = activeStart();
      if (active && asksNoMore(context, options, active)) return engine.resume(active.id, env);
      if (active) throw stillRunning(active.id);
      return engine.start(plan, env);
    },
    async rehearse(request, asker) {
      const active = activeStart();
      if (active) throw stillRunning(active.id);
      const { spec } = await planStart(context, afterStop(context, request, lastStart()), asker.env);
      return rehearseBacklog(context, BacklogSpec.parse(spec), asker, { isDryRun: true });
    },
    async stop() {
      const stopped = store.all().filter(isAtWork);
      const active = activeStart() ?? interruptedStart();
      if (active) await engine.cancel(active.id);
      await Promise.all(stopped.map(({ id }) => putBack(context, id)));
      return showTasks(context, stopped);
    },
    async redo(typed, message, env) {
      // The undo of a drop can come before the drop has had its turn.
      if (isOnItsWay(context, store.get(typed).id)) await context.deciding(async () => {});
      await survey(context);
      const plan = await planStart(context, { only: store.get(typed).id, settings: store.backlog().settings }, env);
      const { id } = reopenTask(context, typed, message, env);
      const { start } = context;
      if (start && !start.isEnding) {
        start.only?.add(id);
        return engine.get(start.id);
      }
      const active = activeStart();
      if (active && !start) return engine.resume(active.id, env);
      if (active) await engine.cancel(active.id);
      return engine.start(plan, env);
    },
  };
}
