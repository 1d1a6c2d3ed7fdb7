import type { RunPreview } from "../../execution/api.ts";
import { indent, type Paint, plain, showFacts, size } from "./text.ts";

const PROFILES = {
  ask: "asks about every edit and command",
  workspace: "edits the worktree freely, and asks about the rest",
  sandbox: "allows everything inside a sandbox, and asks to leave it",
  full: "allows all that no rule denies",
};

export function showRunPreview(
  { project, sessionId, prompt, settings, findings, rules }: RunPreview,
  paint: Paint,
): string {
  const rows = [
    ["where", sessionId ?? `a new session in ${project}`],
    [
      "agent",
      [settings.agent, settings.provider, settings.model, settings.effort, `${settings.mode} mode`]
        .filter(Boolean)
        .join(", "),
    ],
    ...(settings.attachments ?? []).map(({ name, mime, bytes }) => ["sends", `${name} (${mime}, ${size(bytes)})`]),
    ...(settings.notes ?? []).map(({ text }) => ["tells", text]),
    ["profile", `${settings.permissions}: ${PROFILES[settings.permissions]}`],
    ...rules.map(({ effect, action, pattern }) => [effect, `${action} ${pattern}`]),
    ...settings.checks.map((check) => ["check", check]),
    ...findings.map(({ what, where }) => ["stops at", `${what} in ${where}`]),
  ];
  return `${paint.bold(indent(plain(prompt), "› "))}\n${showFacts(rows, paint)}`;
}
