import { Link } from "@tanstack/react-router";
import type { Session } from "../../../../src/sessions/api.ts";
import { CheckRound } from "../../entities/landing/check-round.tsx";
import { LandingItem, useLatestLanding } from "../../entities/landing/landing-item.tsx";
import { useMarkSeen } from "../../entities/session/attention.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { List } from "../../shared/ui/layout.tsx";

/** The session's landing, while it is under way or is the last thing that happened and needs the reader. */
export function LandingCard({ session }: { session: Session }) {
  const landing = useLatestLanding(session.id);
  const [lastRun] = useApi("GET /api/runs", { query: { sessionId: session.id, limit: 50 } }).data?.items ?? [];
  useMarkSeen(landing?.error && landing.finishedAt ? landing.id : null);
  if (!landing || landing.status === "canceled" || session.changeState === "discarded") return null;
  const { status, error, finishedAt, checkRunId, project } = landing;
  const isPast = finishedAt !== null && (!error || finishedAt < (lastRun?.createdAt ?? ""));
  if (isPast) return null;

  const title = (
    <Link to="/landings" search={{ project }} className="hover:underline">
      {t("landings")}
    </Link>
  );
  return (
    <List>
      <LandingItem landing={landing} title={title} isLatest>
        {status === "checking" && checkRunId && <CheckRound runId={checkRunId} />}
      </LandingItem>
    </List>
  );
}
