import type { Run } from "../contracts/execution.ts";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import { repeatOf } from "../execution/api.ts";
import type { ReviewDeps } from "./models.ts";

/** The content of an agent, workflow or eval file that does what this run did. */
export function promotionOf(
  { sessions }: Pick<ReviewDeps, "sessions">,
  run: Run,
  kind: "agents" | "workflows" | "evals",
): unknown {
  const {
    prompt,
    agent: harness,
    provider,
    model,
    effort,
    instructions,
    mode,
    permissions,
    checks = [],
    fixAttempts,
  } = repeatOf(run, {});
  const { title: description, workspace } = sessions.get(run.sessionId);
  const some = checks.length > 0 ? checks : undefined;
  const repeat = fixAttempts || undefined;
  if (kind === "agents") {
    return {
      description,
      harness,
      provider: provider ?? undefined,
      model: model ?? undefined,
      effort: effort ?? undefined,
      instructions,
      mode,
      permissions,
      checks: some,
      fix_attempts: repeat,
    };
  }
  if (kind === "workflows") {
    return {
      description,
      permissions,
      inputs: { task: { default: prompt } },
      steps: [
        {
          id: "work",
          agent: run.agent,
          prompt: "{{inputs.task}}",
          mode: mode === "edit" ? mode : "read",
          checks: some,
          repeat,
        },
      ],
    };
  }
  const graders =
    some?.map((command) => ({ command })) ??
    run.changedFiles.flatMap(({ path, status }) => (status === "added" ? { file: path } : []));
  if (graders.length === 0) {
    throw new GigaError("invalid_input", say("review.nothingToGradeBy"));
  }
  return {
    description,
    agents: [run.agent],
    permissions,
    cases: [{ id: "promoted", prompt, base: workspace.revisions?.base, graders }],
  };
}
