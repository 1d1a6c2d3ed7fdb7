import * as z from "zod";
import { RunStatus } from "../../contracts/execution.ts";
import { createLimiter } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, toGigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { type Definitions, Listed } from "../definitions.ts";
import { faultsOfInputs } from "../editing/faults.ts";
import type { Engine } from "../engine.ts";
import type { Automation } from "../models.ts";
import { WORKFLOWS } from "../workflows/definition.ts";
import { nextSlots, SCHEDULES, type ScheduleFile, timingOf } from "./definition.ts";
import { advance, pastTimeError, report, type SchedulerDeps, stillGoing } from "./firing.ts";
import { followPauses } from "./pauses.ts";
import { Firing, stateStoreOf } from "./state.ts";

const RESCAN_MS = 30_000;

export const Schedule = Listed.extend({
  timing: z.string(),
  paused: z.boolean(),
  next: z.array(z.string()),
  history: z.array(Firing.extend({ status: RunStatus.nullable() })).describe("Newest first"),
});
export type Schedule = z.infer<typeof Schedule>;

export interface Scheduler {
  list(root: string): Promise<Schedule[]>;
  /** Also works on a schedule that has an error or lacks trust. */
  pause(root: string, name: string, paused: boolean): Promise<void>;
  /** Refused while its last run is still going, unless the schedule allows an overlap. */
  runNow(root: string, name: string, env: Environment): Promise<Automation>;
  /** Starts what is due. Calls that overlap take turns. */
  tick(): Promise<void>;
  hasWork(): boolean;
  stop(): void;
}

/** Null once it has been deleted with its sessions. */
function statusOf(engine: Pick<Engine, "get">, id: string): RunStatus | null {
  try {
    return engine.get(id).status;
  } catch (error) {
    if (toGigaError(error).code === "not_found") return null;
    throw error;
  }
}

/** Its workflow may have changed since it was written. */
async function inputError(definitions: Definitions, root: string, schedule: string, file: ScheduleFile) {
  const workflows = file.workflow ? await definitions.list(root, WORKFLOWS) : [];
  const [fault] = faultsOfInputs(file, workflows.find(({ name }) => name === file.workflow)?.definition?.inputs);
  return fault && new GigaError("invalid_config", say("automation.breaksSchedule", { schedule, problem: fault.words }));
}

async function describe(
  { records, definitions, clock, engine }: SchedulerDeps,
  root: string,
  { definition: file, ...listed }: Listed & { definition: ScheduleFile | undefined },
): Promise<Schedule> {
  const state = stateStoreOf(records, root, listed.name).read();
  const { paused } = state;
  const history = state.history.map((firing) => ({
    ...firing,
    status: firing.automationId ? statusOf(engine, firing.automationId) : null,
  }));
  if (!file) return { ...listed, timing: "", paused, next: [], history };
  const timing = timingOf(file);
  const anchor = state.timing === timing ? state.anchor : clock.now();
  const error = await definitions
    .use(root, SCHEDULES, listed.name)
    .then(
      () => pastTimeError(listed.name, file, anchor) ?? inputError(definitions, root, listed.name, file),
      toGigaError,
    );
  const next = nextSlots(file, clock.now(), anchor);
  return { ...listed, error: error?.toJSON() ?? null, timing, paused, next, history };
}

/** Returns when to look again. One project's trouble does not hold up the others. */
async function advanceProject(deps: SchedulerDeps, root: string): Promise<number> {
  let soonest = Infinity;
  try {
    await followPauses(deps, root);
    for (const name of deps.definitions.names(root, "schedules")) {
      const next = await advance(deps, root, name).catch((error) => report(deps, root, name, toGigaError(error)));
      soonest = Math.min(soonest, next ?? Infinity);
    }
    const project = stateStoreOf(deps.records, root, "");
    if (project.read().told) project.update({ told: undefined });
  } catch (error) {
    report(deps, root, "", toGigaError(error));
  }
  return soonest;
}

async function runNow(deps: SchedulerDeps, root: string, name: string, env: Environment): Promise<Automation> {
  const file = await deps.definitions.use(root, SCHEDULES, name);
  const [earlier] = file.overlap === "allow" ? [] : stillGoing(deps, root, name);
  if (earlier) {
    throw new GigaError("session_busy", say("schedules.stillGoing", { name, id: earlier.id }));
  }
  const started = deps.engine.start(await deps.prepare(root, name, file, env), env, { schedule: name });
  const store = stateStoreOf(deps.records, root, name);
  store.update({
    history: [{ slot: started.createdAt, automationId: started.id, note: null }, ...store.read().history],
  });
  return started;
}

export function createScheduler(deps: SchedulerDeps): Scheduler {
  const { records, definitions, clock, logger } = deps;
  const inTurn = createLimiter(1);
  let hasWork = false;
  let stopped = false;
  let timer: NodeJS.Timeout | undefined;

  async function advanceAll(): Promise<void> {
    if (stopped) return;
    let soonest = Infinity;
    try {
      for (const root of deps.roots()) soonest = Math.min(soonest, await advanceProject(deps, root));
      hasWork = soonest < Infinity;
    } catch (error) {
      logger.error("Could not look at the schedules", error);
      report(deps, "", "", toGigaError(error));
    } finally {
      clearTimeout(timer);
      // A timer does not count a sleep, so it never waits long before looking at the clock again.
      timer = setTimeout(tick, Math.max(0, Math.min(RESCAN_MS, soonest - clock.now()))).unref();
    }
  }

  function tick(): Promise<void> {
    return inTurn(advanceAll).catch((error) => logger.error("Could not put that in the inbox", error));
  }

  return {
    tick,
    hasWork: () => hasWork,
    async list(root) {
      await tick();
      const files = await definitions.list(root, SCHEDULES);
      return Promise.all(files.map((listed) => describe(deps, root, listed)));
    },
    async pause(root, name, paused) {
      definitions.requireKnown(root, "schedules", name);
      await inTurn(async () => {
        const store = stateStoreOf(records, root, name);
        const state = store.read();
        store.update({ paused, outline: undefined, cursor: state.paused ? clock.now() : state.cursor });
        await followPauses(deps, root);
      });
      await tick();
    },
    runNow: (root, name, env) => inTurn(() => runNow(deps, root, name, env)),
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
