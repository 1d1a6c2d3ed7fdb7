import * as z from "zod";
import type { CommandRequest, Run, RunRequest } from "../contracts/execution.ts";
import type { Environment } from "../core/environment.ts";
import { derivedId } from "../core/ids.ts";
import type { Message } from "../core/messages/say.ts";
import type { QuestionRequest, Work } from "../execution/api.ts";
import { type Journal, openJournal } from "./journal.ts";
import type { AutomationSignal } from "./lifecycle.ts";
import type { Automation, AutomationDeps, AutomationKind } from "./models.ts";

/**
 * What an automation's script works with. A script is run again after a restart, and skips what its journal holds.
 * `turn`, `command` and `ask` start the three kinds of run. Each starts once for its key, and resolves when it has ended.
 */
export interface Flow {
  deps: AutomationDeps;
  record: Automation;
  journal: Journal;
  signal: AbortSignal;
  env: Environment;
  turn(key: string, request: RunRequest): Promise<Run>;
  command(key: string, request: CommandRequest): Promise<Run>;
  ask(key: string, request: Pick<QuestionRequest, "sessionId" | "question">): Promise<Answer>;
  /** Does the work unless the journal says that it was done. */
  once(key: string, work: () => Promise<unknown>): Promise<void>;
  /** The same, for work whose result is needed. */
  remember<T>(key: string, schema: z.ZodType<T>, work: () => Promise<T>): Promise<T>;
  /** Records something for the views, and with `finished` counts one more unit of the total. */
  show(key: string, value: unknown, finished?: boolean): void;
  /** For a script whose total changes as it goes. */
  progress(counts: Pick<Automation, "done" | "total">): void;
  /** Runs another automation as a part of this one. */
  child(key: string, plan: AutomationPlan): Promise<Automation>;
}

interface Answer {
  /** Why it is no yes. */
  refusal: Message | null;
  reason: string;
}

export interface AutomationPlan {
  kind: AutomationKind;
  name: string;
  project: string;
  total: number;
  on?: string | undefined;
  /** Everything that the script needs, frozen. It is read back through the kind's own schema. */
  spec: object;
}

/** One kind of automation. */
export interface Script<View = unknown> {
  /** Does the work. It fails by throwing. */
  run(flow: Flow): Promise<void>;
  view(deps: AutomationDeps, record: Automation): View;
  /** Told how it ended, also when that was not through `run`. */
  onEnd?(deps: AutomationDeps, record: Automation): void;
}

export interface FlowHost {
  deps: AutomationDeps;
  tell(id: string, signal: AutomationSignal): void;
  child(id: string, plan: AutomationPlan, env: Environment, signal: AbortSignal): Promise<Automation>;
}

/** The id of the latest run under each key that has this prefix, by the rest of the key. */
export const latestRuns = (journal: Journal, prefix: string): Map<string, string> =>
  journal.readAll(`latest/${prefix}`, z.string());

export function latestRun({ sessions }: AutomationDeps, journal: Journal, key: string): Run | undefined {
  const runId = journal.read(`latest/${key}`, z.string());
  return runId ? sessions.run(runId) : undefined;
}

/** Gives the way to see one key's run to its end. */
function createRunKeeper(deps: AutomationDeps, id: string, journal: Journal, signal: AbortSignal) {
  const { execution, sessions } = deps;
  const ownRuns = new Set<string>();

  return async (key: string, work: Work): Promise<Run> => {
    const knownId = journal.read(`latest/${key}`, z.string());
    // This refuses to go on when its session was deleted, since the later steps build on that.
    let latest = knownId ? execution.runs.get(knownId) : undefined;
    function onRun(run: Run): void {
      if (run.id !== latest?.id) journal.write(`latest/${key}`, run.id);
      latest = run;
      ownRuns.add(run.id);
    }
    const options = { signal, onRun, stoppedAt: journal.read("canceledAt", z.string()) };
    const run = await execution.runs.ensure(`${id}/run/${key}`, work, options).catch(async (error) => {
      if (latest && signal.reason?.code === "canceled") await execution.controls.cancel(latest);
      throw error;
    });
    // The automation reports as a whole, so its runs do not each ask for attention.
    const lastRunId = sessions.session(run.sessionId)?.lastRunId;
    if (lastRunId && ownRuns.has(lastRunId)) sessions.update(run.sessionId, { seenRunId: lastRunId });
    return run;
  };
}

export function createFlow(host: FlowHost, record: Automation, env: Environment, signal: AbortSignal): Flow {
  const { deps, tell } = host;
  const { runtime } = deps;
  const { id, on } = record;
  const journal = openJournal(runtime.records, record);
  const keepRun = createRunKeeper(deps, id, journal, signal);
  let openQuestions = 0;
  deps.environments.offer(record.project, env);

  async function remember<T>(key: string, schema: z.ZodType<T>, work: () => Promise<T>): Promise<T> {
    const known = journal.read(`once/${key}`, z.object({ value: schema }));
    if (known) return known.value;
    signal.throwIfAborted();
    const value = await work();
    journal.write(`once/${key}`, { value });
    return value;
  }

  function countQuestions(more: number): void {
    openQuestions += more;
    tell(id, { type: "asking", openQuestions });
  }

  const ask: Flow["ask"] = async (key, request) => {
    countQuestions(1);
    try {
      const question = { ...request, workflow: record.name, idSeed: `${id}/${key}` };
      const { error, text } = await keepRun(key, { question });
      return { refusal: error, reason: text };
    } finally {
      countQuestions(-1);
    }
  };

  return {
    deps,
    record,
    journal,
    signal,
    turn: (key, request) => keepRun(key, { turn: { ...request, env, variables: {}, on } }),
    command: (key, request) => keepRun(key, { command: { ...request, env, on, step: true } }),
    env,
    ask,
    remember,
    progress: (counts) => tell(id, { type: "counted", ...counts }),
    async once(key, work) {
      await remember(key, z.unknown().optional(), work);
    },
    show(key, value, finished) {
      runtime.records.transaction(() => {
        const isNew = finished === true && !journal.read(`counted/${key}`, z.boolean());
        journal.write(`show/${key}`, value);
        if (isNew) journal.write(`counted/${key}`, true);
        tell(id, { type: "shown", completesUnit: isNew });
      });
    },
    child: (key, plan) => host.child(derivedId("auto", `${id}/${key}`), { ...plan, on }, env, signal),
  };
}

/** Like `Promise.all`, but it lets the others end before it reports a failure. */
export async function allEnded<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Works through the items, this many at a time. */
export async function eachLimited<T>(
  items: readonly T[],
  limit: number,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  await allEnded(
    Array.from({ length: Math.min(limit, items.length) }, async () => {
      for (const item of queue) await work(item);
    }),
  );
}
