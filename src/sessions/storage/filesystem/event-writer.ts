import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import type { EventDraft } from "../../../contracts/events.ts";
import { syncFolder } from "../../../core/files.ts";
import { encodeEvent, type StoredEvent } from "../../events/models.ts";
import { lastSeqIn, lineStartBefore, type OpenFile } from "./event-reader.ts";

export interface EventWriter {
  readonly lastSeq: number;
  /** Numbers and appends the events: all of them, or none when the disk refuses. */
  write(drafts: readonly EventDraft[], options: { durable: boolean }): StoredEvent[];
  close(): void;
}

export function openEventWriter(path: string): EventWriter {
  const descriptor = openSync(path, "a+", 0o600);
  const file: OpenFile = { descriptor, size: fstatSync(descriptor).size };
  if (file.size === 0) syncFolder(dirname(path));
  setAsideTornTail(file, path);
  let lastSeq = lastSeqIn(file);

  return {
    get lastSeq() {
      return lastSeq;
    },
    write(drafts, { durable }) {
      const batch = drafts.map((draft, index) => encodeEvent(lastSeq + index + 1, draft));
      const bytes = Buffer.from(batch.map(({ line }) => `${line}\n`).join(""));
      try {
        writeFileSync(descriptor, bytes);
        if (durable) fdatasyncSync(descriptor);
      } catch (error) {
        ftruncateSync(descriptor, file.size);
        throw error;
      }
      file.size += bytes.length;
      lastSeq += batch.length;
      return batch;
    },
    close: () => closeSync(descriptor),
  };
}

/** A crash can cut the last line short. No client saw it, but its bytes are kept beside the log. */
function setAsideTornTail(file: OpenFile, path: string): void {
  const intact = lineStartBefore(file, file.size);
  if (intact === file.size) return;
  const tail = Buffer.alloc(file.size - intact + 1, "\n");
  readSync(file.descriptor, tail, 0, tail.length - 1, intact);
  appendFileSync(`${path}.torn`, tail, { mode: 0o600, flush: true });
  ftruncateSync(file.descriptor, intact);
  file.size = intact;
}
