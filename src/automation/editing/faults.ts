import type * as z from "zod";
import { type Message, say } from "../../core/messages/say.ts";
import type { AgentFile } from "../agents/definition.ts";
import type { DefinitionType } from "../definitions.ts";
import type { AutomationDeps } from "../models.ts";
import { type ScheduleFile, slotAfter } from "../schedules/definition.ts";
import type { WorkflowFile } from "../workflows/schema.ts";

// A file can fit its schema and still never run, for what it says about this machine, another file or the time.

export interface Fault {
  path: (string | number)[];
  words: Message;
}

/** The same kind of file, refused at the line of each fault. */
export function withFaults<T>(type: DefinitionType<T>, faultsOf: (file: T) => Fault[]): DefinitionType<T> {
  function report({ value, issues }: z.core.ParsePayload<T>): void {
    if (issues.length > 0) return;
    for (const { path, words } of faultsOf(value)) {
      issues.push({ code: "custom", input: value, path, message: words.message, params: { ...words } });
    }
  }
  return { ...type, schema: (known) => type.schema(known).check(report) };
}

export function unknownName(
  path: Fault["path"],
  name: string | null | undefined,
  kind: "agent" | "provider" | "server",
  known: readonly string[],
): Fault[] {
  return name && !known.includes(name) ? [{ path, words: say("automation.noSuchName", { kind, name }) }] : [];
}

/** At a usage limit, a run fails, waits or goes to one of `agents`. */
export const unknownSuccessor = (file: { on_limit?: string | undefined }, agents: readonly string[]): Fault[] =>
  unknownName(["on_limit"], file.on_limit?.split("@")[0], "agent", ["fail", "wait", ...agents]);

export function faultsOfAgent(deps: AutomationDeps, { harness, provider, mcp = [] }: AgentFile): Fault[] {
  return [
    ...unknownName(["harness"], harness, "agent", deps.harnessIds()),
    ...unknownName(["provider"], provider, "provider", deps.providerIds()),
    ...mcp.flatMap((name, index) => unknownName(["mcp", index], name, "server", deps.serverNames())),
  ];
}

/** `declared` is what its workflow takes, if it starts one. */
export function faultsOfSchedule(file: ScheduleFile, declared: WorkflowFile["inputs"] | undefined, now: number) {
  const { workflow: name, inputs, at } = file;
  const faults: Fault[] = [];
  for (const input of declared ? Object.keys(inputs) : []) {
    if (Object.hasOwn(declared ?? {}, input)) continue;
    faults.push({ path: ["inputs", input], words: say("workflows.unknownInput", { name, input }) });
  }
  for (const [input, about] of Object.entries(declared ?? {})) {
    if ((inputs[input] ?? about?.default) !== undefined) continue;
    faults.push({ path: ["workflow"], words: say("workflows.missingInput", { name, input }) });
  }
  if (at && slotAfter(file, now, now) === undefined) faults.push({ path: ["at"], words: say("complaint.past") });
  return faults;
}
