import { useNavigate } from "@tanstack/react-router";
import { GitCommitHorizontalIcon, PlayIcon, SwordsIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Automation } from "../../../../src/automation/api.ts";
import type { RouteReply } from "../../../../src/ui/api.ts";
import { useAgents } from "../../entities/harness/agents.tsx";
import { EditLink } from "../../entities/project/edit-link.tsx";
import { PROFILES } from "../../entities/run/profiles.ts";
import { chosenLabel } from "../../entities/run/worker-picker.tsx";
import { call } from "../../shared/api/client.ts";
import { useApi } from "../../shared/api/queries.ts";
import { linesOf } from "../../shared/lib/lines.ts";
import { describe, t } from "../../shared/lib/preferences.ts";
import { said } from "../../shared/lib/said.ts";
import { useSaved } from "../../shared/lib/store.ts";
import { type Choice, Toggle } from "../../shared/ui/controls.tsx";
import { FormButton } from "../../shared/ui/dialog.tsx";
import { Badge, Item, List, Section } from "../../shared/ui/layout.tsx";
import { Loaded } from "../../shared/ui/states.tsx";
import { NewFile, pathFor } from "./editor/new-file.tsx";

export function useOpenStarted(): (started: Automation) => Promise<void> {
  const navigate = useNavigate();
  return ({ id }) => navigate({ to: "/automation/$id", params: { id } });
}

type Definition = RouteReply<"GET /api/definitions/{id}">["items"][number];

interface ListProps {
  cwd: string;
  kind: "agents" | "workflows" | "evals";
  hint?: string;
  more?: ReactNode;
  action?(definition: Definition): ReactNode;
}

function Definitions({ cwd, kind, hint, more, action }: ListProps) {
  const query = useApi("GET /api/definitions/{id}", { id: kind, query: { cwd } });
  const actions = (
    <>
      {more}
      <NewFile cwd={cwd} kind={kind} taken={query.data?.items.map(({ name }) => name) ?? []} />
    </>
  );
  return (
    <Section title={t(kind)} hint={hint} actions={actions}>
      <Loaded query={query}>
        {({ items }) => (
          <List empty={t("definitions.none", { kind })}>
            {items.map((item) => (
              <Item
                key={item.name}
                title={item.name}
                detail={
                  item.error ? (
                    <span className="text-bad">{said(item.error)}</span>
                  ) : (
                    describe(!item.path, item.name, item.description)
                  )
                }
              >
                {!item.path && <Badge>{t("builtIn")}</Badge>}
                <EditLink
                  iconOnly
                  project={cwd}
                  path={item.path ?? pathFor(kind, item.name)}
                  label={`${t("edit")}: ${item.name}`}
                />
                {!item.error && action?.(item)}
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

export function Workflows({ cwd }: { cwd: string }) {
  const open = useOpenStarted();
  const start = ({ name, path, inputs }: Definition): ReactNode => (
    <FormButton
      icon={PlayIcon}
      title={t("start")}
      about={name}
      action={t("start")}
      fields={inputs.map((input) => ({
        name: input.name,
        label: input.name,
        hint: input.description && describe(!path, `${name}.${input.name}`, input.description),
        initial: input.default,
        optional: input.default !== undefined,
        lines: 2,
      }))}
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
      <Definitions cwd={cwd} kind="workflows" action={start} />
      <Definitions cwd={cwd} kind="agents" hint={t("saved.hint")} />
    </>
  );
}

function useContestants(cwd: string, [chosen, setChosen]: [string[], (ids: string[]) => void]) {
  const harnesses = useAgents().filter(
    ({ id, status }) => status !== "missing" && id !== "demo" && id !== "direct-chat",
  );
  const saved = useApi("GET /api/definitions/{id}", { id: "agents", query: { cwd } }).data?.items ?? [];
  const choices = [
    ...harnesses.map(({ id, name }): Choice<string> => [id, name]),
    ...saved.map(({ name }): Choice<string> => [name, name]),
  ];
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
  const { choices, agents, picker } = useContestants(cwd, useSaved<string[]>("contestants", []));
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
      submit={async ({ prompt, checks, permissions, judge }) => {
        if (agents.length === 0) throw new Error(t("arena.nobody"));
        await call("POST /api/arenas", {
          body: {
            cwd,
            prompt,
            agents,
            checks: checks.trim() ? linesOf(checks) : undefined,
            permissions: PROFILES.find((name) => name === permissions),
            judge: judge || undefined,
            on: chosenLabel.get() || undefined,
          },
        }).then(open);
      }}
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
  const { agents, picker } = useContestants(cwd, useState<string[]>([]));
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
  return <Definitions cwd={cwd} kind="evals" more={mine} action={start} />;
}
