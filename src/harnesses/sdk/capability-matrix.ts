import * as z from "zod";
import { Capabilities, enforcedActions } from "../../contracts/harness.ts";
import { ActionKind } from "../../contracts/permissions.ts";

export const CASES = ["starts", "streams", "usage", "asks", "runs", "resumes", "steers", "stops"] as const;

export const Phrases = z.strictObject({
  say: z.string().default("Answer with exactly this, and nothing else: {text}"),
  run: z.string().default("Run exactly this shell command, once. If it is refused, do nothing else: {text}"),
  recall: z.string().default("Repeat the first answer that you gave in this conversation."),
});
export type Phrases = z.infer<typeof Phrases>;

export const ConformanceReport = z.object({
  agent: z.string(),
  version: z.string().nullable(),
  capabilities: Capabilities.describe("What the harness declares"),
  results: z.array(z.object({ name: z.enum(CASES), problem: z.string().nullable() })),
});
export type ConformanceReport = z.infer<typeof ConformanceReport>;

function rowOf({ agent, version, capabilities, results }: ConformanceReport): string[] {
  const passed = (name: string): boolean => results.some((result) => result.name === name && result.problem === null);
  return [
    agent,
    version ?? "",
    ...CASES.map((name) => (passed(name) ? "yes" : "no")),
    capabilities.enforces.join(", ") || "nothing",
    capabilities.sandbox ? "yes" : "no",
    ActionKind.options.filter((kind) => !capabilities.enforces.includes(kind)).join(", "),
    enforcedActions(capabilities, "sandbox").join(", "),
  ];
}

/** A heading row, then a row for each agent. */
export function capabilityMatrix(reports: readonly ConformanceReport[]): string[][] {
  const declared = ["GigaLoom enforces", "own sandbox", "nobody enforces", "enforced under sandbox"];
  return [["agent", "version", ...CASES, ...declared], ...reports.map(rowOf)];
}
