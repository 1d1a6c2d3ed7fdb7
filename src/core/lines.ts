const NEWLINE = 0x0a;

export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Delivers a last line that had no newline. */
  end(): void;
}

export interface LineHandlers {
  maxBytes: number;
  /** UTF-8, unless this says otherwise. */
  decode?(line: Buffer): string;
  onLine(line: string): void;
  /** Called in place of `onLine` for a line past the limit, which is dropped as it arrives. */
  onOverflow(bytes: number): void;
}

/** Splits on bytes and decodes whole lines, so that no chunking can break a character. */
export function createLineSplitter({ maxBytes, decode = String, onLine, onOverflow }: LineHandlers): LineSplitter {
  let parts: Buffer[] = [];
  let bytes = 0;

  function keep(part: Buffer): void {
    bytes += part.length;
    if (bytes <= maxBytes) parts.push(part);
    else parts = [];
  }

  function deliver(): void {
    const size = bytes;
    const line = decode(parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts));
    parts = [];
    bytes = 0;
    if (size > maxBytes) onOverflow(size);
    else onLine(line);
  }

  return {
    push(chunk) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        keep(chunk.subarray(start, end));
        start = end + 1;
        deliver();
      }
      if (start < chunk.length) keep(chunk.subarray(start));
    },
    end() {
      if (bytes > 0) deliver();
    },
  };
}
