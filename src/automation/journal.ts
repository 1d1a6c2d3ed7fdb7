import type * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { say } from "../core/messages/say.ts";
import type { Records } from "../runtime/api.ts";
import type { Automation } from "./models.ts";

/** What one automation has stored: its frozen spec, and each thing that it has done. Every read has a schema. */
export interface Journal {
  spec<T>(schema: z.ZodType<T>): T;
  read<T>(key: string, schema: z.ZodType<T>): T | undefined;
  /** The entries whose key has this prefix, by the rest of their key. */
  readAll<T>(prefix: string, schema: z.ZodType<T>): Map<string, T>;
  write(key: string, value: unknown): void;
}

export function openJournal(records: Records, { id }: Pick<Automation, "id">): Journal {
  function parse<T>(key: string, value: unknown, schema: z.ZodType<T>): T {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    throw new GigaError(
      "damaged",
      say("automation.recordDamaged", { id, field: [key, ...(result.error.issues[0]?.path ?? [])].join(".") }),
    );
  }

  function read<T>(key: string, schema: z.ZodType<T>): T | undefined {
    const value = records.recall(id, key);
    return value === undefined ? undefined : parse(key, value, schema);
  }

  return {
    read,
    spec: (schema) => parse("spec", records.recall(id, "spec"), schema),
    readAll(prefix, schema) {
      const entries = [...records.journal(id, prefix)];
      return new Map(entries.map(([key, value]) => [key, parse(prefix + key, value, schema)]));
    },
    write: (key, value) => records.note(id, key, value),
  };
}
