import { type Finding, findingOf } from "../../contracts/findings.ts";
import { say } from "../../core/messages/say.ts";
import type { Sessions } from "../../sessions/api.ts";
import type { Trials } from "./trials.ts";

const MORE_RUNS = 4;

/** The checks that have both failed and passed on this tree in the session. */
export function waveringChecks(sessions: Sessions, sessionId: string, tree: string): string[] {
  const [passed, failed] = [new Set<string>(), new Set<string>()];
  for (const { type, data } of sessions.eventsOfTypes(sessionId, ["check.finished"])) {
    if (type === "check.finished" && data.tree === tree) (data.passed ? passed : failed).add(data.command);
  }
  return [...passed].filter((command) => failed.has(command));
}

/** One failure can be the machine's doing. A second, in a few more runs, is the tests'. */
export async function tryWavering(trials: Trials, tree: string, checks: string[], path?: string): Promise<Finding[]> {
  const again = Array.from({ length: MORE_RUNS }, () => [...new Set(checks)]).flat();
  const failures = await trials.run(tree, again, say("findings.tryingAgain", { count: MORE_RUNS }), () => true);
  return failures.map((failure) =>
    findingOf("flaky", say("findings.flaky", { command: failure.command }), { ...failure, path }),
  );
}
