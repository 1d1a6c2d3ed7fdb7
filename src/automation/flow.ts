import type { Run, RunRequest } from "../contracts/execution.ts";
import type { Decision, InboxItem } from "../contracts/permissions.ts";
import { timestamp } from "../core/clock.ts";
import { abortable, deferred } from "../core/concurrency.ts";
import type { Environment } from "../core/environment.ts";
import { derivedId } from "../core/ids.ts";
import type { Automation, AutomationDeps, AutomationKind } from "./models.ts";

/** What an automation's script works with. A script is run again after a restart, and skips what its journal holds. */
export interface Flow {
  deps: AutomationDeps;
  record: Automation;
  signal: AbortSignal;
  once<T>(key: string, work: () => Promise<T>): Promise<T>;
  /** Starts an ordinary run, at most once, and resolves when it has ended. One that a crash cut short is continued. */
  run(key: string, request: RunRequest, variables?: Environment): Promise<Run>;
  /** Waits in the inbox for a person. */
  ask(key: string, question: string, run: Run): Promise<Decision>;
  /** Records something for the views, and with `finished` counts one more unit of the total. */
  show(key: string, value: unknown, finished?: boolean): void;
  /** Runs another automation as a part of this one. */
  child(key: string, launch: AutomationPlan): Promise<Automation>;
}

export interface AutomationPlan {
  kind: AutomationKind;
  name: string;
  project: string;
  total: number;
  on?: string | undefined;
  /** Everything that the script needs, frozen. */
  spec: unknown;
}

export interface Gate {
  item: InboxItem;
  answer(decision: Decision): void;
}

export interface FlowHost {
  deps: AutomationDeps;
  gates: Map<string, Gate>;
  change(id: string, change: (record: Automation) => Partial<Automation>): void;
  child(id: string, launch: AutomationPlan, env: Environment, signal: AbortSignal): Promise<Automation>;
}

export function createFlow(
  { deps, gates, change, child }: FlowHost,
  record: Automation,
  env: Environment,
  signal: AbortSignal,
): Flow {
  const { runtime, execution, sessions, clock } = deps;
  const { records } = runtime;
  const { id } = record;

  async function once<T>(key: string, work: () => Promise<T>): Promise<T> {
    const known = records.recall(id, `once/${key}`) as { value: T } | undefined;
    if (known) return known.value;
    signal.throwIfAborted();
    const value = await work();
    records.note(id, `once/${key}`, { value });
    return value;
  }

  async function run(key: string, request: RunRequest, variables: Environment = {}): Promise<Run> {
    let [next, attempt] = [request, 0];
    for (; ; attempt++) {
      const name = `run/${key}/${attempt}`;
      const known = records.recall(id, name);
      if (!known) signal.throwIfAborted();
      const runId =
        typeof known === "string"
          ? known
          : (await execution.runs.start({ ...next, env, variables, on: record.on }, `${id}/${name}`)).id;
      if (!known) {
        records.note(id, name, runId);
        records.note(id, `latest/${key}`, runId);
      }
      const ended = await execution.runs.finished(runId, signal).catch(async (error) => {
        if (signal.reason?.code === "canceled") await execution.controls.cancel(execution.runs.get(runId));
        throw error;
      });
      // The automation reports as a whole, so its runs do not each ask for attention.
      if (sessions.session(ended.sessionId)?.lastRunId === ended.id)
        sessions.update(ended.sessionId, { seenRunId: ended.id });
      const stoppedWithUs =
        ended.status === "canceled" &&
        records.recall(id, "canceledAt") &&
        (ended.finishedAt ?? "") <= String(records.recall(id, "canceledAt"));
      if (ended.status !== "interrupted" && !stoppedWithUs) return ended;
      const { cwd: _, base: __, includeUncommitted: ___, ...rest } = request;
      next = { ...rest, sessionId: ended.sessionId };
    }
  }

  function ask(key: string, question: string, about: Run): Promise<Decision> {
    const known = records.recall(id, `answer/${key}`) as Decision | undefined;
    if (known) return Promise.resolve(known);
    const answered = deferred<Decision>();
    const head = {
      id: derivedId("ask", `${id}/${key}`),
      runId: about.id,
      sessionId: about.sessionId,
      createdAt: timestamp(clock),
    };
    gates.set(head.id, {
      item: { ...head, kind: "approval", workflow: record.name, action: { kind: "tool", target: question } },
      answer(decision) {
        records.note(id, `answer/${key}`, decision);
        answered.resolve(decision);
      },
    });
    change(id, () => ({ status: "waiting" }));
    return abortable(answered.promise, signal).finally(() => {
      gates.delete(head.id);
      change(id, () => ({ status: "running" }));
    });
  }

  return {
    ...{ deps, record, signal, once, run, ask },
    show(key, value, finished) {
      records.transaction(() => {
        const isNew = finished && !records.recall(id, `counted/${key}`);
        records.note(id, `show/${key}`, value);
        if (isNew) records.note(id, `counted/${key}`, true);
        change(id, ({ done }) => ({ done: done + Number(isNew === true) }));
      });
    },
    child: (key, launch) => child(derivedId("auto", `${id}/${key}`), { ...launch, on: record.on }, env, signal),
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

/** Runs commands in a session's worktree, as the checks of a run with no agent. */
export function commandRun(sessionId: string, label: string, checks: string[]): RunRequest {
  return { sessionId, prompt: label, agent: "echo", mode: "edit", checks, fixAttempts: 0, untrusted: true };
}
