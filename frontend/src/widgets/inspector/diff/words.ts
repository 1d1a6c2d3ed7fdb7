import { diffArrays } from "diff";

const MAX_LENGTH = 1000;
const MAX_EDITS = 40;
/** Where less of a line than this stays, it is a new line, and marks would only be noise. */
const MIN_KEPT_SHARE = 0.3;

const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gu) ?? [];

/** Where a line differs from the one on the other side of its change, as pairs of offsets. */
export function changedWords(text: string, other: string | undefined): [start: number, end: number][] {
  if (other === undefined || text.length + other.length > MAX_LENGTH) return [];
  const spans: [number, number][] = [];
  let offset = 0;
  let kept = 0;
  const parts = diffArrays(wordsOf(other), wordsOf(text), { maxEditLength: MAX_EDITS }) ?? [];
  for (const { value, added, removed } of parts) {
    if (removed) continue;
    const part = value.join("");
    const last = spans.at(-1);
    if (!added) kept += part.trim().length;
    else if (last && text.slice(last[1], offset).trim() === "") last[1] = offset + part.length;
    else spans.push([offset, offset + part.length]);
    offset += part.length;
  }
  return kept >= MIN_KEPT_SHARE * Math.min(text.trim().length, other.trim().length) ? spans : [];
}
