import { useVirtualizer } from "@tanstack/react-virtual";
import { Columns2Icon, FileDiffIcon, RefreshCwIcon, Rows2Icon } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import type { Diff, DropRequest } from "../../../../src/review/api.ts";
import type { SessionDetail } from "../../../../src/sessions/api.ts";
import { Findings } from "../../entities/run/findings.tsx";
import {
  commentsOf,
  type LineComment,
  shownDigest,
  TERMINAL_POLL_MS,
  useSessionView,
} from "../../entities/session/review.ts";
import { Warnings } from "../../entities/session/warnings.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useSaved, useStore } from "../../shared/lib/store.ts";
import { IconButton, Picker } from "../../shared/ui/controls.tsx";
import { Scroller } from "../../shared/ui/layout.tsx";
import { Empty, Loaded, WithCode } from "../../shared/ui/states.tsx";
import { toast } from "../../shared/ui/toasts.tsx";
import { CommentRow, type DiffFile, FileHeader, HunkHeader, LineCell, versionOf } from "./diff-rows.tsx";
import { FileTree } from "./file-tree.tsx";
import type { DiffLine } from "./patch.ts";
import { type DiffRow, useDiffRows } from "./use-diff-rows.ts";
import { useShownFiles } from "./use-shown-files.ts";

const LINE_HEIGHT = 20;
const MAX_PENDING_LINES = 200;

const pendingHeight = ({ added, removed }: DiffFile): number =>
  LINE_HEIGHT * Math.min(MAX_PENDING_LINES, added + removed + 3);

function newComment({ path }: DiffFile, { kind, text, before, after }: DiffLine): LineComment {
  const line = after ?? before ?? 0;
  return { id: crypto.randomUUID(), path, line, removed: kind === "removed", code: text.slice(0, 300), text: "" };
}

/** `digest` is of the diff that was clicked, so that a second click cannot take whatever has moved under the pointer. */
async function dropPart(
  { sessionId: id, digest }: Diff,
  { path }: DiffFile,
  part: Partial<DropRequest>,
): Promise<void> {
  const { undoId } = await call("POST /api/sessions/{id}/drop", { id, body: { ...part, expect: digest } });
  toast(t("drop.done", { path }), () => call("DELETE /api/sessions/{id}/drop", { id, query: { undoId } }));
}

interface DiffListProps {
  diff: Diff;
  split: boolean;
  focus: string | undefined;
  canDrop: boolean;
}

export function DiffList({ diff, split, focus, canDrop }: DiffListProps) {
  const { sessionId } = diff;
  const scroller = useRef<HTMLElement>(null);
  const [viewed, setViewed] = useSaved<Record<string, string>>(`viewed.${sessionId}`, {});
  const comments = useStore(commentsOf(sessionId));
  const [editing, setEditing] = useState<string>();
  const { rows, load } = useDiffRows(diff, { split, viewed, comments });
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => (rows[index]?.kind === "pending" ? pendingHeight(rows[index].file) : LINE_HEIGHT),
    overscan: 12,
  });
  const visible = virtual.getVirtualItems();
  const jumpTo = (path: string | undefined): void => {
    const index = rows.findIndex(({ file }) => file.path === path);
    if (index !== -1) virtual.scrollToIndex(index, { align: "start" });
  };
  useEffect(() => {
    for (const { index } of visible) if (rows[index]?.kind === "pending") load(rows[index].file);
  });
  useEffect(() => jumpTo(focus), [focus]);
  useShownFiles(diff, rows, virtual.range?.startIndex ?? 0, virtual.range?.endIndex ?? -1);
  const dropping = useAction((drop: () => Promise<void>) => drop(), { refreshes: ["GET /api/sessions/{id}/diff"] });
  function onDrop(file: DiffFile, part: Partial<DropRequest>): (() => void) | undefined {
    return canDrop ? () => void (dropping.isPending || dropping.mutate(() => dropPart(diff, file, part))) : undefined;
  }

  function startComment(file: DiffFile, line: DiffLine): void {
    const comment = newComment(file, line);
    commentsOf(sessionId).set([...comments, comment]);
    setEditing(comment.id);
  }

  function draw(row: DiffRow): ReactNode {
    const { file } = row;
    const cell = { path: file.path, onPick: (line: DiffLine) => startComment(file, line) };
    const { [file.path]: seen, ...others } = row.kind === "header" ? viewed : {};
    switch (row.kind) {
      case "header":
        return (
          <FileHeader
            file={file}
            viewed={seen === versionOf(file)}
            stale={Boolean(seen) && seen !== versionOf(file)}
            onViewed={(on) => setViewed(on ? { ...others, [file.path]: versionOf(file) } : others)}
            onDrop={onDrop(file, { paths: [file.path] })}
          />
        );
      case "pending":
        return <div style={{ height: pendingHeight(file) }} />;
      case "message":
        return (
          <p className="p-3 text-sm text-muted">
            <WithCode text={row.text} />
          </p>
        );
      case "hunk":
        return (
          <HunkHeader
            text={row.text}
            onDrop={onDrop(file, { hunks: [{ path: file.path, object: file.object, header: row.header }] })}
          />
        );
      case "comment":
        return (
          <CommentRow
            comment={row.comment}
            sessionId={sessionId}
            editing={editing === row.comment.id}
            onEditing={setEditing}
          />
        );
      case "line":
        return (
          <div className="flex divide-x">
            {split && <LineCell {...cell} line={row.left} old />}
            <LineCell {...cell} line={split ? row.right : (row.right ?? row.left)} />
          </div>
        );
    }
  }

  return (
    <div className="flex min-h-0 flex-1 @max-2xl:flex-col">
      {diff.files.length > 1 && <FileTree files={diff.files} viewed={viewed} onPick={jumpTo} />}
      <Scroller ref={scroller} label={t("diff")} className="-mt-px">
        <div className="relative" style={{ height: virtual.getTotalSize() }}>
          {visible.map(({ key, index, start }) => (
            <div
              key={key}
              ref={virtual.measureElement}
              data-index={index}
              className="absolute inset-x-0"
              style={{ top: start }}
            >
              {rows[index] && draw(rows[index])}
            </div>
          ))}
        </div>
      </Scroller>
    </div>
  );
}

export function Changes({ session }: { session: SessionDetail }) {
  const [view, show] = useSessionView();
  const [split, setSplit] = useSaved("split", false);
  const scope = view.scope ?? "pending";
  const turn = scope === "turn" && !session.rewound.includes(view.run ?? "") && view.run;
  const query = useApi(
    "GET /api/sessions/{id}/diff",
    { id: turn || session.id, query: { scope, patches: "false" } },
    { every: view.terminal && TERMINAL_POLL_MS },
  );
  const digest = query.data?.digest;
  const canDrop = scope === "pending" && session.actions.drop.available;
  useEffect(() => {
    shownDigest.set(digest);
    return () => shownDigest.set(undefined);
  }, [digest]);

  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <div className="flex items-center gap-1 border-b px-2 py-1">
        <Picker
          quiet
          label={t("diff.scope")}
          value={scope}
          choices={(["pending", "turn", "session"] as const).map((name) => [name, t(`scope.${name}`)])}
          onChange={(name) => show({ tab: "changes", scope: name === "pending" ? undefined : name })}
        />
        <span className="mr-auto text-xs text-muted">
          {query.data && t("files", { count: query.data.files.length })}
        </span>
        <IconButton label={t("refresh")} icon={RefreshCwIcon} onClick={() => void query.refetch()} />
        <IconButton
          label={t(split ? "diff.unified" : "diff.split")}
          icon={split ? Rows2Icon : Columns2Icon}
          onClick={() => setSplit(!split)}
        />
      </div>
      <Findings
        findings={query.data?.findings ?? []}
        className="max-h-48 shrink-0 overflow-y-auto border-b px-3 py-2"
      />
      <Warnings
        warnings={query.data?.warnings ?? []}
        className="max-h-40 shrink-0 overflow-y-auto border-b px-3 py-1.5"
      />
      <Loaded query={query}>
        {(diff) =>
          diff.files.length > 0 ? (
            <DiffList diff={diff} split={split} focus={view.file} canDrop={canDrop} />
          ) : (
            <Empty icon={FileDiffIcon} title={t(scope === "pending" ? "next.nothing" : "diff.empty")} />
          )
        }
      </Loaded>
    </div>
  );
}
