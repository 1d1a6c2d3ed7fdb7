import { useParams } from "@tanstack/react-router";
import { HandIcon, PanelRightIcon, SquareTerminalIcon } from "lucide-react";
import { lazy, Suspense, useMemo } from "react";
import type { SessionDetail } from "../../../src/sessions/api.ts";
import { isActive } from "../entities/run/status.tsx";
import { useMarkSeen } from "../entities/session/attention.ts";
import { useLog } from "../entities/session/log.ts";
import { INSPECTOR_TABS, useSessionView } from "../entities/session/review.ts";
import { toRows } from "../entities/session/rows.ts";
import { Conversation } from "../features/workbench/conversation.tsx";
import { Dock } from "../features/workbench/dock.tsx";
import { SessionHeader } from "../features/workbench/session-header.tsx";
import { ApiError } from "../shared/api/client.ts";
import { refreshOnReturn, useApi } from "../shared/api/queries.ts";
import { useCommands } from "../shared/commands/table.ts";
import { useMedia } from "../shared/hooks/use-media.ts";
import { cx } from "../shared/lib/format.ts";
import { t } from "../shared/lib/preferences.ts";
import { IconButton } from "../shared/ui/controls.tsx";
import { PageFrame } from "../shared/ui/layout.tsx";
import { Loaded, Loading, Problem } from "../shared/ui/states.tsx";

const Inspector = lazy(async () => ({ default: (await import("../widgets/inspector/inspector.tsx")).Inspector }));

const TerminalDrawer = lazy(async () => ({
  default: (await import("../widgets/drawers/terminal-drawer.tsx")).TerminalDrawer,
}));

function Workbench({ session }: { session: SessionDetail }) {
  const log = useLog(session.id);
  const rows = useMemo(() => toRows(log.events ?? []), [log.events]);
  const [view, show] = useSessionView();
  const wide = useMedia("(min-width: 1200px)");
  const chosen = view.tab ?? (wide && session.workspace.revisions ? "changes" : "none");
  const tab = chosen === "none" ? undefined : chosen;
  const toggle = (): void => show({ tab: tab ? "none" : "changes" });
  const drawer = view.terminal === true;
  function setDrawer(open: boolean): void {
    show({ terminal: open || undefined });
    if (!open) refreshOnReturn();
  }
  const isAsking = useApi("GET /api/inbox").data?.items.some(({ sessionId }) => sessionId === session.id);
  useMarkSeen(!isActive(session.status) && session.lastRunId !== session.seenRunId ? session.lastRunId : null);
  useCommands([
    { label: t("inspector.toggle"), keys: "D", run: toggle },
    { label: t("terminal"), keys: "Backquote", run: () => setDrawer(!drawer) },
    ...INSPECTOR_TABS.map((name, index) => ({
      label: t(`tab.${name}`),
      keys: String(index + 1),
      run: () => show({ tab: name }),
    })),
  ]);

  return (
    <>
      <SessionHeader session={session}>
        <IconButton
          label={t("terminal")}
          icon={SquareTerminalIcon}
          aria-pressed={drawer}
          onClick={() => setDrawer(!drawer)}
        />
        <IconButton
          label={t("inspector.toggle")}
          icon={PanelRightIcon}
          aria-pressed={tab !== undefined}
          onClick={toggle}
        />
      </SessionHeader>
      {tab && isAsking && (
        <button
          type="button"
          className="flex items-center justify-center gap-2 border-b bg-wash p-2 text-sm text-warn md:hidden"
          onClick={toggle}
        >
          <HandIcon size={14} /> {t("ask.behind")}
        </button>
      )}
      <div className="flex min-h-0 flex-1">
        <div className={cx("flex min-w-0 flex-1 flex-col", tab && "max-md:hidden")}>
          <Loaded query={{ data: log.events, error: log.error }}>
            {() => <Conversation session={session} log={log} rows={rows} />}
          </Loaded>
          <Dock session={session} />
        </div>
        <Suspense>{tab && <Inspector session={session} tab={tab} rows={rows} />}</Suspense>
      </div>
      <Suspense>{drawer && <TerminalDrawer session={session} />}</Suspense>
    </>
  );
}

export function SessionPage() {
  const { id } = useParams({ from: "/sessions/$id" });
  const query = useApi("GET /api/sessions/{id}", { id });
  const gone = query.error instanceof ApiError && query.error.code === "not_found";
  if (query.data && !gone) return <Workbench key={query.data.id} session={query.data} />;
  return <PageFrame title={t("session")}>{query.error ? <Problem error={query.error} /> : <Loading />}</PageFrame>;
}
