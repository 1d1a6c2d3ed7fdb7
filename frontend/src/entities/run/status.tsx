import {
  CircleCheckIcon,
  CircleDashedIcon,
  CirclePauseIcon,
  CircleSlashIcon,
  CircleXIcon,
  HandIcon,
  LoaderCircleIcon,
  type LucideIcon,
} from "lucide-react";
import type { Run, RunStatus, Usage } from "../../../../src/contracts/execution.ts";
import { formatCost, formatDuration } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";

const MARKS: Record<RunStatus, [LucideIcon, string]> = {
  queued: [CircleDashedIcon, "text-muted"],
  running: [LoaderCircleIcon, "text-accent motion-safe:animate-spin"],
  waiting: [HandIcon, "text-warn"],
  succeeded: [CircleCheckIcon, "text-good"],
  failed: [CircleXIcon, "text-bad"],
  canceled: [CircleSlashIcon, "text-muted"],
  interrupted: [CirclePauseIcon, "text-bad"],
};

export const RUN_STATUSES = Object.keys(MARKS) as RunStatus[];

export const isActive = (status: RunStatus | null): boolean =>
  status === "queued" || status === "running" || status === "waiting";

export function StatusMark({ status, labelled }: { status: RunStatus; labelled?: boolean }) {
  const [Icon, colour] = MARKS[status];
  return (
    <span className="relative inline-flex shrink-0 items-center gap-1.5" title={t(`status.${status}`)}>
      <Icon size={14} className={colour} />
      <span className={labelled ? "" : "sr-only"}>{t(`status.${status}`)}</span>
    </span>
  );
}

/** A run that the service started has a label of the service's wording. A prompt or a user's command stays as typed. */
export function promptOf({ label, prompt }: Pick<Run, "label" | "prompt">): string {
  return label ? said(label) : prompt;
}

export function elapsed({ startedAt, finishedAt }: Pick<Run, "startedAt" | "finishedAt">): string {
  return startedAt && finishedAt ? formatDuration(Date.parse(finishedAt) - Date.parse(startedAt)) : "";
}

export function usageFacts(usage: Usage | undefined): string[] {
  const tokens = usage ? usage.inputTokens + usage.outputTokens : 0;
  return [
    ...(tokens > 0 ? [t("tokens", { count: tokens })] : []),
    ...(usage?.costUsd ? [formatCost(usage.costUsd)] : []),
  ];
}
