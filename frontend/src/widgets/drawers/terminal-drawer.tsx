import { BotIcon, PlusIcon, SquareTerminalIcon, Trash2Icon } from "lucide-react";
import { useState } from "react";
import type { Session } from "../../../../src/sessions/api.ts";
import type { RouteName } from "../../../../src/ui/api.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { AskButton } from "../../shared/ui/ask-button.tsx";
import { Button, type Choice, Segments } from "../../shared/ui/controls.tsx";
import { Badge } from "../../shared/ui/layout.tsx";
import { Empty } from "../../shared/ui/states.tsx";
import { TerminalScreen } from "./terminal-screen.tsx";

const refreshes: RouteName[] = ["GET /api/terminals"];

export function TerminalDrawer({ session }: { session: Session }) {
  const terminals = useApi("GET /api/terminals").data?.items.filter(({ sessionId }) => sessionId === session.id) ?? [];
  const [chosen, setChosen] = useState<string>();
  const running = terminals.filter(({ status }) => status === "running");
  const current = terminals.find(({ id }) => id === chosen) ?? running.at(-1) ?? terminals.at(-1);
  const agent = useAgents().find(({ id, kind }) => kind === "builtin" && id === session.native?.snapshot?.agent);
  const isSandboxed = useApi("GET /api/runs/{id}", { id: session.id }).data?.settings.permissions === "sandbox";
  const open = useAction(
    async (inAgent: boolean) =>
      setChosen((await call("POST /api/sessions/{id}/terminals", { id: session.id, body: { agent: inAgent } })).id),
    { refreshes },
  );
  const tabs = running.map(
    ({ id, agent: name }, index): Choice<string> => [id, name ?? `${t("terminal.shell")} ${index + 1}`],
  );
  return (
    <section aria-label={t("terminal")} className="flex h-[40vh] shrink-0 flex-col border-t">
      <div className="flex flex-wrap items-center gap-1 px-2 py-1.5">
        <Segments label={t("terminals")} value={current?.id ?? ""} choices={tabs} onChange={setChosen} />
        <p role="status" className="mr-auto px-1 text-sm text-muted">
          {current &&
            current.status !== "running" &&
            (current.problem ? said(current.problemMessage ?? current.problem) : t(`terminal.${current.status}`))}
        </p>
        {isSandboxed && <Badge tone="warn">{t("terminal.unconfined")}</Badge>}
        <Button look="quiet" icon={PlusIcon} onClick={() => open.mutate(false)}>
          {t("terminal.new")}
        </Button>
        {agent && (
          <Button look="quiet" icon={BotIcon} busy={open.isPending && open.variables} onClick={() => open.mutate(true)}>
            {t("terminal.agent", { name: agent.name })}
          </Button>
        )}
        {current?.status === "running" && (
          <AskButton
            iconOnly
            icon={Trash2Icon}
            label={t("terminal.end")}
            warning={t("terminal.end.warning")}
            act={() => call("DELETE /api/terminals/{id}", { id: current.id })}
            refreshes={refreshes}
          />
        )}
      </div>
      {current && current.status !== "interrupted" ? (
        <TerminalScreen id={current.id} />
      ) : (
        <Empty icon={SquareTerminalIcon} title={t("terminal.none")} />
      )}
    </section>
  );
}
