import { useNavigate } from "@tanstack/react-router";
import { FileCodeIcon, GitCommitHorizontalIcon, PauseIcon, PlayIcon, SwordsIcon, TimerIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Automation, Schedule } from "../../../../src/automation/api.ts";
import type { RouteReply } from "../../../../src/ui/api.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { PROFILES } from "../../entities/run/profiles.ts";
import { chosenLabel } from "../../entities/run/worker-picker.tsx";
import { call } from "../../shared/api/client.ts";
import { useAction, useApi } from "../../shared/api/queries.ts";
import { formatTime } from "../../shared/lib/format.ts";
import { linesOf } from "../../shared/lib/lines.ts";
import { t } from "../../shared/lib/preferences.ts";
import { useSaved } from "../../shared/lib/store.ts";
import { Code } from "../../shared/ui/code.tsx";
import { Button, type Choice, IconButton, Toggle } from "../../shared/ui/controls.tsx";
import { Dialog, FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";

function useOpenStarted(): (started: Automation) => Promise<void> {
  const navigate = useNavigate();
  return ({ id }) => navigate({ to: "/automation/$id", params: { id } });
}

type Definition = RouteReply<"GET /api/definitions/{id}">["items"][number];

function Definitions({
  cwd,
  kind,
  action,
}: {
  cwd: string;
  kind: "agents" | "workflows" | "evals";
  action?(definition: Definition): ReactNode;
}) {
  const [shown, setShown] = useState<Definition>();
  return (
    <Loaded query={useApi("GET /api/definitions/{id}", { id: kind, query: { cwd } })}>
      {({ items }) => (
        <>
          <List empty={t("definitions.none", { kind })}>
            {items.map((item) => (
              <Item
                key={item.name}
                title={item.name}
                detail={item.error ? <span className="text-bad">{item.error.message}</span> : item.description}
              >
                {!item.path && <Badge>{t("builtIn")}</Badge>}
                <IconButton
                  label={`${t("definition.show")}: ${item.name}`}
                  icon={FileCodeIcon}
                  onClick={() => setShown(item)}
                />
                {!item.error && action?.(item)}
              </Item>
            ))}
          </List>
          {shown && (
            <Dialog title={shown.path ?? shown.name} onClose={() => setShown(undefined)}>
              <pre className="code">
                <Code text={shown.text} language="yaml" />
              </pre>
            </Dialog>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Workflows({ cwd }: { cwd: string }) {
  const open = useOpenStarted();
  const start = ({ name, inputs }: Definition): ReactNode => (
    <FormButton
      icon={PlayIcon}
      title={t("start")}
      action={t("start")}
      fields={inputs.map((input) => ({ name: input.name, label: input.name, initial: input.default, lines: 2 }))}
      submit={(values) =>
        call("POST /api/workflows/{id}/start", {
          id: name,
          body: { cwd, inputs: values, on: chosenLabel.get() || undefined },
        }).then(open)
      }
    />
  );
  return (
    <>
      <Section title={t("workflows")}>
        <Definitions cwd={cwd} kind="workflows" action={start} />
      </Section>
      <Section title={t("agents")} hint={t("saved.hint")}>
        <Definitions cwd={cwd} kind="agents" />
      </Section>
    </>
  );
}

function useContestants(cwd: string) {
  const harnesses = useAgents().filter(
    ({ id, status }) => status !== "missing" && id !== "demo" && id !== "direct-chat",
  );
  const saved = useApi("GET /api/definitions/{id}", { id: "agents", query: { cwd } }).data?.items ?? [];
  const choices = [
    ...harnesses.map(({ id, name }): Choice<string> => [id, name]),
    ...saved.map(({ name }): Choice<string> => [name, name]),
  ];
  const [chosen, setChosen] = useSaved<string[]>("contestants", []);
  const agents = chosen.filter((id) => choices.some(([known]) => known === id));
  const picker = (
    <fieldset aria-label={t("agents")} className="flex flex-wrap gap-x-4">
      {choices.map(([id, name]) => (
        <Toggle
          key={id}
          label={name}
          checked={agents.includes(id)}
          onChange={(on) => setChosen(on ? [...agents, id] : agents.filter((other) => other !== id))}
        />
      ))}
    </fieldset>
  );
  return { choices, agents, picker };
}

export function Arenas({ cwd }: { cwd: string }) {
  const open = useOpenStarted();
  const { choices, agents, picker } = useContestants(cwd);
  const profiles = PROFILES.map((name): Choice<string> => [name, t(`profile.${name}`)]);
  const start = (
    <FormButton
      look="accent"
      icon={SwordsIcon}
      title={t("arena.new")}
      action={t("start")}
      fields={[
        { name: "prompt", label: t("prompt"), lines: 3 },
        { name: "checks", label: t("checks.commands"), lines: 2, optional: true },
        { name: "permissions", label: t("permissions"), choices: [["", t("profile.configured")], ...profiles] },
        { name: "judge", label: t("arena.judge"), choices: [["", t("no")], ...choices] },
      ]}
      submit={({ prompt, checks, permissions, judge }) =>
        call("POST /api/arenas", {
          body: {
            cwd,
            prompt,
            agents,
            checks: checks.trim() ? linesOf(checks) : undefined,
            permissions: PROFILES.find((name) => name === permissions),
            judge: judge || undefined,
            on: chosenLabel.get() || undefined,
          },
        }).then(open)
      }
    >
      {picker}
    </FormButton>
  );
  return (
    <Section title={t("arena")} hint={t("arena.hint")} actions={start}>
      {null}
    </Section>
  );
}

export function Evaluations({ cwd }: { cwd: string }) {
  const open = useOpenStarted();
  const { agents, picker } = useContestants(cwd);
  const mine = (
    <FormButton
      icon={GitCommitHorizontalIcon}
      title={t("eval.fromGit")}
      action={t("start")}
      fields={[
        { name: "name", label: t("name"), initial: "from-git" },
        { name: "check", label: t("eval.command"), placeholder: "npm test" },
      ]}
      submit={(values) => call("POST /api/evals/from-git", { body: { cwd, ...values } }).then(open)}
    />
  );
  const start = ({ name }: Definition): ReactNode => (
    <FormButton
      icon={PlayIcon}
      title={t("start")}
      action={t("start")}
      submit={() =>
        call("POST /api/evals/{id}/start", {
          id: name,
          body: { cwd, agents: agents.length > 0 ? agents : undefined, on: chosenLabel.get() || undefined },
        }).then(open)
      }
    >
      <p className="text-sm text-muted">{t("eval.agents")}</p>
      {picker}
    </FormButton>
  );
  return (
    <Section title={t("evals")} actions={mine}>
      <Definitions cwd={cwd} kind="evals" action={start} />
    </Section>
  );
}

export function Schedules({ cwd }: { cwd: string }) {
  const open = useOpenStarted();
  const run = useAction((id: string) => call("POST /api/schedules/{id}/start", { id, body: { cwd } }).then(open));
  const pause = useAction(
    ({ name, paused }: Schedule) => call("PATCH /api/schedules/{id}", { id: name, body: { cwd, paused: !paused } }),
    { refreshes: ["GET /api/schedules"] },
  );
  const detailOf = ({ error, timing, next, paused, history }: Schedule): ReactNode =>
    error ? (
      <span className="text-bad">{error.message}</span>
    ) : (
      <>
        <code className="code">{timing}</code> ·{" "}
        {paused ? t("schedule.paused") : next.slice(0, 3).map(formatTime).join(" · ")}
        {history[0]?.note && <span className="block">{`${formatTime(history[0].slot)}: ${history[0].note}`}</span>}
      </>
    );
  return (
    <Section title={t("schedules")} hint={t("schedules.hint")}>
      <Loaded query={useApi("GET /api/schedules", { query: { cwd } })}>
        {({ items }) => (
          <List empty={t("definitions.none", { kind: "schedules" })}>
            {items.map((item) => (
              <Item key={item.name} title={item.name} detail={detailOf(item)}>
                <IconButton
                  label={t(item.paused ? "resume" : "schedule.pause")}
                  icon={item.paused ? TimerIcon : PauseIcon}
                  onClick={() => pause.mutate(item)}
                />
                <Button icon={PlayIcon} onClick={() => run.mutate(item.name)}>
                  {t("schedule.now")}
                </Button>
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}
