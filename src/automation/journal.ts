import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import type { Records } from "../runtime/api.ts";
import type { Automation, AutomationKind } from "./models.ts";

/**
 * The version of each kind's spec and journal entries. Raise one when an older GigaLoom would misread what is written,
 * and keep that kind's schemas able to read every earlier version. A journal that names no version is version 1.
 *
 * Workflow 2: a branch can build on another, and an approval is a run.
 */
const VERSIONS: Record<AutomationKind, number> = { workflow: 2, arena: 1, eval: 1, mining: 1, task: 1, backlog: 1 };

/** What one automation has stored: its frozen spec, and each thing that it has done. Every read has a schema. */
export interface Journal {
  spec<T>(schema: z.ZodType<T>): T;
  read<T>(key: string, schema: z.ZodType<T>): T | undefined;
  /** The entries whose key has this prefix, by the rest of their key. */
  readAll<T>(prefix: string, schema: z.ZodType<T>): Map<string, T>;
  write(key: string, value: unknown): void;
  /** Marks it as this version's, before this version adds to it. */
  upgrade(): void;
}

export function openJournal(records: Records, { id, kind }: Pick<Automation, "id" | "kind">): Journal {
  function parse<T>(key: string, value: unknown, schema: z.ZodType<T>): T {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    throw new GigaError("damaged", {
      message: `The record of ${id} cannot be read at ${[key, ...(result.error.issues[0]?.path ?? [])].join(".")}.`,
      remedy: "Its sessions are kept. Start it again, or restore a backup.",
    });
  }

  function read<T>(key: string, schema: z.ZodType<T>): T | undefined {
    const value = records.recall(id, key);
    return value === undefined ? undefined : parse(key, value, schema);
  }

  if ((read("version", z.int()) ?? 1) > VERSIONS[kind]) {
    throw new GigaError("data_folder_refused", {
      message: `${id} was written by a newer GigaLoom.`,
      remedy: "Update GigaLoom.",
    });
  }

  return {
    read,
    spec: (schema) => parse("spec", records.recall(id, "spec"), schema),
    readAll(prefix, schema) {
      const entries = [...records.journal(id, prefix)];
      return new Map(entries.map(([key, value]) => [key, parse(prefix + key, value, schema)]));
    },
    write: (key, value) => records.note(id, key, value),
    upgrade: () => records.note(id, "version", VERSIONS[kind]),
  };
}
