import { MEBIBYTE } from "./disk.ts";

/** Passes on the start of an output at once, and its end when it is over. */
export interface OutputCap {
  push(text: string): string;
  end(): { text: string; isCut: boolean };
}

/** The nearest offset at or before this one where a character begins. */
function characterStart(bytes: Buffer, offset: number): number {
  let start = offset;
  while (start > 0 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start -= 1;
  return start;
}

export function capOutput(keptBytes: number): OutputCap {
  const held: Buffer[] = [];
  let room = keptBytes;
  let heldBytes = 0;
  let droppedBytes = 0;

  function hold(bytes: Buffer): void {
    held.push(bytes);
    heldBytes += bytes.length;
    // In one go, since an output can come in very many small pieces.
    if (heldBytes > 2 * keptBytes) trim();
  }

  function trim(): Buffer {
    const all = Buffer.concat(held.splice(0));
    const start = characterStart(all, Math.max(0, all.length - keptBytes));
    const kept = all.subarray(start);
    held.push(kept);
    heldBytes = kept.length;
    droppedBytes += start;
    return kept;
  }

  return {
    push(text) {
      const length = Buffer.byteLength(text);
      if (length <= room) {
        room -= length;
        return text;
      }
      const bytes = Buffer.from(text);
      const cut = characterStart(bytes, room);
      room = 0;
      hold(bytes.subarray(cut));
      return bytes.toString("utf8", 0, cut);
    },
    end() {
      const tail = trim().toString();
      if (droppedBytes === 0) return { text: tail, isCut: false };
      const size = (droppedBytes / MEBIBYTE).toFixed(1);
      return { text: `\n[GigaLoom left out ${size} MB of output here]\n${tail}`, isCut: true };
    },
  };
}
