import { type Finding, findingOf } from "../../../contracts/findings.ts";
import type { Claim, Review } from "../../../contracts/proof.ts";
import { say } from "../../../core/messages/say.ts";
import { truncate } from "../../../core/text.ts";
import type { Step, Trees } from "../../../projects/api.ts";
import type { Failure, Trials } from "../trials/trials.ts";

const MAX_COMMANDS = 10;
const MAX_CLAIM_LENGTH = 1000;
/** The shell could not run it, which says nothing about the change. */
const NOT_RUN = [126, 127];

export function reviewersFiles(trees: Trees, { files }: Review): Promise<Step[]> | Step[] {
  return files ? trees.steps({ from: `${files}^`, to: files }) : [];
}

export function findingFor({ path, line, text, repro }: Claim, failure: Failure | undefined): Finding {
  const place = { path: path ?? undefined, line: line ?? undefined };
  const claim = truncate(text, MAX_CLAIM_LENGTH);
  if (failure && !NOT_RUN.includes(failure.exitCode ?? 1)) {
    return findingOf("reproduced", say("findings.reproduced", { claim }), { ...failure, ...place });
  }
  const ofCommand = failure ? "unrun" : "passes";
  const result = repro ? ofCommand : "none";
  return findingOf("advice", say("findings.advice", { claim, result }), { ...failure, ...place });
}

/** Runs the reviewer's commands on the change as it is now. `trials` must be in the sandbox. */
export async function tryClaims(trees: Trees, trials: Trials, whole: string, review: Review): Promise<Finding[]> {
  const { agent, failure, done, claims } = review;
  if (failure) return [findingOf("incomplete", say("findings.reviewFailed", { agent, cause: failure }))];
  const commands = [...new Set(claims.flatMap(({ repro }) => repro?.trim() || []))].slice(0, MAX_COMMANDS);
  const tree = await trees.with(whole, await reviewersFiles(trees, review));
  const failures = await trials.run(tree, commands, say("findings.tryingClaims"), () => false);
  const findings = claims.map((claim) => {
    const command = commands.find((one) => one === claim.repro?.trim());
    return findingFor(
      { ...claim, repro: command },
      failures.find((one) => one.command === command),
    );
  });
  return done ? findings : [findingOf("incomplete", say("findings.notDone", { agent })), ...findings];
}
