import { relative, resolve } from "node:path";
import type { PlanStep } from "../../contracts/events.ts";
import type { Action } from "../../contracts/permissions.ts";
import { isInside } from "../../core/paths.ts";

/** An action on files, named relative to the workspace where they are inside it. */
export function fileAction(kind: "edit" | "read", cwd: string, files: readonly string[]): Action {
  const paths = [...new Set(files.map((file) => resolve(cwd, file)))];
  return {
    kind,
    paths,
    target: paths.map((path) => (isInside(cwd, path) ? relative(cwd, path) || "." : path)).join(", "),
  };
}

/** The lines that differ between two texts, for a person to judge an edit. It is not a patch that git takes. */
export function editPreview(before: string, after: string): string {
  const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
  const removed = linesOf(before);
  const added = linesOf(after);
  const shared = Math.min(removed.length, added.length);
  let head = 0;
  let tail = 0;
  while (head < shared && removed[head] === added[head]) head += 1;
  while (head + tail < shared && removed.at(-1 - tail) === added.at(-1 - tail)) tail += 1;
  const marked = (lines: string[], mark: string): string[] =>
    lines.slice(head, lines.length - tail).map((line) => mark + line);
  return [...marked(removed, "-"), ...marked(added, "+")].join("\n");
}

export function planStep(text: string, status: string): PlanStep {
  if (status === "completed") return { text, status: "done" };
  return { text, status: /progress/i.test(status) ? "active" : "pending" };
}

/** How a tool call ended. A call that was denied also counts as failed to most agents. */
export function callStatus({
  denied,
  failed,
}: {
  denied: boolean;
  failed: boolean;
}): "denied" | "failed" | "succeeded" {
  if (denied) return "denied";
  return failed ? "failed" : "succeeded";
}
