import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Configuration, ExecutionDeps, Ticket } from "../context.ts";
import type { Recorder } from "../invocation/persistence.ts";

/**
 * The configuration that a run keeps from its start to its end. It is read now, so that a rule which was added while
 * the run was queued holds. If a file has been broken since, the run goes on with what it was accepted under.
 */
export function configurationFor(
  deps: Pick<ExecutionDeps, "userConfig" | "projects">,
  project: string,
  { fromHub, accepted }: Pick<Ticket, "fromHub" | "accepted">,
  recorder: Pick<Recorder, "notice">,
): Configuration {
  try {
    return { userConfig: deps.userConfig(), policy: fromHub?.policy ?? deps.projects.trust.policyOf(project) };
  } catch (error) {
    if (!accepted || !(error instanceof GigaError) || error.code !== "invalid_config") throw error;
    recorder.notice("settings_kept", say("runs.settingsKept", { cause: error }));
    return accepted;
  }
}
