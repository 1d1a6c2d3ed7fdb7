import type * as z from "zod";
import { readTextIfPresent } from "../../core/files.ts";

/** Part of an agent's own settings. A file that cannot be read counts as absent, since the agent reports that itself. */
export function readOwnSettings<Settings>(
  path: string,
  parse: (text: string) => unknown,
  schema: z.ZodType<Settings>,
): Settings | undefined {
  try {
    return schema.parse(parse(readTextIfPresent(path) ?? ""));
  } catch {
    return undefined;
  }
}
