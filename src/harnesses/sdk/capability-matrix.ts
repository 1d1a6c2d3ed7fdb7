import * as z from "zod";
import { Capabilities } from "../../contracts/harness.ts";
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

/** A heading row, then a row for each agent. */
export function capabilityMatrix(reports: readonly ConformanceReport[]): string[][] {
  return [
    ["agent", "version", ...CASES, "GigaLoom enforces", "own sandbox", "nobody enforces"],
    ...reports.map(({ agent, version, capabilities: { enforces, sandbox }, results }) => [
      agent,
      version ?? "",
      ...CASES.map((name) => (results.find((result) => result.name === name)?.problem === null ? "yes" : "no")),
      enforces.join(", ") || "nothing",
      sandbox ? "yes" : "no",
      ActionKind.options.filter((kind) => !enforces.includes(kind)).join(", "),
    ]),
  ];
}
