import { useNavigate } from "@tanstack/react-router";
import { useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { t } from "../../shared/lib/preferences.ts";
import { FormDialog } from "../../shared/ui/dialog.tsx";

interface Props {
  kind: "handoff" | "replay";
  /** A run's id, or for a handoff also a session's. */
  id: string;
  onClose(): void;
}

/** Chooses the agent that takes a session over, or that tries a turn again in a session of its own. */
export function SuccessorDialog({ kind, id, onClose }: Props) {
  const navigate = useNavigate();
  const agents = useAgents().filter((agent) => agent.status !== "missing" && agent.id !== "demo");
  async function submit({ agent, model }: Record<"agent" | "model", string>): Promise<void> {
    const body = { agent, model: model || undefined };
    const run = await call(kind === "handoff" ? "POST /api/sessions/{id}/handoff" : "POST /api/runs/{id}/replay", {
      id,
      body,
    });
    await navigate({
      to: "/sessions/$id",
      params: { id: run.sessionId },
      search: kind === "replay" ? { tab: "details" } : {},
    });
  }
  return (
    <FormDialog
      title={t(kind)}
      action={t("start")}
      fields={[
        { name: "agent", label: t("agent"), choices: agents.map((agent) => [agent.id, agent.name]) },
        { name: "model", label: t("model"), placeholder: t("default"), optional: true },
      ]}
      submit={submit}
      onClose={onClose}
    >
      <p className="text-sm text-muted">{t(`${kind}.hint`)}</p>
    </FormDialog>
  );
}
