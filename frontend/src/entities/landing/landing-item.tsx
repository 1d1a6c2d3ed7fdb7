import { Link } from "@tanstack/react-router";
import { XIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Landing, LandingStatus } from "../../../../src/contracts/landing.ts";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { formatAge } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { createStore } from "../../shared/lib/store.ts";
import { AskButton } from "../../shared/ui/ask-button.tsx";
import { Button, buttonClass, Spinner } from "../../shared/ui/controls.tsx";
import { Badge, Facts } from "../../shared/ui/layout.tsx";
import { WithCode } from "../../shared/ui/states.tsx";
import { CallLine } from "../session/call.tsx";
import { Names } from "../session/warnings.tsx";

const TONES: Partial<Record<LandingStatus, ComponentProps<typeof Badge>["tone"]>> = {
  landed: "good",
  conflict: "bad",
  failed: "bad",
  blocked: "warn",
  "needs-review": "warn",
};

export function useLatestLanding(sessionId: string): Landing | undefined {
  return useApi("GET /api/landings", { query: { sessionId, limit: 1 } }).data?.items[0];
}

export function SessionLink({ id, children }: { id: string; children: ReactNode }) {
  return (
    <Link to="/sessions/$id" params={{ id }} className="hover:underline">
      {children}
    </Link>
  );
}

/** Nothing where the files, the collisions or the failed check say it all. */
function explain({ status, error, conflicts }: Landing): string {
  if (!error || status === "canceled") return "";
  if (status === "needs-review") return t("landing.repaired");
  if (error.code === "branch_failing") return t("landing.branchFails");
  if (error.code === "interrupted") return t("landing.interrupted");
  return conflicts.length > 0 || error.code === "check_failed" ? "" : said(error);
}

export function FailedOutput({ landing: { checks } }: { landing: Landing }) {
  return checks
    .filter(({ passed }) => !passed)
    .map(({ command, exitCode, output }) => (
      <CallLine key={command} kind="check" status="failed" target={command} output={output} exitCode={exitCode} />
    ));
}

/** Asks a session's page to open its dialog for landing, once the diff is on the screen. */
export const landingAgain = createStore<{ sessionId: string; fixAttempts: number } | undefined>(undefined);

function WayOn({ landing: { sessionId, status, follows, sourceId } }: { landing: Landing }) {
  if (follows || sourceId) {
    return (
      <Link to="/tasks" search={{ section: "report" }} className={buttonClass()}>
        {t("landing.toTask")}
      </Link>
    );
  }
  const again = (label: string, fixAttempts: number) => (
    <Link
      to="/sessions/$id"
      params={{ id: sessionId }}
      search={{ tab: "changes" }}
      className={buttonClass()}
      onClick={() => landingAgain.set({ sessionId, fixAttempts })}
    >
      {label}
    </Link>
  );
  return (
    <div className="flex flex-wrap gap-2">
      {(status === "failed" || status === "conflict") && again(t("landing.handBack"), 1)}
      {again(t("landing.again"), 0)}
    </div>
  );
}

function Trouble({ landing }: { landing: Landing }) {
  const { conflicts, collidesWith } = landing;
  const explanation = explain(landing);
  const rivals = collidesWith.map(({ commit, title, sessionId }) => (
    <p key={commit}>{sessionId ? <SessionLink id={sessionId}>{title}</SessionLink> : title}</p>
  ));
  return (
    <>
      {explanation && (
        <p className="whitespace-pre-wrap text-muted wrap-anywhere">
          <WithCode text={explanation} />
        </p>
      )}
      {conflicts.length + rivals.length > 0 && (
        <Facts
          facts={[
            [t("landing.conflicts"), conflicts.length > 0 && <Names key="files" names={conflicts} />],
            [t("landing.collides"), rivals.length > 0 && rivals],
          ]}
        />
      )}
      <FailedOutput landing={landing} />
    </>
  );
}

function remarksOn({ status, flaky, checks, repairs, pushed }: Landing): string[] {
  return [
    flaky && t("landing.flaky"),
    status === "landed" && checks.length === 0 && t("landing.unchecked"),
    repairs > 0 && t("landing.repairs", { count: repairs }),
    pushed && t("landing.pushed"),
  ].flatMap((remark) => remark || []);
}

export function LandingItem({
  landing,
  title,
  isLatest,
  children,
}: {
  landing: Landing;
  title: ReactNode;
  /** No later landing of its session has taken its place. */
  isLatest: boolean;
  children?: ReactNode;
}) {
  const { id, status, onto, project, error, checkRunId, createdAt, finishedAt, follows } = landing;
  const resume = useAction(() => call("POST /api/landings/resume", { body: { cwd: project, ids: [id] } }));
  const isStaged = status === "landed" && follows !== null && follows !== onto;
  const canCancel = finishedAt ? status === "blocked" || status === "needs-review" : status !== "landed";
  return (
    <li className="space-y-2 px-3 py-2 text-sm">
      <div className="flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={TONES[status]}>{t(isStaged ? "task.staged" : `landing.${status}`)}</Badge>
        {(status === "checking" || status === "repairing") && !error && <Spinner />}
        <span className="min-w-0 flex-1 basis-40 truncate max-md:basis-2/3 font-medium">{title}</span>
        <span className="text-xs text-muted">
          {[...remarksOn(landing), t("landing.onto", { branch: onto }), formatAge(finishedAt ?? createdAt)].join(" · ")}
        </span>
        {checkRunId && finishedAt && (
          <Link to="/runs/$id" params={{ id: checkRunId }} className="text-xs text-muted underline hover:text-ink">
            {t("tab.checks")}
          </Link>
        )}
        {canCancel && (
          <AskButton
            iconOnly
            icon={XIcon}
            label={t("landing.cancel")}
            warning={t("landing.cancel.warning")}
            act={() => call("POST /api/landings/{id}/cancel", { id })}
          />
        )}
      </div>
      {(error || status === "repairing") && status !== "canceled" && <Trouble landing={landing} />}
      {error?.code === "interrupted" && !finishedAt && (
        <Button onClick={() => resume.mutate()}>{t("landing.resume")}</Button>
      )}
      {isLatest && error && finishedAt && !["landed", "canceled"].includes(status) && <WayOn landing={landing} />}
      {children}
    </li>
  );
}
