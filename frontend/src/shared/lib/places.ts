import type { Action } from "../../../../src/core/messages/entry.ts";
import type { MessageKey } from "../../i18n/translate.ts";

/** Where each action of a message leads. A place in a session gives only the query of that session's page. */
export const PLACES: Record<Action, { label: MessageKey; href: string }> = {
  settings: { label: "settings", href: "/settings" },
  project: { label: "project", href: "/settings?section=project" },
  storage: { label: "storage", href: "/settings?section=storage" },
  doctor: { label: "doctor", href: "/settings?section=doctor" },
  agents: { label: "agents", href: "/settings?section=agents" },
  models: { label: "models", href: "/settings?section=models" },
  tools: { label: "tools", href: "/settings?section=tools" },
  permissions: { label: "permissions", href: "/settings?section=permissions" },
  team: { label: "team", href: "/settings?section=team" },
  sources: { label: "sources", href: "/integrations?section=sources" },
  installed: { label: "installed", href: "/integrations?section=installed" },
  runs: { label: "runs", href: "/runs" },
  inbox: { label: "inbox", href: "/inbox" },
  tasks: { label: "tasks", href: "/tasks" },
  queue: { label: "tasks.queue", href: "/tasks?section=queue" },
  schedules: { label: "schedules", href: "/automation?section=schedules" },
  arena: { label: "arena", href: "/automation?section=arena" },
  evals: { label: "evals", href: "/automation?section=evals" },
  workflows: { label: "workflows", href: "/automation" },
  session: { label: "run.open", href: "?" },
  changes: { label: "tab.changes", href: "?tab=changes" },
  checks: { label: "tab.checks", href: "?tab=checks" },
  preview: { label: "tab.preview", href: "?tab=preview" },
  terminal: { label: "terminal", href: "?terminal=true" },
};
