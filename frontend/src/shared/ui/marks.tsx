import type { ReactNode } from "react";

export type Span = readonly [start: number, end: number];

/** A piece of a text, which begins at `offset` in it, with the parts that lie in these spans marked. */
export function marked(piece: string, offset: number, spans: readonly Span[]): ReactNode {
  const parts: ReactNode[] = [];
  let done = 0;
  for (const [from, to] of spans) {
    const start = Math.max(done, from - offset);
    const end = Math.min(piece.length, to - offset);
    if (start >= end) continue;
    parts.push(piece.slice(done, start), <mark key={start}>{piece.slice(start, end)}</mark>);
    done = end;
  }
  return done === 0 ? piece : [...parts, piece.slice(done)];
}
