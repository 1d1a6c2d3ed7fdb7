import type { Decision, InboxItem } from "../../contracts/permissions.ts";
import type { Clock } from "../../core/clock.ts";
import type { Database } from "../../core/sqlite.ts";
import type { Rules } from "./rules.ts";

const PROJECT_GRANT_MS = 30 * 24 * 60 * 60 * 1000;

type Approval = Extract<InboxItem, { kind: "approval" }>;

/** Approvals that hold for a session or a project. Both calls take an item that is still in the inbox. */
interface Grants {
  remember(item: Approval, decision: Decision): void;
  cover(item: InboxItem): boolean;
}

/** A workflow's question is granted under that workflow's name, so that it covers no other's, and no tool. */
function grantPattern({ workflow, action }: Approval): string {
  return workflow ? `workflow ${workflow}: ${action.target}` : action.target;
}

export function createGrants(database: Database, rules: Rules, clock: Clock): Grants {
  const projectOf = ({ id }: InboxItem): string =>
    database.get<{ project: string }>("SELECT project FROM inbox WHERE id = ?", id)?.project ?? "";

  function cover(item: InboxItem): boolean {
    if (item.kind !== "approval") return false;
    const grants = rules.applyingTo({ project: projectOf(item), sessionId: item.sessionId });
    return grants.some(
      ({ origin, action, pattern }) =>
        origin === "grant" && action === item.action.kind && pattern === grantPattern(item),
    );
  }

  function remember(item: Approval, { allowed, scope = "once" }: Decision): void {
    if (!allowed || scope === "once") return;
    rules.add({
      origin: "grant",
      effect: "allow",
      action: item.action.kind,
      pattern: grantPattern(item),
      project: projectOf(item),
      sessionId: scope === "session" ? item.sessionId : null,
      expiresAt: scope === "project" ? new Date(clock.now() + PROJECT_GRANT_MS).toISOString() : null,
    });
  }

  return { remember, cover };
}
