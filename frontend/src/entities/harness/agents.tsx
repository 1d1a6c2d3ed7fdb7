import type { ReactNode } from "react";
import type { HarnessStatus } from "../../../../src/execution/api.ts";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { type Message, wordsOf } from "../../shared/lib/said.ts";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List } from "../../shared/ui/layout.tsx";
import { Remedy } from "../../shared/ui/remedy.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

const TONES = { ready: "good", installed: "muted", missing: "muted", "signed-out": "warn", broken: "bad" } as const;

export function useAgents(): HarnessStatus[] {
  return useApi("GET /api/harnesses").data?.items ?? [];
}

/** Gives an agent's name by its id. A saved agent has only its id, and a command has no agent. */
export function useAgentName(): (agent: string) => string {
  const agents = useAgents();
  return (agent) => agents.find(({ id }) => id === agent)?.name ?? (agent === "none" ? t("run.kind.command") : agent);
}

/** The first page shows this, so English does not fetch the catalog for it. Installing and signing in take a terminal anyway. */
function AgentProblem({ problem, isBroken }: { problem: Message; isBroken: boolean }) {
  const { message, remedy, actions } = wordsOf(problem);
  return <Remedy text={isBroken ? message : remedy} actions={actions} />;
}

/** Shows what is installed at once, and sign-in when each agent has been asked. */
export function AgentList({ actions }: { actions?(agent: HarnessStatus): ReactNode }) {
  const listed = useApi("GET /api/harnesses");
  const probed = useApi("POST /api/harnesses/probe", { body: {} });
  return (
    <Loaded query={probed.data ? probed : listed}>
      {({ items }) => (
        <List>
          {items
            .filter(({ command }) => command.length > 0)
            .map((agent) => (
              <Item
                key={agent.id}
                title={
                  <>
                    {agent.name} <span className="font-normal text-muted">{agent.version}</span>
                  </>
                }
                detail={agent.problem && <AgentProblem problem={agent.problem} isBroken={agent.status === "broken"} />}
              >
                {actions?.(agent)}
                <Badge tone={TONES[agent.status]}>{t(`agent.${agent.status}`)}</Badge>
              </Item>
            ))}
        </List>
      )}
    </Loaded>
  );
}

/** Words as a shell would split them, with quotes keeping spaces. */
export const splitWords = (line: string): string[] =>
  Array.from(line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g), (match) => match[1] ?? match[2] ?? match[0]);

export function AddAgent() {
  return (
    <FormButton
      title={t("agent.add")}
      action={t("add")}
      fields={[
        { name: "id", label: t("name"), placeholder: "my-agent" },
        { name: "command", label: t("agent.command"), placeholder: "my-agent --acp", secret: true },
      ]}
      submit={({ id, command }) =>
        call("POST /api/harnesses", { body: { id, command: splitWords(command) }, onlyNew: true })
      }
      refreshes={["GET /api/harnesses", "POST /api/harnesses/probe"]}
    />
  );
}
