import { useEffect, useMemo, useRef, useState } from "react";
import type { DiffRow } from "./use-diff-rows.ts";

export const LINES_ABOVE_CURSOR = 6;

export const isChange = (row: DiffRow | undefined): boolean =>
  row?.kind === "line" && (row.left ?? row.right)?.kind !== "context";

/** The findings, the first changed line of each hunk, and whatever stands in the place of a file's lines. */
function stopsIn(rows: readonly DiffRow[]): number[] {
  const stops: number[] = [];
  let isNewHunk = false;
  for (const [index, row] of rows.entries()) {
    if (row.kind === "hunk") isNewHunk = true;
    else if (isNewHunk && isChange(row)) {
      isNewHunk = false;
      const isNearFinding = rows.slice(index, index + LINES_ABOVE_CURSOR).some(({ kind }) => kind === "finding");
      if (!isNearFinding) stops.push(index);
    } else if (!["line", "comment", "header"].includes(row.kind)) stops.push(index);
  }
  return stops;
}

type Place = { key: string; path: string; align: "start" | "auto" };

interface Options {
  rows: readonly DiffRow[];
  isAwaited(path: string): boolean;
  onScreen(): number[];
  scrollTo(index: number, align: Place["align"]): void;
}

/** The row that the keyboard is at. It stays with its file while that loads. */
export function useCursor({ rows, isAwaited, onScreen, scrollTo }: Options) {
  const [place, setPlace] = useState<Place>();
  const reached = useRef<Place>(undefined);
  const index = useMemo(() => {
    if (!place) return undefined;
    const exact = rows.findIndex(({ key }) => key === place.key);
    return exact === -1 ? stopsIn(rows).find((stop) => rows[stop]?.file.path === place.path) : exact;
  }, [rows, place]);

  useEffect(() => {
    if (!place || index === undefined || reached.current === place) return;
    scrollTo(index, place.align);
    if (!isAwaited(place.path)) reached.current = place;
  }, [rows, place]);

  function moveTo(row: DiffRow | undefined, align: Place["align"] = "start"): void {
    if (row) setPlace({ key: row.key, path: row.file.path, align });
  }

  /** A reader who has scrolled away from the cursor goes on from what they see. */
  function here(): number {
    const shown = onScreen();
    const isOnItsWay = reached.current !== place;
    return index !== undefined && (isOnItsWay || shown.includes(index)) ? index : (shown[0] ?? 0) - 0.5;
  }

  function toStop(by: 1 | -1): void {
    const from = here();
    const stops = stopsIn(rows);
    const next = by > 0 ? stops.find((stop) => stop > from) : stops.findLast((stop) => stop < from);
    if (next !== undefined) moveTo(rows[next]);
    else scrollTo(by > 0 ? rows.length - 1 : -1, "start");
  }

  function toLine(by: 1 | -1): void {
    const from = here();
    const isNext = ({ kind }: DiffRow, at: number): boolean => kind === "line" && (at - from) * by > 0;
    moveTo(by > 0 ? rows.find(isNext) : rows.findLast(isNext), "auto");
  }

  return { index, here, moveTo, toStop, toLine };
}
