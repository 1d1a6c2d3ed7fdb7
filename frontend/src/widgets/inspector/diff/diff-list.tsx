import { ChevronsDownIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect } from "react";
import type { Finding } from "../../../../../src/contracts/findings.ts";
import type { Diff } from "../../../../../src/review/api.ts";
import { FindingHead, Findings, keyOf } from "../../../entities/run/findings.tsx";
import { cx } from "../../../shared/lib/format.ts";
import { t } from "../../../shared/lib/preferences.ts";
import { IconButton } from "../../../shared/ui/controls.tsx";
import { Scroller } from "../../../shared/ui/layout.tsx";
import { FileTree } from "./file-tree.tsx";
import { RowView } from "./row-view.tsx";
import { useDiffList } from "./use-diff-list.ts";
import { useReview } from "./use-review.ts";

const NONE: Finding[] = [];
const CURSOR = "after:pointer-events-none after:absolute after:inset-y-0 after:left-0 after:w-0.5 after:bg-accent";

interface Props {
  diff: Diff;
  /** When the diff was last read. Each time, the files that failed to load are tried again. */
  readAt: number;
  findings: readonly Finding[];
  split?: boolean;
  focus?: string | undefined;
  canDrop?: boolean;
  /** Stands above the files, and scrolls with them. A diff that has it is the whole view, and takes the focus. */
  intro?: ReactNode;
  /** Its first file has loaded. */
  onReady?(): void;
}

/** A finding that stands in the diff is only named here. */
function Overview({ all, placed, onPick }: { all: readonly Finding[]; placed: Finding[]; onPick(key: string): void }) {
  if (all.length === 0) return null;
  return (
    <div className="space-y-2 px-3 py-2">
      <Findings findings={all.filter((finding) => !placed.includes(finding))} isOpen />
      {placed.map((finding) => (
        <button
          key={keyOf(finding)}
          type="button"
          className="block min-h-6 text-left hover:underline"
          onClick={() => onPick(keyOf(finding))}
        >
          <FindingHead finding={finding} />
        </button>
      ))}
    </div>
  );
}

export function DiffList({ diff, readAt, findings, split = false, focus, canDrop = false, intro, onReady }: Props) {
  const review = useReview(diff, canDrop);
  // A finding's line is one of the files as they are now.
  const current = diff.current ? findings : NONE;
  const list = useDiffList(diff, review, { split, findings: current });
  const { rows, virtual, cursor } = list;
  useEffect(() => list.toFile(focus), [focus]);
  useEffect(list.forgetFailures, [readAt]);
  const isReady = !list.awaited.has(diff.files[0]?.path ?? "");
  useEffect(() => void (isReady && onReady?.()), [isReady]);
  useEffect(() => void (intro && list.takeFocus()), []);

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[cursor.index ?? -1];
    if (!row || event.target !== event.currentTarget) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") cursor.toLine(event.key === "ArrowDown" ? 1 : -1);
    else if (event.key === "Enter" && row.kind === "folded") review.unfold(row.file);
    else return;
    event.preventDefault();
  }

  const top = (
    <>
      {intro}
      <Overview
        all={findings}
        placed={current.filter(({ path }) => diff.files.some((file) => file.path === path))}
        onPick={(key) => cursor.moveTo(rows.find((row) => row.key === key))}
      />
    </>
  );
  const handlers = { onComment: list.comment, onRetry: list.forgetFailures, takeFocus: list.takeFocus };
  return (
    <div className="relative flex min-h-0 flex-1 @max-2xl:flex-col">
      {diff.files.length > (intro ? 4 : 1) && (
        <FileTree files={diff.files} viewed={review.viewed} onPick={list.toFile} />
      )}
      <Scroller ref={list.scroller} label={t("diff")} className="-mt-px max-md:pb-14" onKeyDown={onKeyDown}>
        <div className="relative" style={{ height: virtual.getTotalSize() }}>
          {list.items.map(({ key, index: item, start }) => {
            const row = rows[item - 1];
            return (
              <div
                key={key}
                ref={virtual.measureElement}
                data-index={item}
                data-row={row && item - 1}
                aria-current={item - 1 === cursor.index ? "location" : undefined}
                className={cx("absolute inset-x-0", item - 1 === cursor.index && CURSOR)}
                style={{ top: start }}
              >
                {row ? <RowView row={row} review={review} split={split} {...handlers} /> : top}
              </div>
            );
          })}
        </div>
      </Scroller>
      <IconButton
        look="plain"
        label={t("diff.next")}
        icon={ChevronsDownIcon}
        className="absolute right-3 bottom-2 h-11! rounded-full! shadow-md md:hidden"
        onClick={() => list.toStop(1)}
      />
    </div>
  );
}
