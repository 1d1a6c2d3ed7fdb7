import { type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import type { Diff } from "../../../../../src/review/api.ts";
import { markShown } from "../../../entities/session/marks.ts";
import { type DiffFile, MAX_SHOWN_LENGTH, versionOf } from "./diff-rows.tsx";
import type { DiffRow } from "./use-diff-rows.ts";
import { identityOf, type LoadedPatch } from "./use-patches.ts";

/** Of a row at the edge, in pixels. */
const MIN_SHOWN_HEIGHT = 12;

interface View {
  diff: Diff;
  rows: readonly DiffRow[];
  awaited: ReadonlyMap<string, DiffFile>;
  patches: ReadonlyMap<string, LoadedPatch>;
  viewed: Record<string, string>;
}

/** The indexes of the rows that the page has drawn inside the scroller's box. */
export function rowsOnScreen(scroller: HTMLElement | null): number[] {
  const box = scroller?.getBoundingClientRect();
  if (!scroller || !box?.height) return [];
  return [...scroller.querySelectorAll<HTMLElement>("[data-row]")].flatMap((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > box.top + MIN_SHOWN_HEIGHT && top < box.bottom - MIN_SHOWN_HEIGHT
      ? Number(element.dataset.row)
      : [];
  });
}

/**
 * A file counts as reviewed once each of its changed lines has been on the screen, or its name has while it is ticked as
 * viewed. Nothing counts that stands under a file which is still loading, since it is not yet where it will be.
 */
export function useShownFiles(scroller: RefObject<HTMLElement | null>, view: View): void {
  const latest = useRef(view);
  const frame = useRef<number>(undefined);
  const seenLines = useRef(new Map<string, Set<string>>());
  const reported = useRef(new Set<string>());

  function isLastToSee(row: DiffRow): boolean {
    const { diff, patches, viewed } = latest.current;
    const { file } = row;
    if (row.kind === "header") return viewed[file.path] === versionOf(file);
    if (row.kind !== "line") return row.kind === "message";
    const seen = seenLines.current.get(identityOf(diff, file)) ?? new Set();
    seenLines.current.set(identityOf(diff, file), seen);
    for (const line of [row.left, row.right]) {
      if (line && line.kind !== "context" && line.text.length <= MAX_SHOWN_LENGTH)
        seen.add(`${line.before} ${line.after}`);
    }
    return seen.size >= file.added + file.removed && !patches.get(file.path)?.truncated;
  }

  function look(): void {
    frame.current = undefined;
    const { diff, rows, awaited } = latest.current;
    const paths: string[] = [];
    const cut: string[] = [];
    for (const row of rowsOnScreen(scroller.current).flatMap((index) => rows[index] ?? [])) {
      const { path } = row.file;
      if (awaited.has(path)) break;
      const isCut = row.kind === "message" && row.isCut === true;
      const key = `${diff.from} ${diff.to} ${isCut} ${path}`;
      if (!diff.current || !isLastToSee(row) || reported.current.has(key)) continue;
      reported.current.add(key);
      if (diff.files.some((file) => file.path === path && file.review === "reviewed")) continue;
      paths.push(path);
      if (isCut) cut.push(path);
    }
    if (paths.length > 0) markShown(diff, paths, cut);
  }

  // At a frame, because a tab that is in the background gets none.
  function lookSoon(): void {
    frame.current ??= requestAnimationFrame(look);
  }
  useLayoutEffect(() => {
    latest.current = view;
    lookSoon();
  });
  useEffect(() => {
    const listening = new AbortController();
    scroller.current?.addEventListener("scroll", lookSoon, { passive: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
}
