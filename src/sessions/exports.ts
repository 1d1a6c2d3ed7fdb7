import * as z from "zod";
import { Run } from "../contracts/execution.ts";
import { quoteLines } from "../core/text.ts";
import { Message } from "./conversation.ts";
import { Session } from "./models.ts";

export const SessionExport = z.object({ session: Session, runs: z.array(Run), messages: z.array(Message) });
export type SessionExport = z.infer<typeof SessionExport>;

/** Inline code with a fence longer than any run of backticks inside. */
function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, ticks) => Math.max(length, ticks.length), 0);
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return `${fence}${padding}${text.replace(/\s*\n\s*/g, " ")}${padding}${fence}`;
}

function renderMessage({ role, text }: Message): string {
  if (role === "user") return quoteLines(text);
  return role === "tool" ? `- ${code(text)}` : text;
}

function renderResult(run: Run): string {
  return [
    `**Status:** ${run.status}${run.error ? `. ${run.error.message}` : ""}`,
    ...run.changedFiles.map((file) => `- ${code(file.path)} ${file.status}, +${file.added} −${file.removed}`),
    ...run.checks.map((check) => `- Check ${code(check.command)} ${check.passed ? "passed" : "failed"}`),
  ].join("\n");
}

export function renderMarkdown({ session, runs, messages }: SessionExport): string {
  const blocks = new Map(runs.map((run, index) => [run.id, [`## Turn ${index + 1}: ${run.agent}`]]));
  for (const message of messages) blocks.get(message.runId)?.push(renderMessage(message));
  const turns = runs.flatMap((run) => [...(blocks.get(run.id) ?? []), renderResult(run)]);
  const title = session.title.replace(/[\\`*_[\]<>]/g, "\\$&");
  return `${[`# ${title}`, `Started ${session.createdAt} in ${code(session.project)}.`, ...turns].join("\n\n")}\n`;
}
