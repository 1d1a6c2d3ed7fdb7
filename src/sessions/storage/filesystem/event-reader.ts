import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isMissing } from "../../../core/files.ts";
import { type StoredEvent, seqOf } from "../../events/models.ts";

const NEWLINE = 0x0a;
const PROBE_BYTES = 16 * 1024;
export const PAGE_BYTES = 256 * 1024;

export interface OpenFile {
  descriptor: number;
  size: number;
}

const scratch = Buffer.allocUnsafe(PAGE_BYTES);

/** The bytes are good until the next read. A buffer for each would pile up faster than it is collected. */
function readRange({ descriptor }: OpenFile, start: number, end: number): Buffer {
  const length = end - start;
  const buffer = length <= scratch.length ? scratch : Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
}

/** The whole lines from `start`: about `bytes` of them, and at least one. A torn last line is left out. */
function readLines(file: OpenFile, start: number, bytes: number): { lines: string[]; end: number } {
  for (let span = bytes; ; span *= 2) {
    const chunk = readRange(file, start, Math.min(start + span, file.size));
    const last = chunk.lastIndexOf(NEWLINE);
    if (last !== -1) return { lines: chunk.toString("utf8", 0, last).split("\n"), end: start + last + 1 };
    if (start + span >= file.size) return { lines: [], end: file.size };
  }
}

/** Where the line that holds byte `offset` starts. */
export function lineStartBefore(file: OpenFile, offset: number): number {
  for (let end = offset; end > 0; end -= PROBE_BYTES) {
    const start = Math.max(0, end - PROBE_BYTES);
    const newline = readRange(file, start, end).lastIndexOf(NEWLINE);
    if (newline !== -1) return start + newline + 1;
  }
  return 0;
}

function eventsIn(lines: readonly string[]): StoredEvent[] {
  return lines.flatMap((line) => {
    const seq = seqOf(line);
    return seq === undefined ? [] : [{ seq, line }];
  });
}

function seqAt(file: OpenFile, lineStart: number): number | undefined {
  const [start = ""] = readRange(file, lineStart, lineStart + 256)
    .toString()
    .split("\n");
  return seqOf(start);
}

/** Lines are in `seq` order, so a binary search stands in for an index that could go stale. */
function offsetBefore(file: OpenFile, seq: number): number {
  let low = 0;
  let high = file.size;
  while (seq > 0 && high - low > PROBE_BYTES) {
    const middle = Math.floor((low + high) / 2);
    const found = seqAt(file, lineStartBefore(file, middle));
    if (found !== undefined && found <= seq) low = middle;
    else high = middle;
  }
  return lineStartBefore(file, low);
}

export function lastSeqIn(file: OpenFile): number {
  // A damaged line keeps its number, so that no reader is given two events under one.
  let end = lineStartBefore(file, file.size);
  for (let damaged = 0; end > 0; damaged++) {
    const start = lineStartBefore(file, end - 1);
    const seq = seqAt(file, start);
    if (seq !== undefined) return seq + damaged;
    end = start;
  }
  return 0;
}

function openIfPresent(path: string): OpenFile | undefined {
  try {
    const descriptor = openSync(path, "r");
    return { descriptor, size: fstatSync(descriptor).size };
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The events after `seq`, a bounded batch at a time. */
export function* scanEvents(path: string, after: number, pageBytes = PAGE_BYTES): Generator<StoredEvent[], void> {
  const file = openIfPresent(path);
  if (!file) return;
  try {
    for (let offset = offsetBefore(file, after); offset < file.size; ) {
      const { lines, end } = readLines(file, offset, pageBytes);
      const batch = eventsIn(lines).filter((event) => event.seq > after);
      if (batch.length > 0) yield batch;
      offset = end;
    }
  } finally {
    closeSync(file.descriptor);
  }
}

export function readLastSeq(path: string): number {
  const file = openIfPresent(path);
  if (!file) return 0;
  try {
    return lastSeqIn(file);
  } finally {
    closeSync(file.descriptor);
  }
}
