import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDownIcon } from "lucide-react";
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { SessionEvent } from "../../../../src/contracts/events.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import type { LiveLog } from "../../entities/session/log.ts";
import type { ConversationRow } from "../../entities/session/rows.ts";
import { useAction } from "../../shared/api/queries.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button, Spinner } from "../../shared/ui/controls.tsx";
import { Scroller } from "../../shared/ui/layout.tsx";
import { RowView } from "./conversation-row.tsx";
import { messagesSent } from "./drafts.ts";

const NEAR_EDGE = 48;
const LOAD_AHEAD = 400;

function Progress({ events }: { events: SessionEvent[] }) {
  const latest = events.findLast(({ type }) => type === "run.phase" || type === "run.started");
  return (
    <p role="status" className="flex items-center gap-2 py-1.5 text-sm text-muted">
      <Spinner /> {t(`phase.${latest?.type === "run.phase" ? latest.data.phase : "turn"}`)}…
    </p>
  );
}

export function Conversation({ session, log, rows }: { session: Session; log: LiveLog; rows: ConversationRow[] }) {
  const scroller = useRef<HTMLElement>(null);
  const [following, setFollowing] = useState(true);
  const lastTop = useRef(0);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => 64,
    overscan: 6,
    paddingStart: 16,
    anchorTo: "end",
  });
  const earlier = useAction(log.loadEarlier);
  useEffect(() => messagesSent.subscribe(() => setFollowing(true)), []);

  // After every render, because the last row grows without the list changing.
  useLayoutEffect(() => {
    if (following) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  });
  const isShort = virtual.getTotalSize() < (scroller.current?.clientHeight ?? 0);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_EDGE;
    // Only the reader scrolls up. New output moves the end away too, and that must not stop the following.
    if (atEnd || scrollTop < lastTop.current) setFollowing(atEnd);
    if (!atEnd && scrollTop < LOAD_AHEAD && log.before !== null && !earlier.isPending) earlier.mutate();
    lastTop.current = scrollTop;
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <Scroller
        label={t("conversation")}
        ref={scroller}
        className={cx("px-4 [overflow-anchor:none]", session.status === "waiting" && "**:animate-none!")}
        onScroll={(event) => onScroll(event.currentTarget)}
      >
        <div className="mx-auto max-w-3xl pb-3">
          {log.before !== null && isShort && (
            <Button look="quiet" className="mt-2 w-full" busy={earlier.isPending} onClick={() => earlier.mutate()}>
              {t("earlier")}
            </Button>
          )}
          <div className="relative" style={{ height: virtual.getTotalSize() }}>
            {virtual.getVirtualItems().map(({ key, index, start }) => (
              <div
                key={key}
                ref={virtual.measureElement}
                data-index={index}
                className={cx(
                  "absolute inset-x-0 py-1.5",
                  session.rewound.includes(rows[index]?.turn ?? "") && "border-l-2 border-dashed pl-3 text-muted",
                )}
                style={{ top: start }}
              >
                {rows[index] && <RowView row={rows[index]} isLatest={index === rows.length - 1} />}
              </div>
            ))}
          </div>
          {session.status === "running" && <Progress events={log.events ?? []} />}
        </div>
      </Scroller>
      {!following && (
        <Button
          icon={ArrowDownIcon}
          className="absolute bottom-3 self-center shadow-md"
          onClick={() => setFollowing(true)}
        >
          {t("latest")}
        </Button>
      )}
    </div>
  );
}
