import type { RunSettings } from "../../contracts/execution.ts";
import type { UserConfig } from "../../contracts/settings.ts";
import type { ProjectPolicy } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { WorkspaceProcesses } from "../sandbox/models.ts";

/** An agent's turn, a check, a command or a set-up. */
export interface Step {
  kind: "turn" | "check" | "setup";
  /** The agent's name, or the command line. */
  name: string;
  work: {
    settings: Pick<RunSettings, "turnSeconds" | "checkSeconds" | "setupSeconds">;
    userConfig: UserConfig;
    policy: ProjectPolicy;
  };
  session: Session;
  processes: Pick<WorkspaceProcesses, "ownFolders">;
  /** Time spent waiting for a person does not count. */
  isWaiting(): boolean;
}

export interface Guard {
  /** Does a step. When it passes a limit, the signal aborts, and this throws the cause. */
  during<T>(step: Step, perform: (signal: AbortSignal) => Promise<T>): Promise<T>;
  /** Waits while the disk has less than its reserve and runs are at work, since one may be the cause. Then it throws. */
  requireRoom(signal: AbortSignal): Promise<void>;
}
