import type { Turn } from "../../contracts/harness.ts";
import { keepEnd } from "../../core/text.ts";
import type { WorkspaceProcesses } from "./models.ts";

const TAIL_LENGTH = 8000;

/** Has the sandbox explain what each tool call aims at, and what a failed one printed. Other output can name anything. */
export function explainingToolCalls({ explain }: WorkspaceProcesses): Turn["emit"] {
  const tails = new Map<string, string>();
  return (event) => {
    if (event.type === "tool.started") explain(event.data.target);
    if (event.type === "tool.output") {
      tails.set(event.data.id, keepEnd((tails.get(event.data.id) ?? "") + event.data.text, TAIL_LENGTH));
    }
    if (event.type === "tool.finished") {
      if (event.data.status === "failed" || event.data.exitCode) explain(tails.get(event.data.id) ?? "");
      tails.delete(event.data.id);
    }
  };
}
