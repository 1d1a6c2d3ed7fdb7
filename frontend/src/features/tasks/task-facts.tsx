import type { Task, TaskWork } from "../../../../src/contracts/tasks.ts";
import { PullRequestBadge } from "../../entities/session/pull-request.tsx";
import { formatCost, formatDuration, formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { Badge } from "../../shared/ui/layout.tsx";

const TONES = {
  todo: "muted",
  running: "muted",
  waiting: "warn",
  staged: "good",
  accepted: "good",
  held: "bad",
  blocked: "warn",
  failed: "bad",
  dropped: "muted",
} as const;

export const WORK_FACTS = ["size", "checks", "tests", "repairs", "time", "cost"] as const;

export const scrollTo = (chosen: HTMLElement | null): void => chosen?.scrollIntoView({ block: "nearest" });

export function TaskBadge({ task: { status, isFlagged, pullRequest, decision } }: { task: Task }) {
  if (decision && !decision.error) return <Badge>{t(`task.deciding.${decision.kind}`)}</Badge>;
  if (decision) return <Badge tone="bad">{t(`task.undecided.${decision.kind}`)}</Badge>;
  if (status === "staged" && pullRequest?.state === "OPEN") return <PullRequestBadge pullRequest={pullRequest} />;
  if (status === "staged" && isFlagged) return <Badge tone="warn">{t("task.flagged")}</Badge>;
  return <Badge tone={TONES[status]}>{t(`task.${status}`)}</Badge>;
}

/** Why a task is where it is, if there is more to say than its status. */
export function reasonOf({ waitsFor, blockedBy, error, status, after, decision }: Task): string {
  if (decision?.error) return said(decision.error);
  if (waitsFor?.kind === "proposal") return t("task.wait.proposal");
  if (waitsFor && "resumesAt" in waitsFor) {
    return t(`task.wait.${waitsFor.kind}`, { time: formatTime(waitsFor.resumesAt) });
  }
  if (waitsFor)
    return t("task.wait.asks", {
      about: said((waitsFor.kind === "approval" && waitsFor.aboutMessage) || waitsFor.about),
    });
  if (blockedBy) return t("task.blockedBy", { task: blockedBy });
  if (error && status !== "held") return said(error);
  return status === "todo" && after.length > 0 ? t("task.after.list", { tasks: after.join(", ") }) : "";
}

function costOf({ costUsd, costUnknown }: TaskWork): string {
  if (costUnknown && costUsd === 0) return t("task.cost.unknown");
  return formatCost(costUsd) + (costUnknown ? "+" : "");
}

export function factsOf({ work, tests }: Task): Record<(typeof WORK_FACTS)[number], string> | undefined {
  if (!work) return undefined;
  const { size, checks } = work;
  const passed = checks.filter((check) => check.passed);
  return {
    size: `${t("files", { count: size.files })} +${size.added} −${size.removed}`,
    checks: checks.length > 0 ? `${passed.length}/${checks.length}` : t("task.unchecked"),
    tests: tests ? t(`proof.${tests}`) : "",
    repairs: work.repairs > 0 ? String(work.repairs) : "",
    time: formatDuration(work.durationMs),
    cost: costOf(work),
  };
}

function warningsOf({ refusedHosts, flaky }: TaskWork): string[] {
  const aboutHosts = refusedHosts.length > 0 ? [t("task.refused", { hosts: refusedHosts.join(", ") })] : [];
  return [...aboutHosts, ...(flaky ? [t("task.flaky")] : [])];
}

/** What the reader should look at more closely. */
export function TaskWarnings({ task: { work, leftBehind } }: { task: Task }) {
  return [...(work ? warningsOf(work) : []), ...(leftBehind ? [said(leftBehind)] : [])].map((warning) => (
    <span key={warning} className="line-clamp-3 text-xs whitespace-normal text-warn wrap-anywhere">
      {warning}
    </span>
  ));
}
