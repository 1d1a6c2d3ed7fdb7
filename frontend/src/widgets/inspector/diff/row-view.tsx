import { RotateCwIcon, UnfoldVerticalIcon } from "lucide-react";
import { FindingCard } from "../../../entities/run/findings.tsx";
import { t } from "../../../shared/lib/preferences.ts";
import { Button } from "../../../shared/ui/controls.tsx";
import { WithCode } from "../../../shared/ui/states.tsx";
import { CommentRow } from "./comment-row.tsx";
import { type DiffFile, FileHeader, HunkHeader, LineCell, versionOf } from "./diff-rows.tsx";
import type { DiffLine } from "./patch.ts";
import type { DiffRow } from "./use-diff-rows.ts";
import type { Review } from "./use-review.ts";

export const LINE_HEIGHT = 20;
const MAX_PENDING_LINES = 200;

export const pendingHeight = ({ added, removed }: DiffFile): number =>
  LINE_HEIGHT * Math.min(MAX_PENDING_LINES, added + removed + 3);

interface Props {
  row: DiffRow;
  review: Review;
  split: boolean;
  onComment(row: DiffRow, line: DiffLine): void;
  onRetry(): void;
  takeFocus(): void;
}

export function RowView({ row, review, split, onComment, onRetry, takeFocus }: Props) {
  const { file } = row;
  const { path, object } = file;
  const cell = { path, onPick: (line: DiffLine) => onComment(row, line) };
  switch (row.kind) {
    case "header":
      return (
        <FileHeader
          file={file}
          viewed={review.viewed[path] === versionOf(file)}
          stale={Object.hasOwn(review.viewed, path) && review.viewed[path] !== versionOf(file)}
          onViewed={(isViewed) => review.tick(file, isViewed)}
          onDrop={review.dropper(file, { paths: [path] })}
        />
      );
    case "pending":
      return (
        <p className="p-3 text-sm text-muted" style={{ height: pendingHeight(file) }}>
          {t("loading")}
        </p>
      );
    case "folded":
      return (
        <Button look="quiet" icon={UnfoldVerticalIcon} className="m-1.5" onClick={() => review.unfold(file)}>
          {t("diff.unfold")}
        </Button>
      );
    case "failure":
    case "message":
      return (
        <p className="flex flex-wrap items-center gap-2 p-3 text-sm text-muted">
          <span>
            <WithCode text={row.text} />
          </span>
          {row.kind === "failure" && (
            <Button icon={RotateCwIcon} onClick={onRetry}>
              {t("retry")}
            </Button>
          )}
        </p>
      );
    case "hunk":
      return (
        <HunkHeader text={row.text} onDrop={review.dropper(file, { hunks: [{ path, object, header: row.header }] })} />
      );
    case "finding":
      return (
        <div className="border-y bg-side p-2 md:pl-11">
          <div className="card p-2.5">
            <FindingCard finding={row.finding} isOpen />
          </div>
        </div>
      );
    case "comment":
      return (
        <CommentRow
          comment={row.comment}
          isAtLine={row.isAtLine}
          sessionId={review.sessionId}
          editing={review.editing === row.comment.id}
          onEditing={review.setEditing}
          onDone={takeFocus}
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
