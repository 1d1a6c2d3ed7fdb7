import type { Turn } from "../../contracts/harness.ts";
import type { Action, Decision, Question, Rule, StoredRule } from "../../contracts/permissions.ts";
import { say } from "../../core/messages/say.ts";
import { truncate } from "../../core/text.ts";
import { AGENT_PROJECT_FILES } from "../../harnesses/api.ts";
import { decide } from "../../runtime/api.ts";
import type { ExecutionDeps, Work } from "../context.ts";

type Deps = Pick<ExecutionDeps, "runtime" | "tools">;

const MAX_TARGET_LENGTH = 256 * 1024;
const MAX_DETAIL_LENGTH = 64 * 1024;
const GUARDED_FILES = [".git", ...AGENT_PROJECT_FILES];

const NO_INPUT: Decision = {
  allowed: false,
  by: "no-input",
  reason: "This needs approval, and nobody is there to give it.",
};
const TOO_LONG: Decision = { allowed: false, by: "rule", reason: "This is too long for a person to review." };

export interface Gatekeeper extends Pick<Turn, "approve" | "ask"> {
  trustSandbox(): boolean;
  isWaiting(): boolean;
}

type Asker = Pick<Work, "project" | "sessionId" | "settings" | "rules" | "fromHub">;

/** Read for each request, so that a rule added or a grant revoked in mid-run holds at once. */
function stored({ runtime }: Deps, run: Asker, origin: StoredRule["origin"]): StoredRule[] {
  return (run.fromHub?.stored ?? runtime.rules.applyingTo(run)).filter((rule) => rule.origin === origin);
}

/** Gives nothing when the user must decide. */
export function rulingOn(deps: Deps, run: Asker, workspace: string, action: Action): Decision | undefined {
  const { mode, permissions, mcp = [], givenSkills = [] } = run.settings;
  const skillReads = givenSkills.flatMap(({ folder }): Rule[] =>
    folder ? [{ effect: "allow", action: "read", pattern: folder }] : [],
  );
  return decide(action, {
    mode,
    profile: permissions,
    workspace,
    rules: [...run.rules, ...stored(deps, run, "rule"), ...deps.tools.rulesOn(mcp, action), ...skillReads],
    grants: stored(deps, run, "grant"),
    guardedFiles: GUARDED_FILES,
  });
}

/** Puts an agent's requests to the policy and, where that does not decide, to the user. */
export function createGatekeeper(deps: Deps, run: Work, workspace: string): Gatekeeper {
  const { runtime } = deps;
  const { recorder, settings } = run;
  let waiting = 0;

  async function askUser(
    request: { kind: "approval"; action: Action } | ({ kind: "question" } & Question),
  ): Promise<Decision> {
    waiting += 1;
    try {
      return await (run.fromHub?.ask(request) ?? runtime.inbox.open(run, request));
    } finally {
      waiting -= 1;
    }
  }

  return {
    isWaiting: () => waiting > 0,
    trustSandbox() {
      if (settings.permissions === "sandbox") return false;
      const restricted = [...run.rules, ...stored(deps, run, "rule")].some((rule) => rule.effect !== "allow");
      return (
        !restricted &&
        (settings.mode === "edit" ? settings.permissions === "workspace" : settings.permissions !== "ask")
      );
    },
    async approve(asked) {
      await run.fromHub?.refresh();
      const { target, patch, detail, ...rest } = recorder.redact(asked);
      const shorten = (text?: string): string | undefined => text && truncate(text, MAX_DETAIL_LENGTH);
      const action: Action = {
        ...rest,
        target: truncate(target, MAX_TARGET_LENGTH),
        patch: shorten(patch),
        detail: shorten(detail),
      };
      const ruling = action.target === target ? rulingOn(deps, run, workspace, asked) : TOO_LONG;
      const decision = ruling ?? (settings.noInput ? (runtime.inbox.sharedYes(action) ?? NO_INPUT) : undefined);
      if (!decision) return askUser({ kind: "approval", action });
      if (action.kind === "read" && decision.allowed) return decision;
      runtime.audit.record(run, action, decision);
      recorder.event({ type: "policy.decided", data: { action: { ...action, patch: undefined }, decision } });
      return decision;
    },
    async ask(question) {
      if (!settings.noInput) return (await askUser({ kind: "question", ...recorder.redact(question) })).answer;
      recorder.notice("question_unanswered", say("runs.questionUnanswered", { question: question.question }));
      return undefined;
    },
  };
}
