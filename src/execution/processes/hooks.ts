import { newId } from "../../core/ids.ts";
import { secretsIn } from "../../core/redaction.ts";
import { keepEnd } from "../../core/text.ts";
import { secretsInLocalFiles } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { WITHOUT_AGENT } from "../admission/options.ts";
import type { CheckDeps, Work } from "../context.ts";
import { inFull } from "../finalization/shell-failures.ts";
import { createRecorder } from "../invocation/persistence.ts";
import { bringBackSetUp } from "../preparation/setting-up.ts";
import { withTrial } from "../preparation/trial.ts";
import type { ProgramOptions, ProgramResult } from "./programs.ts";
import { runInWorkspace } from "./workspace.ts";

const MAX_STDOUT_LENGTH = 1024 * 1024;

export interface HookOptions extends Pick<ProgramOptions, "env" | "signal" | "input"> {
  /** It is shown in the session under this name. */
  label: string;
  /** Runs it in a fresh, set-up worktree of this commit, and not in the session's. */
  commit?: string | undefined;
}

export function isSandboxed({ sessions }: Pick<CheckDeps, "sessions">, { id }: Session): boolean {
  const turn = sessions.latestTurn(id);
  // A queue's session has no turns, and its commands have run other sessions' files.
  return (turn ? [turn] : sessions.runsOf(id)).some((run) => run.settings.permissions === "sandbox");
}

interface Unattended extends Pick<HookOptions, "env" | "signal"> {
  confined: boolean;
}

/** Nobody is asked on behalf of a hook, so in the sandbox the rules alone decide. */
function workFor(deps: CheckDeps, session: Session, { env, signal, confined }: Unattended): Work {
  const { id: sessionId, project } = session;
  const onFailure = (error: unknown): void => deps.logger.error("Could not record a hook's output", error);
  const recorder = createRecorder({ ...deps, sessionId, runId: null, onFailure });
  recorder.hide([...secretsIn(env), ...secretsInLocalFiles(project, session.workspace.localFiles)]);
  const policy = deps.projects.trust.policyOf(project);
  const permissions = confined ? "sandbox" : "full";
  const settings: Work["settings"] = { ...WITHOUT_AGENT, checks: [], permissions, timeoutSeconds: null, noInput: true };
  const userConfig = deps.userConfig();
  recorder.keepOutput(userConfig.limits.output_mb);
  const rules = [...userConfig.rules, ...policy.config.rules];
  const runId = session.lastRunId ?? "";
  return { runId, sessionId, project, settings, env, userConfig, policy, rules, recorder, signal };
}

interface Shown extends Pick<HookOptions, "label" | "input"> {
  isSetUp?: boolean;
}

async function runShown(
  deps: CheckDeps,
  work: Work,
  place: Session,
  command: string | readonly string[],
  options: Shown,
) {
  const { recorder } = work;
  const id = newId("call");
  let stdout = "";
  recorder.fromAgent({ type: "tool.started", data: { id, kind: "command", target: options.label } });
  const { exitCode, tail, keptOut } = await runInWorkspace(deps, work, place, command, {
    ...options,
    guest: { onEvicted: async () => {} },
    onOutput(text, stream) {
      if (stream === "stdout") stdout = keepEnd(stdout + text, MAX_STDOUT_LENGTH);
      recorder.fromAgent({ type: "tool.output", data: { id, text } });
    },
  });
  recorder.fromAgent({
    type: "tool.finished",
    data: { id, status: exitCode === 0 ? "succeeded" : "failed", exitCode },
  });
  return {
    exitCode,
    stdout,
    tail: recorder.redact([tail.trim(), ...keptOut.map((cause) => inFull(cause).message)].join("\n")),
  };
}

/** Runs a shell line outside any run, in the worktree of `place`, and shows it in the session. */
export async function runUnattended(
  deps: CheckDeps,
  session: Session,
  place: Session,
  line: string,
  options: Unattended,
) {
  const work = workFor(deps, session, options);
  return runShown(deps, work, place, line, { label: line }).finally(work.recorder.endTurn);
}

/** Runs one of the user's git hooks, or a command that calls them. They run the session's files, so its profile holds. */
export async function runHook(
  deps: CheckDeps,
  session: Session,
  command: readonly string[],
  options: HookOptions,
): Promise<ProgramResult> {
  const work = workFor(deps, session, { ...options, confined: isSandboxed(deps, session) });
  try {
    if (!options.commit) {
      await bringBackSetUp(deps, work, session);
      return await runShown(deps, work, session, command, options);
    }
    return await withTrial(deps, session, options.commit, async (trial) => {
      const { setup } = work.policy.config;
      const setUp = setup ? await runShown(deps, work, trial, setup, { label: setup, isSetUp: true }) : undefined;
      return setUp?.exitCode ? setUp : runShown(deps, work, trial, command, options);
    });
  } finally {
    work.recorder.endTurn();
  }
}
