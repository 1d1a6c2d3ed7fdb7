import type { Action } from "../../contracts/permissions.ts";
import { derivedId, newId } from "../../core/ids.ts";
import type { Message } from "../../core/messages/say.ts";
import { WITHOUT_AGENT } from "../admission/options.ts";
import type { ExecutionDeps } from "../context.ts";

export interface QuestionRequest {
  sessionId: string;
  /** The name of the workflow that asks, if one does. */
  workflow?: string;
  question: string;
  /** Set when the question is GigaLoom's own. */
  label?: Message;
  /** What a yes allows, where that is more than to go on. */
  action?: Action;
  /** The inbox item's id follows from this, when it is given. */
  idSeed?: string | undefined;
}

/** Puts a person's yes or no in the inbox, as a run. It succeeds on a yes, and its text is the reason that was given. */
export function askQuestion(
  { sessions, runtime }: Pick<ExecutionDeps, "sessions" | "runtime">,
  { sessionId, workflow, question, label, action, idSeed }: QuestionRequest,
  key: string,
): string {
  const { project, workspace } = sessions.get(sessionId);
  const runId = newId("run");
  runtime.ask(
    {
      runId,
      sessionId,
      payload: {
        work: { kind: "question", step: true, label },
        prompt: question,
        settings: WITHOUT_AGENT,
        credentials: null,
      },
      queued: { workspace: workspace.path, branch: workspace.branch, retryOf: null },
      idempotency: { key, request: "question" },
    },
    {
      project,
      request: { kind: "approval", workflow, action: action ?? { kind: "tool", target: question } },
      id: idSeed && derivedId("ask", idSeed),
    },
  );
  return runId;
}
