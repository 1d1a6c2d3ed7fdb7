import { useMemo } from "react";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Output } from "../../shared/ui/layout.tsx";
import { CallLine } from "../session/call.tsx";
import { useLog } from "../session/log.ts";
import { toRows } from "../session/rows.ts";

function Calls({ sessionId, runId }: { sessionId: string; runId: string }) {
  const { events } = useLog(sessionId);
  const rows = useMemo(() => toRows(events?.filter((event) => event.runId === runId) ?? []), [events, runId]);
  const calls = rows.flatMap((row) => (row.kind === "calls" ? row.calls : []));
  return calls.map((one) => (
    <div key={one.id} className="space-y-1">
      <CallLine {...one} />
      {one.status === "running" && one.output && <Output text={one.output} label={t("landing.output")} />}
    </div>
  ));
}

/** The checks that the queue is running, with their output as it comes. */
export function CheckRound({ runId }: { runId: string }) {
  const sessionId = useApi("GET /api/runs/{id}", { id: runId }, { keep: true }).data?.sessionId;
  return sessionId ? <Calls sessionId={sessionId} runId={runId} /> : null;
}
