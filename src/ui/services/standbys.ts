import { spawn } from "node:child_process";
import type { DataFolder } from "../../core/data-folder.ts";
import type { Environment } from "../../core/environment.ts";
import type { Logger } from "../../core/instrumentation.ts";

// Keys are never stored, so a service that is killed would take them along. While an automation runs, a shell beside the
// service keeps its environment in memory and waits. A second line dismisses it. If its input ends without one, the
// service has died, and it starts another and hands the environment back.
const STANDBY = `IFS= read -r kept || exit
read -r _ && exit
sleep 1
[ -d "$GIGALOOM_DATA_DIR" ] && printf %s "$kept" | "$1" "$2" service revive "$3"`;

export interface Standbys {
  /** Sees to it that the automation goes on if this service dies. Gives the way to call that off. */
  post(automationId: string, env: Environment): () => void;
  /** For a stop that a person asked for. */
  dismissAll(): void;
  wereDismissed(): boolean;
}

export function createStandbys(folder: DataFolder, base: Environment, logger: Logger): Standbys {
  const posted = new Set<() => void>();
  let wereDismissed = false;
  return {
    post(automationId, env) {
      const words = [`standby ${folder.root}`, process.execPath, process.argv[1] ?? "", automationId];
      const shell = spawn("/bin/sh", ["-c", STANDBY, ...words], {
        cwd: "/",
        env: { ...base, GIGALOOM_DATA_DIR: folder.root },
        stdio: ["pipe", "ignore", "inherit"],
        detached: true,
      });
      shell.on("error", (error) => logger.error(`${automationId} would not outlive the service`, error)).unref();
      shell.stdin.on("error", () => {}).write(`${JSON.stringify(env)}\n`);
      function dismiss(): void {
        if (posted.delete(dismiss)) shell.stdin.end("\n");
      }
      posted.add(dismiss);
      return dismiss;
    },
    wereDismissed: () => wereDismissed,
    dismissAll() {
      wereDismissed = true;
      for (const dismiss of posted) dismiss();
    },
  };
}
