import type * as z from "zod";
import { type Message, say } from "../../core/messages/say.ts";
import type { DefinitionType } from "../definitions.ts";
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

/** The names that this machine and project have. */
export type Known = Record<"harness" | "agent" | "provider" | "server" | "skill", readonly string[]>;

/** The fields that name something, in whichever file or preset has them. */
export type Naming = Partial<
  Record<"harness" | "agent" | "reviewer" | "on_limit" | "provider", string | null | undefined> &
    Record<"mcp" | "skills", readonly string[] | undefined>
>;

export function unknownNames(file: Naming, known: Known, under: Fault["path"] = []): Fault[] {
  function check(
    path: Fault["path"],
    name: string | null | undefined,
    kind: string,
    names: readonly string[],
  ): Fault[] {
    if (!name || names.includes(name)) return [];
    return [{ path: [...under, ...path], words: say("automation.noSuchName", { kind, name }) }];
  }
  const { harness, agent, reviewer, on_limit, provider, mcp = [], skills = [] } = file;
  return [
    ...check(["harness"], harness, "agent", known.harness),
    ...check(["agent"], agent?.split("@")[0], "agent", known.agent),
    ...check(["reviewer"], reviewer?.split("@")[0], "agent", known.agent),
    ...check(["on_limit"], on_limit?.split("@")[0], "agent", ["fail", "wait", ...known.agent]),
    ...check(["provider"], provider, "provider", known.provider),
    ...mcp.flatMap((name, index) => check(["mcp", index], name, "server", known.server)),
    ...skills.flatMap((name, index) => check(["skills", index], name, "skill", known.skill)),
  ];
}

/** `declared` is what its workflow takes, if it starts one. */
export function faultsOfInputs({ workflow: name, inputs }: ScheduleFile, declared: WorkflowFile["inputs"] | undefined) {
  const faults: Fault[] = [];
  for (const input of declared ? Object.keys(inputs) : []) {
    if (Object.hasOwn(declared ?? {}, input)) continue;
    faults.push({ path: ["inputs", input], words: say("workflows.unknownInput", { name, input }) });
  }
  for (const [input, about] of Object.entries(declared ?? {})) {
    if ((inputs[input] ?? about?.default) !== undefined) continue;
    faults.push({ path: ["workflow"], words: say("workflows.missingInput", { name, input }) });
  }
  return faults;
}

export function faultsOfTiming(file: ScheduleFile, now: number): Fault[] {
  return file.at && slotAfter(file, now, now) === undefined ? [{ path: ["at"], words: say("complaint.past") }] : [];
}
