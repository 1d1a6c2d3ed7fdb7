import * as z from "zod";
import { isFinal, Prompt, type Run, RunRequest, type RunSettings } from "../../contracts/execution.ts";
import { type Mode, Profile } from "../../contracts/permissions.ts";
import { createKeyedLock } from "../../core/concurrency.ts";
import { GigaError } from "../../core/errors.ts";
import { joined, type Message, say } from "../../core/messages/say.ts";
import type { Admit } from "../admission/admission.ts";
import type { ExecutionDeps, RunContext } from "../context.ts";
import { goesOnAfterLimit } from "../limits/accounts.ts";
import type { Controls } from "./controls.ts";
import type { LiveRuns } from "./progress.ts";

const MAX_AT_WORK = 8;
const MODES: readonly Mode[] = ["read", "plan", "edit"];

export const Task = z.strictObject({
  prompt: Prompt,
  ...RunRequest.pick({ agent: true, mode: true, permissions: true, title: true }).shape,
});
export type Task = z.infer<typeof Task>;

/** What an agent may do to other sessions. The first argument is always its own run. */
export interface Delegation {
  start(parentId: string, task: Task): Promise<Run>;
  /** Steers the session's run, or starts its next one. */
  message(parentId: string, typed: string, text: string): Promise<Run>;
  /** The current run of a session in the same project. */
  look(parentId: string, typed: string): Run;
}

const refuse = (why: Message): GigaError => new GigaError("forbidden", joined([why, say("delegation.stayWithin")]));

function isWithin(own: RunSettings, { mode, permissions }: Pick<RunSettings, "mode" | "permissions">): boolean {
  // The stricter profiles ask more, but what they allow runs unconfined.
  if (own.permissions === "sandbox" && permissions !== "sandbox") return false;
  return (
    MODES.indexOf(mode) <= MODES.indexOf(own.mode) &&
    Profile.options.indexOf(permissions) <= Profile.options.indexOf(own.permissions)
  );
}

export function createDelegation(
  deps: LiveRuns & Pick<ExecutionDeps, "runtime">,
  runs: { admit: Admit; run(typed: string): Run; steer: Controls["steer"] },
): Delegation {
  const lock = createKeyedLock();

  function parentOf(runId: string): RunContext {
    const parent = deps.live.get(runId)?.run;
    if (!parent) throw refuse(say("delegation.runEnded"));
    return parent;
  }

  /** Every setting that grants anything is stated, so that no default or saved agent can widen it. */
  function admitFor(parent: RunContext, task: Task & Partial<RunRequest>): Promise<string> {
    const { settings: own, sessionId } = parent;
    const { mode = own.mode, permissions = own.permissions } = task;
    const depth = (own.startedBy?.depth ?? 0) + 1;
    const limit = parent.userConfig.service.delegation_depth;
    if (depth > limit) throw refuse(say("delegation.tooDeep", { limit }));
    if (!isWithin(own, { mode, permissions })) {
      throw refuse(say("delegation.widerThanOwn", { mode: own.mode, permissions: own.permissions }));
    }
    const { noInput, mcp = [], timeoutSeconds, maxTokens, maxCostUsd, provider } = own;
    const inherited = {
      on: own.on ?? null,
      mode,
      permissions,
      noInput,
      mcp,
      timeoutSeconds,
      maxTokens,
      maxCostUsd,
      onLimit: goesOnAfterLimit(own) ? "wait" : "fail",
      startedBy: { sessionId, depth },
    };
    const sameAgent = !task.sessionId && (task.agent ?? own.agent) === own.agent;
    const choices =
      sameAgent || (provider && !task.sessionId)
        ? { provider, model: own.model, ...(sameAgent && { agent: own.agent, account: own.account }) }
        : {};
    return lock(sessionId, () => {
      if (
        deps.runtime.jobs().filter(({ payload }) => payload.settings.startedBy?.sessionId === sessionId).length >=
        MAX_AT_WORK
      ) {
        throw refuse(say("delegation.tooManyRuns", { max: MAX_AT_WORK }));
      }
      return runs.admit({
        ...task,
        ...choices,
        ...inherited,
        cwd: parent.project,
        env: parent.callerEnv,
        untrusted: true,
        literal: true,
      });
    });
  }

  function look(parentId: string, typed: string): Run {
    const run = runs.run(typed);
    if (run.project !== parentOf(parentId).project) throw refuse(say("delegation.otherProject"));
    return run;
  }

  return {
    look,
    start: async (parentId, task) => runs.run(await admitFor(parentOf(parentId), task)),
    async message(parentId, typed, prompt) {
      const parent = parentOf(parentId);
      const run = runs.run(look(parentId, typed).sessionId);
      // Another session may hold grants and servers that the user gave to it alone.
      if (run.settings.startedBy?.sessionId !== parent.sessionId) {
        throw refuse(say("delegation.notOwnSession"));
      }
      if (!isWithin(parent.settings, run.settings)) {
        throw refuse(say("delegation.sessionIsWider"));
      }
      if (!isFinal(run.status)) return runs.steer(run, prompt);
      const { mode, permissions } = run.settings;
      return runs.run(await admitFor(parent, { prompt, mode, permissions, sessionId: run.sessionId }));
    },
  };
}
