import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import * as z from "zod";
import { readTextIfPresent } from "../core/files.ts";
import { createRedactor } from "../core/redaction.ts";
import { truncate } from "../core/text.ts";

const MAX_SHOWN_LENGTH = 64 * 1024;

export const InstructionSource = z.object({
  origin: z.enum(["user", "project", "memory", "agent"]),
  name: z.string(),
  text: z.string(),
});
export type InstructionSource = z.infer<typeof InstructionSource>;

/** Of each group of alternatives, the first file that exists, in the order that the agent reads them. */
export function readInstructionFiles(root: string, groups: readonly (readonly string[])[]): InstructionSource[] {
  return groups.flatMap((names) => {
    const name = names.find((candidate) => statSync(resolve(root, candidate), { throwIfNoEntry: false })?.isFile());
    if (!name) return [];
    const text = truncate(readTextIfPresent(resolve(root, name)) ?? "", MAX_SHOWN_LENGTH);
    return { origin: isAbsolute(name) ? "user" : "project", name, text: createRedactor([]).text(text) };
  });
}
