import * as z from "zod";
import { RunStatus } from "../../contracts/execution.ts";
import { createLimiter } from "../../core/concurrency.ts";
import { type Environment, portableEnvironment } from "../../core/environment.ts";
import { messageOf, toGigaError } from "../../core/errors.ts";
import { sha256 } from "../../core/security.ts";
import type { Records } from "../../runtime/api.ts";
import { type Definitions, Listed } from "../definitions.ts";
import type { Engine } from "../engine.ts";
import type { AutomationPlan } from "../flow.ts";
import type { Automation, AutomationDeps } from "../models.ts";
import { SCHEDULES, type ScheduleFile, slotAfter, timingOf } from "./definition.ts";

const LATE_MS = 90_000;
const RESCAN_MS = 30_000;
const HISTORY_LIMIT = 50;

const Firing = z.object({
  slot: z.string(),
  automationId: z.string().nullable(),
  note: z.string().nullable().describe("Why it started nothing"),
});
type Firing = z.infer<typeof Firing>;

export const Schedule = Listed.extend({
  timing: z.string(),
  paused: z.boolean(),
  next: z.array(z.string()),
  history: z.array(Firing.extend({ status: RunStatus.nullable() })).describe("Newest first"),
});
export type Schedule = z.infer<typeof Schedule>;

interface State {
  timing: string;
  anchor: number;
  /** Every slot up to here has been dealt with. */
  cursor: number;
  paused: boolean;
  history: Firing[];
}

export interface Scheduler {
  list(root: string): Promise<Schedule[]>;
  pause(root: string, name: string, paused: boolean): Promise<void>;
  runNow(root: string, name: string, env: Environment): Promise<Automation>;
  /** Starts what is due. Calls that overlap take turns. */
  tick(): Promise<void>;
  hasWork(): boolean;
  stop(): void;
}

interface Deps extends Pick<AutomationDeps, "clock" | "logger" | "serviceEnvironment"> {
  records: Records;
  definitions: Definitions;
  engine: Pick<Engine, "start" | "get" | "list">;
  roots(): string[];
  prepare(root: string, name: string, file: ScheduleFile, env: Environment): Promise<AutomationPlan>;
}

function stateOf({ records, clock }: Deps, root: string, name: string, file: ScheduleFile): State {
  const saved = records.get("schedule", `${root} ${name}`) as State | undefined;
  if (saved?.timing === timingOf(file)) return saved;
  // A new or retimed schedule starts from now, and owes nothing for the past.
  return save(records, root, name, {
    paused: false,
    history: [],
    ...saved,
    timing: timingOf(file),
    anchor: clock.now(),
    cursor: clock.now(),
  });
}

function save(records: Records, root: string, name: string, state: State): State {
  records.put(
    "schedule",
    `${root} ${name}`,
    { project: root, active: false },
    { ...state, history: state.history.slice(0, HISTORY_LIMIT) },
  );
  return state;
}

/** Deals with a schedule's due slots as one, and returns when to look again. */
async function advance(deps: Deps, root: string, name: string): Promise<number | undefined> {
  const { records, clock, engine } = deps;
  const file = await deps.definitions.use(root, SCHEDULES, name);
  const [state, now] = [stateOf(deps, root, name, file), clock.now()];
  if (state.paused) return undefined;
  const slot = slotAfter(file, state.cursor, state.anchor);
  if (slot === undefined || slot > now) return slot;

  // The id follows from the slot, so a crash before the cursor moves cannot start it twice.
  const id = `auto_${sha256(`${root} ${name} ${slot}`).slice(0, 12)}`;
  const isRunning =
    file.overlap !== "allow" &&
    engine
      .list({ project: root, active: true, limit: 1000 })
      .some((other) => other.schedule === name && other.id !== id);
  if (isRunning && file.overlap === "queue") return now + 1000;
  const isMissed =
    file.misfire === "skip" && (slotAfter(file, Math.max(state.cursor, now - LATE_MS), state.anchor) ?? Infinity) > now;
  let note = isRunning ? "The one before was still going." : isMissed ? "It was missed." : null;
  if (!note) {
    const env = portableEnvironment(await deps.serviceEnvironment());
    note = await deps
      .prepare(root, name, file, env)
      .then((launch) => engine.start(launch, env, { id, schedule: name }) && null, messageOf);
  }
  const firing = { slot: new Date(slot).toISOString(), automationId: note ? null : id, note };
  save(records, root, name, { ...state, cursor: now, history: [firing, ...state.history] });
  return slotAfter(file, now, state.anchor);
}

export function createScheduler(deps: Deps): Scheduler {
  const { records, definitions, clock, engine, logger } = deps;
  const inTurn = createLimiter(1);
  let [hasWork, stopped] = [false, false];
  let timer: NodeJS.Timeout | undefined;

  const tick = (): Promise<void> =>
    inTurn(async () => {
      if (stopped) return;
      let soonest = Infinity;
      for (const root of deps.roots()) {
        // A file with an error, or without trust, does not fire. The list says why.
        for (const name of definitions.names(root, "schedules"))
          soonest = Math.min(soonest, (await advance(deps, root, name).catch(() => undefined)) ?? Infinity);
      }
      hasWork = soonest < Infinity;
      clearTimeout(timer);
      // A timer does not count a sleep, so it never waits long before looking at the clock again.
      timer = setTimeout(tick, Math.max(0, Math.min(RESCAN_MS, soonest - clock.now()))).unref();
    }).catch((error) => logger.error("Could not look at the schedules", error));

  async function describe(
    root: string,
    { definition: file, ...listed }: Listed & { definition: ScheduleFile | undefined },
  ): Promise<Schedule> {
    if (!file) return { ...listed, timing: "", paused: false, next: [], history: [] };
    const error = await definitions.use(root, SCHEDULES, listed.name).then(
      () => null,
      (thrown) => toGigaError(thrown).toJSON(),
    );
    const { timing, paused, anchor, history } = error
      ? { timing: timingOf(file), paused: false, anchor: clock.now(), history: [] }
      : stateOf(deps, root, listed.name, file);
    const next: string[] = [];
    for (
      let slot = slotAfter(file, clock.now(), anchor);
      slot !== undefined && next.length < 5;
      slot = slotAfter(file, slot, anchor)
    )
      next.push(new Date(slot).toISOString());
    return {
      ...listed,
      error,
      timing,
      paused,
      next,
      history: history.map((firing) => ({
        ...firing,
        status: firing.automationId ? engine.get(firing.automationId).status : null,
      })),
    };
  }

  const edit = (root: string, name: string, change: (state: State) => Partial<State>): Promise<State> =>
    inTurn(async () => {
      const state = stateOf(deps, root, name, await definitions.use(root, SCHEDULES, name));
      return save(records, root, name, { ...state, ...change(state) });
    });

  return {
    tick,
    hasWork: () => hasWork,
    list: (root) =>
      tick().then(async () =>
        Promise.all((await definitions.list(root, SCHEDULES)).map((listed) => describe(root, listed))),
      ),
    pause: (root, name, paused) =>
      edit(root, name, (state) => ({ paused, cursor: state.paused ? clock.now() : state.cursor })).then(tick),
    async runNow(root, name, env) {
      const started = engine.start(
        await deps.prepare(root, name, await definitions.use(root, SCHEDULES, name), env),
        env,
        { schedule: name },
      );
      await edit(root, name, ({ history }) => ({
        history: [{ slot: started.createdAt, automationId: started.id, note: null }, ...history],
      }));
      return started;
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
