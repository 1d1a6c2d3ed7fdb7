import { Link, useLocation, useNavigate, useParams } from "@tanstack/react-router";
import { ArchiveIcon, PinIcon } from "lucide-react";
import { useRef, useState } from "react";
import type { RunStatus } from "../../../../src/contracts/execution.ts";
import type { Session } from "../../../../src/sessions/api.ts";
import { useAgentName } from "../../entities/harness/agents.tsx";
import { useProjectName } from "../../entities/project/names.ts";
import { StatusMark } from "../../entities/run/status.tsx";
import { ChangeStateLabel } from "../../entities/session/change-state.tsx";
import { titleOf } from "../../entities/session/title.ts";
import { call } from "../../shared/api/client.ts";
import { useApi, usePages } from "../../shared/api/queries.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { useSettled } from "../../shared/hooks/use-settled.ts";
import { cx, formatAge } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { LineCounts } from "../../shared/ui/code.tsx";
import { Button, IconButton, SearchBox } from "../../shared/ui/controls.tsx";
import { Scroller } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

const SEARCH_DELAY_MS = 120;

/** One status, the most urgent. An ending that was seen needs none. */
function statusOf({ id, status, lastRunId, seenRunId }: Session, asking: ReadonlySet<string>): RunStatus | undefined {
  if (asking.has(id)) return "waiting";
  // It waits out a limit or an outage, and needs nobody.
  if (status === "waiting") return "queued";
  if (!status || status === "canceled") return undefined;
  return status === "succeeded" && lastRunId === seenRunId ? undefined : status;
}

function SessionRow({
  session,
  status,
  caption,
}: {
  session: Session;
  status: RunStatus | undefined;
  caption: string | null;
}) {
  const { id, pinned, changes, updatedAt } = session;
  return (
    <Link
      to="/sessions/$id"
      params={{ id }}
      activeOptions={{ includeSearch: false }}
      className="block rounded-md px-2 py-1.5 hover:bg-wash aria-[current=page]:bg-wash"
    >
      <span className="flex items-center gap-2 text-sm">
        <span className={cx("mr-auto truncate", status && "font-medium")}>{titleOf(session)}</span>
        {status && <StatusMark status={status} />}
      </span>
      <span className="flex items-center gap-2 text-xs text-muted">
        {pinned && <PinIcon size={11} aria-label={t("session.pinned")} />}
        <span className="truncate">{caption}</span>
        <ChangeStateLabel session={session} />
        {changes.files > 0 && <LineCounts {...changes} />}
        <span className="ml-auto shrink-0">{formatAge(updatedAt)}</span>
      </span>
    </Link>
  );
}

/** The pinned sessions of all projects come first, and then each project's others. */
function groupsOf(all: Session[], nameOf: (root: string) => string) {
  const rest = all.filter(({ pinned }) => !pinned);
  const projects = [...new Set(rest.map(({ project }) => project))].map((root) => ({
    root,
    name: nameOf(root),
    sessions: rest.filter(({ project }) => project === root),
  }));
  const pinned = { root: "", name: t("sessions.pinned"), sessions: all.filter((session) => session.pinned) };
  return [pinned, ...projects].filter(({ sessions }) => sessions.length > 0);
}

export function SessionList() {
  const navigate = useNavigate();
  const current = useParams({ strict: false }).id;
  const box = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  const [archived, setArchived] = useState(false);
  const query = { q: useSettled(typed, SEARCH_DELAY_MS), archived: String(archived) };
  const { items, error, more } = usePages("GET /api/sessions", query, (cursor) =>
    call("GET /api/sessions", { query: { ...query, cursor } }),
  );
  const asking = new Set(useApi("GET /api/inbox").data?.items.map(({ sessionId }) => sessionId));
  const agentName = useAgentName();
  const agentOf = ({ agent }: Session): string | null => agent && agentName(agent);
  const nameOf = useProjectName();
  const groups = groupsOf(items ?? [], nameOf);

  function move(step: number): void {
    const ordered = groups.flatMap(({ sessions }) => sessions);
    const next = ordered[Math.max(0, ordered.findIndex(({ id }) => id === current) + step)];
    if (next) void navigate({ to: "/sessions/$id", params: { id: next.id } });
  }
  // The Tasks page has these keys for its own list, also while it loads.
  const hasKeys = useLocation({ select: ({ pathname }) => pathname !== "/tasks" });
  useCommands([
    hasKeys && { label: t("nav.next"), keys: "J", repeats: true, run: () => move(1) },
    hasKeys && { label: t("nav.previous"), keys: "K", repeats: true, run: () => move(-1) },
    { label: t("nav.search"), keys: "Slash", run: () => box.current?.focus() },
  ]);

  return (
    <>
      <div className="flex items-center gap-1 px-2 pt-3 pb-1">
        <SearchBox ref={box} label={t("nav.search")} className="min-h-7!" value={typed} onChange={setTyped} />
        <IconButton
          label={t("nav.archived")}
          icon={ArchiveIcon}
          aria-pressed={archived}
          className="aria-pressed:bg-wash aria-pressed:text-accent"
          onClick={() => setArchived(!archived)}
        />
      </div>
      <Scroller label={t("sessions")} className="px-2 pb-2">
        <Loaded query={{ data: items, error }}>
          {(found) =>
            found.length === 0 && (
              <p className="p-4 text-center text-sm text-muted">
                {t(query.q || archived ? "nothing.found" : "sessions.none")}
              </p>
            )
          }
        </Loaded>
        {groups.map(({ root, name, sessions }) => (
          <div key={root} className="space-y-px">
            <h2 className="truncate px-2 pt-3 pb-1 text-xs font-medium text-muted" title={root}>
              {name}
            </h2>
            {sessions.map((session) => (
              <SessionRow
                key={session.id}
                session={session}
                status={statusOf(session, asking)}
                caption={session.pinned ? nameOf(session.project) : agentOf(session)}
              />
            ))}
          </div>
        ))}
        {more && (
          <Button look="quiet" className="mt-1 w-full" onClick={more}>
            {t("more")}
          </Button>
        )}
      </Scroller>
    </>
  );
}
