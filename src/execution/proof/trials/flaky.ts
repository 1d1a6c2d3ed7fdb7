import { type Finding, findingOf } from "../../../contracts/findings.ts";
import { say } from "../../../core/messages/say.ts";
import type { Sessions } from "../../../sessions/api.ts";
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

/** Gives a failure, if the check both fails and passes on this tree. */
async function tryAgain(trials: Trials, tree: string, check: string) {
  const hasPassed = trials.hasPassed(tree, check);
  const runs = Array.from({ length: MORE_RUNS }, () => check);
  const failures = await trials.run(tree, runs, say("findings.tryingAgain", { count: MORE_RUNS }), () => hasPassed);
  // One that always fails here may have passed in the queue because of another task's files.
  return failures.length < MORE_RUNS ? failures[0] : undefined;
}

/** One failure can be the machine's doing. A second, in a few more runs, is the tests'. */
export async function tryWavering(trials: Trials, tree: string, checks: string[], path?: string): Promise<Finding[]> {
  for (const command of new Set(checks)) {
    const failure = await tryAgain(trials, tree, command);
    if (failure) return [findingOf("flaky", say("findings.flaky", { command }), { ...failure, path })];
  }
  return [];
}
