import type { ChosenOptions, TaskReport } from "../../../../src/contracts/tasks.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { PROFILES } from "../../entities/run/profiles.ts";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { linesOf } from "../../shared/lib/lines.ts";
import { t } from "../../shared/lib/preferences.ts";
import type { Choice } from "../../shared/ui/controls.tsx";
import { FormDialog, type FormField } from "../../shared/ui/dialog.tsx";
import { RehearsalPanel } from "./rehearsal.tsx";
import type { BacklogDialogProps } from "./writing-dialogs.tsx";

const HOUR_MS = 3_600_000;

const OPTIONAL = ["agent", "reviewer", "checks", "parallel", "maxCostUsd", "until"] as const;

type Values = Record<(typeof OPTIONAL)[number] | "permissions", string>;

/** The last start's options, as the fields show them. */
function valuesOf({ settings = {}, parallel, maxCostUsd, until }: ChosenOptions): Values {
  return {
    agent: settings.agent ?? "",
    reviewer: settings.reviewer ?? "",
    permissions: settings.permissions ?? "sandbox",
    checks: settings.checks?.join("\n") ?? "",
    parallel: String(parallel ?? ""),
    maxCostUsd: String(maxCostUsd ?? ""),
    until: until ? Math.max(0.01, (Date.parse(until) - Date.now()) / HOUR_MS).toFixed(2) : "",
  };
}

/** After a stop, the service keeps every option but those that were emptied here. */
function bodyOf(cwd: string, kept: ChosenOptions, values: Values) {
  const { agent, reviewer, permissions, checks, parallel, maxCostUsd, until } = values;
  const before = valuesOf(kept);
  // A command of several lines could not be told from several commands.
  const commands = linesOf(checks).join() === linesOf(before.checks).join() ? kept.settings?.checks : linesOf(checks);
  const settings = {
    agent: agent || undefined,
    reviewer: reviewer || undefined,
    permissions: PROFILES.find((profile) => profile === permissions),
    checks: commands?.length ? commands : undefined,
  };
  const limits = {
    parallel: Number(parallel) || undefined,
    maxCostUsd: Number(maxCostUsd) || undefined,
    until: until ? new Date(Date.now() + Number(until) * HOUR_MS).toISOString() : undefined,
  };
  return { cwd, settings, ...limits, forget: OPTIONAL.filter((name) => before[name] && !values[name].trim()) };
}

export function StartDialog({
  cwd,
  report: { onto, lastStart },
  onClose,
}: BacklogDialogProps & { report: TaskReport }) {
  const kept = lastStart?.options ?? {};
  // A night that ran to its end is no reason for the next one to leave the sandbox.
  const isResumed = lastStart?.status === "canceled" || lastStart?.status === "interrupted";
  const initial = { ...valuesOf(kept), ...(!isResumed && { permissions: "sandbox" }) };
  const isUnchecked = useApi("GET /api/project", { query: { cwd } }).data?.config.checks.length === 0;
  const installed = useAgents().filter(({ status }) => status !== "missing");
  const agents: Choice<string>[] = [
    ["", t("profile.configured")],
    ...installed.map(({ id, name }) => [id, name] as const),
  ];
  const profiles = PROFILES.map((profile): Choice<string> => [profile, t(`profile.${profile}`)]);
  const limit = { numeric: "decimal", optional: true, folded: true } as const;
  const fields: FormField<keyof Values>[] = [
    { name: "agent", label: t("task.agent"), choices: agents },
    { name: "permissions", label: t("task.permissions"), choices: profiles },
    { name: "checks", label: t("tasks.start.check"), lines: 2, optional: true, folded: !isUnchecked },
    { name: "reviewer", label: t("reviewer"), choices: agents, folded: true },
    { name: "parallel", label: t("tasks.start.parallel"), ...limit, numeric: "whole" },
    { name: "maxCostUsd", label: t("tasks.start.cost"), ...limit },
    { name: "until", label: t("tasks.start.hours"), ...limit },
  ];
  const rehearse = (form: FormData) =>
    call("POST /api/backlog/rehearse", { body: bodyOf(cwd, kept, Object.fromEntries(form) as Values) });
  return (
    <FormDialog
      title={t("tasks.start.title")}
      action={t("tasks.start")}
      fields={fields.map((field) => ({ ...field, initial: initial[field.name] }))}
      submit={(values) => call("POST /api/backlog/start", { body: bodyOf(cwd, kept, values) })}
      after={<RehearsalPanel rehearse={rehearse} />}
      onClose={onClose}
    >
      <p className="text-sm text-muted">{t("tasks.start.hint", { onto })}</p>
      {isUnchecked && !initial.checks && <p className="text-sm text-warn">{t("tasks.start.unchecked")}</p>}
    </FormDialog>
  );
}
