import * as z from "zod";
import type { Message } from "../core/messages/say.ts";

/** `hold` keeps a task off the staging branch, `look` keeps it out of a plain accept, and a `note` is only shown. */
export const LEVEL_OF = {
  unfinished: "hold",
  secret: "hold",
  "stray-file": "hold",
  "weakened-tests": "hold",
  flaky: "hold",
  reproduced: "hold",
  "changed-tests": "look",
  "changed-checks": "look",
  incomplete: "look",
  unchecked: "note",
  "removed-tests": "note",
  dependencies: "note",
  advice: "note",
} as const;

export type FindingKind = keyof typeof LEVEL_OF;

export const FindingLevel = z.enum(["hold", "look", "note"]);
export type FindingLevel = z.infer<typeof FindingLevel>;

/** Something about a change that its reader should know. It comes from something that ran. */
export const Finding = z.object({
  kind: z.enum(Object.keys(LEVEL_OF) as FindingKind[]),
  level: FindingLevel,
  text: z.string(),
  path: z.string().optional(),
  line: z.int().optional(),
  command: z.string().optional().describe("The command whose result supports it"),
  output: z.string().optional().describe("The end of that command's output"),
  id: z.string().optional().describe("The entry of the catalog that the text was rendered from"),
  params: z.record(z.string(), z.unknown()).optional(),
});
export type Finding = z.infer<typeof Finding>;

export type Evidence = Pick<Finding, "path" | "line" | "command" | "output">;

export function findingOf(kind: FindingKind, { message, id, params }: Message, evidence: Evidence = {}): Finding {
  const { path, line, command, output } = evidence;
  return { kind, level: LEVEL_OF[kind], text: message, path, line, command, output, id, params };
}
