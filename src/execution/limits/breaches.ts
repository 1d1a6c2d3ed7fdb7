import { GigaError } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { listOf, truncate } from "../../core/text.ts";
import { MEBIBYTE } from "./disk.ts";
import type { Step } from "./models.ts";

const megabytes = (bytes: number): number => Math.round(bytes / MEBIBYTE);

const subjectOf = ({ kind, name }: Step) => say("limits.step", { kind, name: truncate(name, 200) });

export function tookTooLong(step: Step, seconds: number): GigaError {
  return new GigaError("timed_out", say("limits.tookTooLong", { step: subjectOf(step), kind: step.kind, seconds }));
}

export function tookTooMuchMemory(used: number, limit: number): GigaError {
  const sizes = { used: megabytes(used), limit: megabytes(limit) };
  return new GigaError("out_of_memory", say("limits.tookTooMuchMemory", sizes));
}

export function filledDisk(step: Step, written: number, removed: readonly string[]): GigaError {
  const cause = say("limits.filledDisk", { step: subjectOf(step), written: megabytes(written) });
  const removal = removed.length > 0 ? [say("limits.deleted", { files: listOf(removed, 3) })] : [];
  return new GigaError("disk_filled", joined([cause, ...removal]));
}

export function diskIsFull(folder: string, free: number, reserve: number): GigaError {
  const sizes = { free: megabytes(free), reserve: megabytes(reserve) };
  return new GigaError("storage_failed", say("limits.diskIsFull", { folder, ...sizes }));
}
