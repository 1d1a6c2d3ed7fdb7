import { useEffect, useRef } from "react";
import type { Diff } from "../../../../src/review/api.ts";
import { markShown } from "../../entities/session/marks.ts";
import type { DiffRow } from "./use-diff-rows.ts";

/** A file counts as reviewed once its last row has been on the screen, which for a file ticked as viewed is its name. */
export function useShownFiles(diff: Diff, rows: readonly DiffRow[], first: number, last: number): void {
  const reported = useRef(new Set<string>());
  useEffect(() => {
    if (!diff.current) return;
    const paths: string[] = [];
    const cut: string[] = [];
    for (let index = first; index <= last; index++) {
      const row = rows[index];
      if (!row || row.file === rows[index + 1]?.file || row.kind === "pending") continue;
      const isCut = row.kind === "message" && row.isCut;
      const key = `${diff.from} ${diff.to} ${isCut} ${row.file.path}`;
      const hasFailed = row.kind === "message" && row.isFailure;
      if (row.file.review === "reviewed" || hasFailed || reported.current.has(key)) continue;
      reported.current.add(key);
      paths.push(row.file.path);
      if (isCut) cut.push(row.file.path);
    }
    if (paths.length > 0) markShown(diff, paths, cut);
  }, [diff, rows, first, last]);
}
