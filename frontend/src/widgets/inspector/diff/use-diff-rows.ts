import { useMemo, useRef } from "react";
import type { Finding } from "../../../../../src/contracts/findings.ts";
import type { Diff, LineComment } from "../../../../../src/review/api.ts";
import { keyOf } from "../../../entities/run/findings.tsx";
import { t } from "../../../shared/lib/preferences.ts";
import { type DiffFile, versionOf } from "./diff-rows.tsx";
import { type PatchRow, patchRows } from "./patch.ts";
import { identityOf, type LoadedPatch } from "./use-patches.ts";

export type DiffRow = { key: string; file: DiffFile } & (
  | PatchRow
  | { kind: "header" }
  | { kind: "pending" }
  | { kind: "folded" }
  | { kind: "failure"; text: string }
  | { kind: "message"; text: string; isCut?: boolean }
  | { kind: "comment"; comment: LineComment; isAtLine: boolean }
  | { kind: "finding"; finding: Finding }
);

type Note = Extract<DiffRow, { kind: "comment" | "finding" }>;

interface Options {
  patches: ReadonlyMap<string, LoadedPatch>;
  split: boolean;
  viewed: Record<string, string>;
  /** The generated files that the reader has opened. */
  unfolded: readonly string[];
  comments: readonly LineComment[];
  findings: readonly Finding[];
}

function bodyOf({ file, patch, truncated, failure }: LoadedPatch, split: boolean): DiffRow[] {
  const end = { file, key: `end ${file.path}` };
  if (failure) return [{ kind: "failure", text: failure, ...end }];
  const rows = patchRows(patch, split).map((row, index): DiffRow => ({ ...row, file, key: `${index} ${file.path}` }));
  if (truncated) return [...rows, { kind: "message", text: t("diff.truncated"), isCut: true, ...end }];
  return rows.length > 0 ? rows : [{ kind: "message", text: t("diff.same"), ...end }];
}

function notesOn(file: DiffFile, { findings, comments }: Options): Note[] {
  const isHere = ({ path }: { path?: string | undefined }): boolean => path === file.path;
  return [
    ...findings.filter(isHere).map((finding): Note => ({ kind: "finding", finding, file, key: keyOf(finding) })),
    ...comments
      .filter(isHere)
      .map((comment): Note => ({ kind: "comment", comment, isAtLine: true, file, key: comment.id })),
  ];
}

function isAbout(note: Note, row: DiffRow): boolean {
  if (row.kind !== "line") return false;
  if (note.kind === "finding") return row.right !== undefined && row.right.after === note.finding.line;
  const { line, removed, isOutdated } = note.comment;
  return !isOutdated && (removed ? row.left?.before === line : row.right?.after === line);
}

/** Each note stands under its line. One whose line is not in the diff comes first, so that none is out of sight. */
function withNotes(body: DiffRow[], notes: Note[]): DiffRow[] {
  if (notes.length === 0) return body;
  const rows: DiffRow[] = [];
  const left = new Set(notes);
  for (const row of body) {
    rows.push(row);
    for (const note of left) if (isAbout(note, row) && left.delete(note)) rows.push(note);
  }
  return [...[...left].map((note) => ({ ...note, isAtLine: false })), ...rows];
}

/**
 * All files' rows as one list, and the files whose patch is `awaited`. Those keep their old rows meanwhile, so that
 * nothing under them moves.
 */
export function useDiffRows(diff: Diff, options: Options): { rows: DiffRow[]; awaited: Map<string, DiffFile> } {
  const { patches, split, viewed, unfolded, comments, findings } = options;
  const parsed = useRef(new WeakMap<LoadedPatch, { split: boolean; body: DiffRow[] }>());

  function parse(loaded: LoadedPatch): DiffRow[] {
    const known = parsed.current.get(loaded);
    const body = known?.split === split ? known.body : bodyOf(loaded, split);
    parsed.current.set(loaded, { split, body });
    return body;
  }

  return useMemo(() => {
    const rows: DiffRow[] = [];
    const awaited = new Map<string, DiffFile>();

    function rowsOf(file: DiffFile, hasNotes: boolean): DiffRow[] {
      const only = { file, key: `end ${file.path}` };
      if (viewed[file.path] === versionOf(file)) return [];
      if (file.binary) return [{ kind: "message", text: t("diff.binary"), ...only }];
      const loaded = patches.get(file.path);
      if (loaded?.identity !== identityOf(diff, file)) awaited.set(file.path, file);
      if (!loaded) return [{ kind: "pending", file, key: `pending ${file.path}` }];
      const isFolded = loaded.isGenerated && !hasNotes && !unfolded.includes(file.path);
      return isFolded ? [{ kind: "folded", ...only }] : parse(loaded);
    }

    // On tens of thousands of rows, `flatMap` takes many times as long as this.
    for (const file of diff.files) {
      const notes = notesOn(file, options);
      rows.push({ kind: "header", file, key: `header ${file.path}` });
      for (const row of withNotes(rowsOf(file, notes.length > 0), notes)) rows.push(row);
    }
    return { rows, awaited };
  }, [diff, patches, split, viewed, unfolded, comments, findings]);
}
