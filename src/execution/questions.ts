import type { Run } from "../contracts/execution.ts";
import { derivedId, newId } from "../core/ids.ts";
import type { ExecutionDeps } from "./context.ts";
import { WITHOUT_AGENT } from "./options.ts";
import { findRun } from "./runs.ts";

export interface QuestionRequest {
  sessionId: string;
  /** The name of the workflow that asks. */
  workflow: string;
  question: string;
  /** The inbox item's id follows from this, when it is given. */
  idSeed?: string | undefined;
}

/** Work that is only a person's yes or no. It succeeds on a yes, and its text is the reason that was given. */
export interface Questions {
  /** Puts it in the inbox. The same key gives the same run again. */
  ask(request: QuestionRequest, idempotencyKey: string): Run;
}

export function createQuestions(deps: ExecutionDeps): Questions {
  const { sessions, runtime } = deps;
  return {
    ask({ sessionId, workflow, question, idSeed }, key) {
      const idempotency = { key, request: "question" };
      const earlier = runtime.runForKey(idempotency);
      if (earlier) return findRun(deps, earlier);

      const { project, workspace } = sessions.get(sessionId);
      const runId = newId("run");
      runtime.ask(
        {
          runId,
          sessionId,
          payload: {
            work: { kind: "question", step: true },
            prompt: question,
            settings: WITHOUT_AGENT,
            credentials: null,
          },
          queued: { workspace: workspace.path, branch: workspace.branch, retryOf: null },
          idempotency,
        },
        {
          project,
          request: { kind: "approval", workflow, action: { kind: "tool", target: question } },
          id: idSeed && derivedId("ask", idSeed),
        },
      );
      return findRun(deps, runId);
    },
  };
}
