import { Columns2Icon, FileDiffIcon, RefreshCwIcon, Rows2Icon } from "lucide-react";
import { useEffect } from "react";
import type { SessionDetail } from "../../../../src/sessions/api.ts";
import { Findings } from "../../entities/run/findings.tsx";
import { shownDigest, TERMINAL_POLL_MS, useSessionView } from "../../entities/session/review.ts";
import { Warnings } from "../../entities/session/warnings.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useSaved } from "../../shared/lib/store.ts";
import { IconButton, Picker } from "../../shared/ui/controls.tsx";
import { Empty, Loaded } from "../../shared/ui/states.tsx";
import { DiffList } from "./diff/diff-list.tsx";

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
          onChange={(name) => show({ tab: view.tab ?? "changes", scope: name === "pending" ? undefined : name })}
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
      <Warnings
        warnings={query.data?.warnings ?? []}
        className="max-h-40 shrink-0 overflow-y-auto border-b px-3 py-1.5"
      />
      <Loaded query={query}>
        {(diff) =>
          diff.files.length > 0 ? (
            <DiffList
              diff={diff}
              readAt={query.dataUpdatedAt}
              findings={diff.findings}
              split={split}
              focus={view.file}
              canDrop={canDrop}
            />
          ) : (
            <>
              <Findings findings={diff.findings} className="overflow-y-auto border-b px-3 py-2" />
              <Empty icon={FileDiffIcon} title={t(scope === "pending" ? "next.nothing" : "diff.empty")} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
