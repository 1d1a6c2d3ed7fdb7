import type { Landing } from "../../contracts/landing.ts";
import { constantError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { commitOf, type Entry } from "./lifecycle.ts";
import { chosenChecksOf } from "./models.ts";

const ENVIRONMENT_LOST = constantError("interrupted", () => say("landing.environmentLost"));

function errorOf({ state, lacksEnvironment }: Entry): Landing["error"] {
  if ("error" in state) return state.error;
  return lacksEnvironment ? ENVIRONMENT_LOST.toJSON() : null;
}

function statusOf({ state }: Entry): Landing["status"] {
  if (state.is === "asking") return "queued";
  return state.is === "pushing" ? "landed" : state.is;
}

/** A landing as the API shows it. */
export function landingOf(entry: Entry): Landing {
  const { id, sessionId, project, title, onto, state, evidence } = entry;
  const { commit = null, parent, flaky = false, checkedTree = null } = commitOf(entry) ?? {};
  return {
    id,
    sessionId,
    project,
    title,
    onto,
    status: statusOf(entry),
    commit,
    unneeded: commit === parent ? entry.change.to : null,
    flaky,
    error: errorOf(entry),
    reviewed: entry.reviewed,
    findings: entry.change.findings,
    checkedTree,
    chosenChecks: chosenChecksOf(entry),
    follows: entry.follows,
    ...evidence,
    repairs: entry.repairs,
    repairRunId: entry.repairRunId,
    pushed: state.is === "landed" ? state.pushed : null,
    sourceId: entry.sourceId,
    rebuildId: entry.rebuildId,
    createdAt: entry.createdAt,
    finishedAt: "at" in state ? state.at : null,
  };
}
