import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { GigaError } from "../../core/errors.ts";
import { readUsersText, removeStaged } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { resolveLinks } from "../../core/paths.ts";
import { sha256 } from "../../core/security.ts";
import type { PackageStore } from "../packages/store.ts";
import type { AppliedChange, ChangeLog, Step } from "./repository.ts";
import { readSlot, withSlot, writeFolder, writeUsersFile } from "./slots.ts";

const BOM = Buffer.from("\ufeff");

const bytesAt = (path: string): Buffer | undefined => (existsSync(path) ? readFileSync(path) : undefined);

const sourceOf = (store: PackageStore, digest: unknown): string | undefined =>
  typeof digest === "string" ? store.pathOf(digest) : undefined;

/** Each file that the steps change, as it is and as it would be. Throws when one cannot be edited. */
export function editedFiles(
  steps: readonly Step[],
): { path: string; before: Buffer | undefined; after: Buffer | undefined }[] {
  const inFiles = steps.filter(({ slot }) => slot.kind !== "folder");
  return [...new Set(inFiles.map(({ slot }) => slot.path))].map((path) => {
    const before = bytesAt(path);
    const own = inFiles.filter(({ slot }) => slot.path === path);
    const text = own.reduce((edited, { slot, after }) => withSlot(slot, edited, after), readUsersText(path));
    const mark = before?.subarray(0, BOM.length).equals(BOM) ? [BOM] : [];
    return { path, before, after: text === undefined ? undefined : Buffer.concat([...mark, Buffer.from(text)]) };
  });
}

export async function requireState(
  steps: readonly Step[],
  side: "before" | "after",
  error: (path: string) => GigaError,
): Promise<void> {
  for (const step of steps) if (!isDeepStrictEqual(await readSlot(step.slot), step[side])) throw error(step.slot.path);
}

export const reversed = (steps: readonly Step[]): Step[] =>
  steps.map(({ slot, before, after }) => ({ slot, before: after, after: before }));

/** A file that nobody has touched since gets its bytes back. In any other, only our entries change. */
export async function takeBack({ steps, files }: AppliedChange, store: PackageStore): Promise<void> {
  for (const { path, before, after } of files) {
    removeStaged(resolveLinks(path));
    const now = bytesAt(path);
    const original = before === null ? undefined : Buffer.from(before, "base64");
    if (isDeepStrictEqual(now, original)) continue;
    const own = reversed(steps.filter(({ slot }) => slot.path === path));
    writeUsersFile(path, (now ? sha256(now) : null) === after ? original : editedFiles(own)[0]?.after);
  }
  for (const { slot, before } of steps) {
    if (slot.kind === "folder") await writeFolder(slot.path, sourceOf(store, before));
  }
}

/** Records how to go back, acts, and reads the result back. On any failure it goes back. */
export async function applySteps(
  plan: Omit<AppliedChange, "files">,
  log: ChangeLog,
  store: PackageStore,
): Promise<void> {
  const { title, digest, steps } = plan;
  const edited = editedFiles(steps);
  const files = edited.map(({ path, before, after }) => ({
    path,
    before: before?.toString("base64") ?? null,
    after: after ? sha256(after) : null,
  }));
  log.begin({ title, digest, steps, files });
  try {
    // With no pause since they were read, so that an agent's own write cannot fall in between and be lost.
    for (const { path, after } of edited) writeUsersFile(path, after);
    for (const { slot, after } of steps) {
      if (slot.kind === "folder") await writeFolder(slot.path, sourceOf(store, after));
    }
    await requireState(
      steps,
      "after",
      (path) => new GigaError("conflict", say("integrations.changeNotKept", { path })),
    );
    log.finish();
  } catch (error) {
    await takeBack({ title, steps, files }, store);
    log.abandon();
    throw error;
  }
}
