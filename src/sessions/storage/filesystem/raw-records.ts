import { appendFileSync, renameSync, statSync } from "node:fs";
import * as z from "zod";
import { readTextIfPresent } from "../../../core/files.ts";
import { parseJson } from "../../../core/json-codec.ts";
import { truncate } from "../../../core/text.ts";

const MAX_RECORD_LENGTH = 32 * 1024;
const MAX_FILE_BYTES = 2 * 1024 * 1024;

export const RawRecord = z.object({
  time: z.string(),
  runId: z.string().nullable(),
  direction: z.enum(["sent", "received", "stderr"]),
  record: z.unknown(),
});
export type RawRecord = z.infer<typeof RawRecord>;

function encode(entry: RawRecord): string {
  const line = JSON.stringify(entry);
  if (line.length <= MAX_RECORD_LENGTH) return `${line}\n`;
  return `${JSON.stringify({ ...entry, record: truncate(JSON.stringify(entry.record), MAX_RECORD_LENGTH) })}\n`;
}

/** Keeps the newest records in two files, dropping the older file when the newer one fills. */
export function appendRawRecord(path: string, entry: RawRecord): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(path, `${path}.1`);
  appendFileSync(path, encode(entry), { mode: 0o600 });
}

export const rawFiles = (path: string): string[] => [`${path}.1`, path];

export function readRawRecords(path: string): RawRecord[] {
  return rawFiles(path)
    .flatMap((file) => readTextIfPresent(file)?.split("\n") ?? [])
    .flatMap((line) => RawRecord.safeParse(parseJson(line)).data ?? []);
}
