import { useMemo, useRef, useState } from "react";
import type { Diff } from "../../../../src/review/api.ts";
import type { LineComment } from "../../entities/session/review.ts";
import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { type DiffFile, versionOf } from "./diff-rows.tsx";
import { type PatchRow, patchRows } from "./patch.ts";

export type DiffRow = { key: string; file: DiffFile } & (
  | PatchRow
  | { kind: "header" }
  | { kind: "pending" }
  | { kind: "message"; text: string; isFailure?: boolean; isCut?: boolean }
  | { kind: "comment"; comment: LineComment }
);

interface LoadedPatch {
  patch: string;
  truncated: boolean;
  failure?: string;
}

/** Changes when either side of the file does, so a patch is kept while other files change. */
const identityOf = (diff: Diff, file: DiffFile): string =>
  `${diff.from} ${file.mode} ${file.object} ${file.oldPath} ${file.path}`;

function bodyOf(file: DiffFile, { patch, truncated, failure }: LoadedPatch, split: boolean): DiffRow[] {
  const rows = patchRows(patch, split).map((row, index): DiffRow => ({ ...row, file, key: `${index} ${file.path}` }));
  const same = rows.length === 0 ? t("diff.same") : undefined;
  const text = failure ?? (truncated ? t("diff.truncated") : same);
  return text
    ? [...rows, { kind: "message", text, isFailure: Boolean(failure), isCut: truncated, file, key: `end ${file.path}` }]
    : rows;
}

const isAbout = ({ line, removed }: LineComment, row: DiffRow): boolean =>
  row.kind === "line" &&
  (removed ? row.left?.kind === "removed" && row.left.before === line : row.right?.after === line);

/** All files' rows as one list. A file's patch is fetched when `load` is called for it. */
export function useDiffRows(
  diff: Diff,
  options: { split: boolean; viewed: Record<string, string>; comments: LineComment[] },
) {
  const { split, viewed, comments } = options;
  const [patches, setPatches] = useState<ReadonlyMap<string, LoadedPatch>>(new Map());
  const asked = useRef(new Set<string>());
  const parsed = useRef(new Map<string, DiffRow[]>());

  function load(file: DiffFile): void {
    const identity = identityOf(diff, file);
    if (asked.current.has(identity)) return;
    asked.current.add(identity);
    const query = { from: diff.from, to: diff.to, path: file.oldPath ? [file.oldPath, file.path] : [file.path] };
    void call("GET /api/sessions/{id}/diff/file", { id: diff.sessionId, query })
      .catch((error: Error) => ({ patch: "", truncated: false, failure: said(error) }))
      .then((loaded) => setPatches((known) => new Map(known).set(identity, loaded)));
  }

  function rowsOf(file: DiffFile): DiffRow[] {
    if (viewed[file.path] === versionOf(file)) return [];
    if (file.binary) return [{ kind: "message", text: t("diff.binary"), file, key: `end ${file.path}` }];
    const identity = identityOf(diff, file);
    const loaded = patches.get(identity);
    if (!loaded) return [{ kind: "pending", file, key: `pending ${file.path}` }];
    const body = parsed.current.get(split + identity) ?? bodyOf(file, loaded, split);
    parsed.current.set(split + identity, body);
    const own = comments.filter(({ path }) => path === file.path);
    const under = (row: DiffRow): DiffRow[] =>
      own
        .filter((comment) => isAbout(comment, row))
        .map((comment) => ({ kind: "comment", comment, file, key: comment.id }));
    return own.length > 0 ? body.flatMap((row) => [row, ...under(row)]) : body;
  }

  const rows = useMemo(() => {
    // On tens of thousands of rows, `flatMap` takes many times as long as this.
    const all: DiffRow[] = [];
    for (const file of diff.files) {
      all.push({ kind: "header", file, key: `header ${file.path}` });
      for (const row of rowsOf(file)) all.push(row);
    }
    return all;
  }, [diff, patches, split, viewed, comments]);
  return { rows, load };
}
