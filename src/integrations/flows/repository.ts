import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { Slot } from "../../contracts/plugins.ts";
import type { DataFolder } from "../../core/data-folder.ts";
import { openJsonStore } from "../../core/json-store.ts";
import { unfinishedChange } from "../models.ts";

const KEPT = 20;

export const Step = z.object({ slot: Slot, before: z.unknown().optional(), after: z.unknown().optional() });
export type Step = z.infer<typeof Step>;

export const AppliedChange = z.object({
  title: z.string(),
  digest: z.string().optional().describe("The plan's"),
  steps: z.array(Step),
  files: z.array(
    z.object({
      path: z.string(),
      before: z.string().nullable().describe("Base64"),
      after: z.string().nullable().describe("A digest"),
    }),
  ),
});
export type AppliedChange = z.infer<typeof AppliedChange>;

/** The latest changes, with the bytes that they replaced. The one in progress has a name of its own. */
export function createChangeLog(folder: DataFolder) {
  const unfinished = unfinishedChange(folder);
  const storeAt = (path: string) => openJsonStore(path, AppliedChange.nullable(), null);
  const finished = (): string[] =>
    (existsSync(folder.undo) ? readdirSync(folder.undo) : [])
      .filter((name) => /^\d+$/.test(name))
      .sort()
      .map((name) => join(folder.undo, name));
  return {
    unfinished: storeAt(unfinished).read,
    begin: storeAt(unfinished).write,
    abandon: (): void => rmSync(unfinished, { force: true }),
    finish(): void {
      const earlier = finished();
      renameSync(unfinished, join(folder.undo, String(Number(basename(earlier.at(-1) ?? "0")) + 1).padStart(10, "0")));
      for (const path of earlier.slice(0, 1 - KEPT)) rmSync(path);
    },
    latest: (): AppliedChange | null =>
      finished()
        .slice(-1)
        .map((path) => storeAt(path).read())[0] ?? null,
    /** Makes the latest change the unfinished one, so that a crash in its undoing still ends with it undone. */
    reopen: (): void => renameSync(finished().at(-1) ?? unfinished, unfinished),
    text: (): string =>
      finished()
        .map((path) => readFileSync(path, "utf8"))
        .join(""),
  };
}

export type ChangeLog = ReturnType<typeof createChangeLog>;
