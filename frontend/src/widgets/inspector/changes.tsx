import { useVirtualizer } from "@tanstack/react-virtual";
import { Columns2Icon, FileDiffIcon, RefreshCwIcon, Rows2Icon } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import type { Diff } from "../../../../src/review/api.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { commentsOf, shownDigest, useSessionView } from "../../entities/session/review.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useSaved, useStore } from "../../shared/lib/store.ts";
import { IconButton, Picker } from "../../shared/ui/controls.tsx";
import { Scroller } from "../../shared/ui/layout.tsx";
import { Empty, Loaded, WithCode } from "../../shared/ui/states.tsx";
import { CommentRow, type DiffFile, FileHeader, LineCell } from "./diff-rows.tsx";
import { FileTree } from "./file-tree.tsx";
import type { DiffLine } from "./patch.ts";
import { type DiffRow, useDiffRows } from "./use-diff-rows.ts";

const LINE_HEIGHT = 20;
const MAX_PENDING_LINES = 200;

const pendingHeight = ({ added, removed }: DiffFile): number =>
  LINE_HEIGHT * Math.min(MAX_PENDING_LINES, added + removed + 3);

function DiffList({ diff, split, focus }: { diff: Diff; split: boolean; focus: string | undefined }) {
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

  function startComment({ path }: DiffFile, { kind, text, before, after }: DiffLine): void {
    const comment = {
      id: crypto.randomUUID(),
      path,
      line: after ?? before ?? 0,
      removed: kind === "removed",
      code: text.slice(0, 300),
      text: "",
    };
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
            viewed={seen === file.object}
            stale={Boolean(seen) && seen !== file.object}
            onViewed={(on) => setViewed(on ? { ...others, [file.path]: file.object } : others)}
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
        return <p className="code truncate bg-side px-3 whitespace-nowrap! text-muted">{row.text}</p>;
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

export function Changes({ session }: { session: Session }) {
  const [view, show] = useSessionView();
  const [split, setSplit] = useSaved("split", false);
  const scope = view.scope ?? "pending";
  const query = useApi("GET /api/sessions/{id}/diff", {
    id: (scope === "turn" && view.run) || session.id,
    query: { scope, patches: "false" },
  });
  const digest = query.data?.digest;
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
      <Loaded query={query}>
        {(diff) =>
          diff.files.length > 0 ? (
            <DiffList diff={diff} split={split} focus={view.file} />
          ) : (
            <Empty icon={FileDiffIcon} title={t(scope === "pending" ? "next.nothing" : "diff.empty")} />
          )
        }
      </Loaded>
    </div>
  );
}
