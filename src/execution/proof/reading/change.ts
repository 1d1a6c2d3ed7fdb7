import type { Change, EditedLines, Range, Trees } from "../../../projects/api.ts";

export const MAX_FILE_BYTES = 5 * 1024 * 1024;

/** One file of a change, read once for all that looks at it. */
export interface ReadFile extends Change, EditedLines {
  path: string;
  bytes: number;
  previousBytes: number;
}

const UNREAD: EditedLines = { added: [], removed: [], isCut: false };

/** The lines of a file over the limit are not read. */
export async function readChange(trees: Trees, range: Range): Promise<ReadFile[]> {
  const changes = await trees.changes(range);
  const sizes = await trees.sizes(changes.flatMap(({ object, previous }) => [object, previous]));
  const sizeOf = (object: string): number => sizes.get(object) ?? 0;
  const small = changes.filter(({ object }) => sizeOf(object) <= MAX_FILE_BYTES);
  const only = small.length < changes.length ? small : undefined;
  const lines = small.length > 0 ? await trees.editedLines(range, only) : [];
  const linesOf = new Map(small.map((change, index) => [change, lines[index]]));
  return changes.map((change) => ({
    ...change,
    ...(linesOf.get(change) ?? UNREAD),
    path: change.file.path,
    bytes: sizeOf(change.object),
    previousBytes: sizeOf(change.previous),
  }));
}
