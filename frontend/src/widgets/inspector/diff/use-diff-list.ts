import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback, useEffect, useMemo, useRef } from "react";
import type { Finding } from "../../../../../src/contracts/findings.ts";
import type { Diff } from "../../../../../src/review/api.ts";
import { useCommands } from "../../../shared/commands/table.ts";
import { t } from "../../../shared/lib/preferences.ts";
import type { DiffLine } from "./patch.ts";
import { LINE_HEIGHT, pendingHeight } from "./row-view.tsx";
import { isChange, LINES_ABOVE_CURSOR, useCursor } from "./use-cursor.ts";
import { type DiffRow, useDiffRows } from "./use-diff-rows.ts";
import { usePatches } from "./use-patches.ts";
import type { Review } from "./use-review.ts";
import { rowsOnScreen, useShownFiles } from "./use-shown-files.ts";

/**
 * Item 0 is what stands above the first file. It and the row that is being edited stay mounted, because they can hold
 * a field. So does the cursor's row, because the next key can come before the rows around it are drawn.
 */
function useItems(scroller: RefObject<HTMLElement | null>, rows: readonly DiffRow[], editing?: string, cursor = -1) {
  const edited = useMemo(() => (editing ? rows.findIndex(({ key }) => key === editing) : -1), [rows, editing]);
  return useVirtualizer({
    count: rows.length + 1,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((item: number) => rows[item - 1]?.key ?? item, [rows]),
    estimateSize(item) {
      const row = rows[item - 1];
      return row?.kind === "pending" ? pendingHeight(row.file) : LINE_HEIGHT;
    },
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([0, edited + 1, cursor + 1, ...defaultRangeExtractor(range)])].sort((one, other) => one - other),
      [edited, cursor],
    ),
    overscan: 12,
    // Otherwise a screenful of new rows is built in the same task that lays it out and paints it.
    useFlushSync: false,
    scrollPaddingStart: LINES_ABOVE_CURSOR * LINE_HEIGHT,
  });
}

/** A diff's rows as they load and scroll, and the keys that go through them. */
export function useDiffList(diff: Diff, review: Review, options: { split: boolean; findings: readonly Finding[] }) {
  const scroller = useRef<HTMLElement>(null);
  const { patches, load, forgetFailures } = usePatches(diff);
  const { rows, awaited } = useDiffRows(diff, { ...review, ...options, patches });
  const cursor = useCursor({
    rows,
    isAwaited: (path) => awaited.has(path),
    onScreen: () => rowsOnScreen(scroller.current),
    scrollTo: (index, align): void => virtual.scrollToIndex(index + 1, { align }),
  });
  const virtual = useItems(scroller, rows, review.editing, cursor.index);
  const items = virtual.getVirtualItems();
  useEffect(() => {
    for (const { index } of items) {
      const file = awaited.get(rows[index - 1]?.file.path ?? "");
      if (file) void load(file);
    }
  });
  useShownFiles(scroller, { diff, rows, awaited, patches, viewed: review.viewed });

  const takeFocus = (): void => scroller.current?.focus({ preventScroll: true });

  function toStop(by: 1 | -1): void {
    takeFocus();
    cursor.toStop(by);
  }

  function toFile(path: string | undefined): void {
    const index = rows.findIndex(({ file }) => file.path === path);
    const [offset] = (index !== -1 && virtual.getOffsetForIndex(index + 1, "start")) || [];
    if (offset !== undefined) virtual.scrollToOffset(offset && offset + LINES_ABOVE_CURSOR * LINE_HEIGHT);
  }

  /** The lines of a file that is being reloaded are no longer the diff's. */
  function comment(row: DiffRow, line: DiffLine): void {
    if (awaited.has(row.file.path)) return;
    cursor.moveTo(row, "auto");
    review.startComment(row.file, line);
  }

  /** At a finding, that is the line which it stands under. */
  function commentHere(): void {
    const at = cursor.here();
    const path = rows[Math.ceil(at)]?.file.path;
    const isUnder = ({ kind, file }: DiffRow, index: number) => kind === "line" && index <= at && file.path === path;
    const above = Number.isInteger(at) ? rows.findLast(isUnder) : undefined;
    const row = above ?? rows.find((one, index) => index >= at && isChange(one));
    const line = row?.kind === "line" && (row.right ?? row.left);
    if (row && line) comment(row, line);
  }

  function tickHere(): void {
    const path = rows[Math.ceil(cursor.here())]?.file.path;
    const header = rows.find(({ file }) => file.path === path);
    if (header) review.tick(header.file);
    cursor.moveTo(header);
  }

  useCommands([
    { label: t("diff.next"), keys: "L", repeats: true, run: () => toStop(1) },
    { label: t("diff.previous"), keys: "H", repeats: true, run: () => toStop(-1) },
    { label: t("comment.add"), keys: "M", run: commentHere },
    { label: t("diff.tick"), keys: "V", run: tickHere },
  ]);
  return { scroller, rows, awaited, virtual, items, cursor, toStop, toFile, comment, takeFocus, forgetFailures };
}
