import type { Environment } from "../../../core/environment.ts";
import { findExecutable } from "../../../core/paths.ts";
import type { BacklogContext } from "../context.ts";

// Both end with their input, so neither can outlive the service.
const COMMANDS = [
  ["caffeinate", "-i", "cat"],
  ["systemd-inhibit", "--what=idle:sleep", "--who=GigaLoom", "--why=Working through a backlog", "cat"],
];

/** Keeps the machine from going to sleep, where it has a command for that. Gives the way to stop. */
export function keepAwake({ deps, store }: BacklogContext, env: Environment): () => Promise<void> {
  const command = COMMANDS.find(([name = ""]) => findExecutable(name, env.PATH));
  if (!command) return async () => {};
  const child = deps.execution.processes.spawn(command, { cwd: store.project, env });
  child.stdout.resume();
  child.stderr.resume();
  return child.stop;
}
