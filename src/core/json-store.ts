import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { GigaError } from "./errors.ts";
import { readTextIfPresent, writeAtomically } from "./files.ts";
import { parseJson } from "./json-codec.ts";
import { say } from "./messages/say.ts";
import { complaintOf } from "./problems.ts";

export interface JsonStore<T> {
  read(): T;
  write(value: T): void;
}

/** A small file of ours. One that does not fit its schema is refused, so that a write cannot replace what it held. */
export function openJsonStore<T>(path: string, schema: z.ZodType<T>, empty: T): JsonStore<T> {
  return {
    read() {
      const text = readTextIfPresent(path);
      const result = schema.safeParse(text === undefined ? empty : parseJson(text));
      if (result.success) return result.data;
      const [issue] = result.error.issues;
      throw new GigaError(
        "invalid_config",
        say("input.storeUnreadable", { path, field: issue?.path.join("."), problem: complaintOf(issue) }),
      );
    },
    write(value) {
      mkdirSync(dirname(path), { recursive: true });
      writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`);
    },
  };
}
