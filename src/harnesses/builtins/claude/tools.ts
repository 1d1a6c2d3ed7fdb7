import type { Action } from "../../../contracts/permissions.ts";
import { editPreview, fileAction } from "../../sdk/presentation.ts";
import type { ToolInput } from "./protocol.ts";

/** These would move the agent out of its worktree, change its mode, or start turns outside a run. */
export const DISALLOWED_TOOLS = [
  "EnterWorktree",
  "ExitWorktree",
  "EnterPlanMode",
  "ExitPlanMode",
  "CronCreate",
  "CronDelete",
  "CronList",
  "ScheduleWakeup",
];

/** Tools with no effect outside the conversation. What a sub-agent or skill goes on to do is asked about in turn. */
export function isInternalTool(name: string): boolean {
  return /^(Agent|Task|Task(Create|Update|Get|List|Output|Stop)|TodoWrite|ToolSearch|Skill|ListAgents|ReportFindings)$/.test(
    name,
  );
}

export function actionOf(name: string, input: ToolInput, cwd: string): Action {
  const field = (key: string): string => (typeof input[key] === "string" ? input[key] : "");
  const edit = (path: string, before: string, after: string): Action => ({
    ...fileAction("edit", cwd, [field(path)]),
    patch: editPreview(field(before), field(after)),
  });

  if (/^(Bash|PowerShell|Monitor)$/.test(name) && field("command")) {
    const leavesSandbox = input.dangerouslyDisableSandbox === true || undefined;
    return { kind: "command", target: field("command"), detail: field("description") || undefined, leavesSandbox };
  }
  switch (name) {
    case "Write":
      return edit("file_path", "", "content");
    case "Edit":
    case "MultiEdit":
      return edit("file_path", "old_string", "new_string");
    case "NotebookEdit":
      return edit("notebook_path", "", "new_source");
    case "Read":
      return fileAction("read", cwd, [field("file_path")]);
    case "Grep":
    case "Glob":
      return fileAction("read", cwd, [field("path")]);
    case "WebFetch":
    case "WebSearch":
      return { kind: "network", target: field("url") || field("query") };
    default:
      return { kind: "tool", target: name.replace(/^mcp__(.+?)__/, "$1/"), detail: JSON.stringify(input) };
  }
}
