import type * as z from "zod";
import type { Message } from "./messages/say.ts";

// The parser is large, and a service whose projects have no such files never needs it.

/** Reads YAML that a user wrote. An error names the file, the line and the field. */
export async function parseYaml<T>(name: string | Message, text: string, schema: z.ZodType<T>): Promise<T> {
  return (await import("./yaml-reader.ts")).readYaml(name, text, schema);
}

export async function toYaml(value: unknown): Promise<string> {
  return (await import("yaml")).stringify(value, { lineWidth: 0 });
}
