import { useAgents } from "../../entities/harness/agents.tsx";
import { PROFILES } from "../../entities/run/profiles.ts";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import type { Choice } from "../../shared/ui/controls.tsx";
import { FormDialog } from "../../shared/ui/dialog.tsx";
import { RehearsalPanel } from "./rehearsal.tsx";
import type { BacklogDialogProps } from "./writing-dialogs.tsx";

const HOUR_MS = 3_600_000;

type Values = Record<"agent" | "reviewer" | "permissions" | "check" | "parallel" | "cost" | "hours", string>;

function bodyOf(cwd: string, { agent, reviewer, permissions, check, parallel, cost, hours }: Values) {
  const settings = {
    agent: agent || undefined,
    reviewer: reviewer || undefined,
    permissions: PROFILES.find((profile) => profile === permissions),
    checks: check.trim() ? [check] : undefined,
  };
  const limits = {
    parallel: Number(parallel) || undefined,
    maxCostUsd: Number(cost) || undefined,
    until: hours ? new Date(Date.now() + Number(hours) * HOUR_MS).toISOString() : undefined,
  };
  return { cwd, settings, ...limits };
}

export function StartDialog({ cwd, onto, onClose }: BacklogDialogProps & { onto: string }) {
  const isUnchecked = useApi("GET /api/project", { query: { cwd } }).data?.config.checks.length === 0;
  const installed = useAgents().filter(({ status }) => status !== "missing");
  const agents: Choice<string>[] = [
    ["", t("profile.configured")],
    ...installed.map(({ id, name }) => [id, name] as const),
  ];
  const profiles = PROFILES.map((profile): Choice<string> => [profile, t(`profile.${profile}`)]);
  const limit = { numeric: true, optional: true, folded: true };
  const rehearse = (form: FormData) =>
    call("POST /api/backlog/rehearse", { body: bodyOf(cwd, Object.fromEntries(form) as Values) });
  return (
    <FormDialog
      title={t("tasks.start.title")}
      action={t("tasks.start")}
      fields={[
        { name: "agent", label: t("task.agent"), choices: agents },
        { name: "permissions", label: t("task.permissions"), choices: profiles, initial: "sandbox" },
        { name: "check", label: t("tasks.start.check"), optional: true, folded: !isUnchecked },
        { name: "reviewer", label: t("reviewer"), choices: agents, folded: true },
        { name: "parallel", label: t("tasks.start.parallel"), ...limit },
        { name: "cost", label: t("tasks.start.cost"), ...limit },
        { name: "hours", label: t("tasks.start.hours"), ...limit },
      ]}
      submit={(values) => call("POST /api/backlog/start", { body: bodyOf(cwd, values) })}
      after={<RehearsalPanel rehearse={rehearse} />}
      onClose={onClose}
    >
      <p className="text-sm text-muted">{t("tasks.start.hint", { onto })}</p>
      {isUnchecked && <p className="text-sm text-warn">{t("tasks.start.unchecked")}</p>}
    </FormDialog>
  );
}
