import { basename, dirname, extname } from "node:path";
import { ProjectConfig } from "../../contracts/settings.ts";
import { parseConfig } from "../../core/config.ts";
import { faultAt, refusal } from "../../core/errors.ts";
import { listed, say } from "../../core/messages/say.ts";
import { PROJECT_CONFIG_FILE } from "../../projects/api.ts";
import { AGENTS } from "../agents/definition.ts";
import { DefinitionKind, type Definitions, type DefinitionType } from "../definitions.ts";
import { EVALS } from "../evaluations/definition.ts";
import type { AutomationDeps } from "../models.ts";
import { nextSlots, SCHEDULES } from "../schedules/definition.ts";
import { WORKFLOWS } from "../workflows/definition.ts";
import { kindOf, needsOf } from "../workflows/schema.ts";
import { faultsOfAgent, faultsOfSchedule, unknownName, unknownSuccessor, withFaults } from "./faults.ts";
import type { DraftReport } from "./models.ts";

export const BUILT_IN: Partial<Record<DefinitionKind, Record<string, string>>> = {
  agents: AGENTS.builtIn,
  workflows: WORKFLOWS.builtIn,
};

interface Project {
  deps: AutomationDeps;
  definitions: Definitions;
  root: string;
}

export const kindAt = (path: string): DefinitionKind => DefinitionKind.parse(basename(dirname(path)));

export const nameAt = (path: string): string => basename(path, extname(path));

const agentsOf = ({ deps, definitions, root }: Project): string[] => [
  ...deps.harnessIds(),
  ...definitions.names(root, "agents"),
  "auto",
];

function checkSettings(project: Project, path: string, text: string): void {
  const { agent, reviewer, provider } = parseConfig(path, text, ProjectConfig);
  const agents = agentsOf(project);
  const [fault] = [
    ...unknownName(["agent"], agent?.split("@")[0], "agent", agents),
    ...unknownName(["reviewer"], reviewer?.split("@")[0], "agent", agents),
    ...unknownName(["provider"], provider, "provider", project.deps.providerIds()),
  ];
  if (!fault) return;
  const line = text.split("\n").findIndex((one) => one.trimStart().startsWith(String(fault.path[0]))) + 1;
  throw faultAt(path, line || 1, say("input.wrongField", { field: String(fault.path[0]), problem: fault.words }));
}

async function timesOf(project: Project, path: string, text: string): Promise<string[]> {
  const { deps, definitions, root } = project;
  const now = deps.clock.now();
  const workflows = await definitions.list(root, WORKFLOWS);
  const inputsOf = (wanted: string | undefined) => workflows.find(({ name }) => name === wanted)?.definition?.inputs;
  const type = withFaults(SCHEDULES, (file) => [
    ...faultsOfSchedule(file, inputsOf(file.workflow), now),
    ...unknownSuccessor(file, agentsOf(project)),
  ]);
  return nextSlots(await definitions.parse(root, type, path, text), now, now);
}

/** What a text would do as the file at this path. It throws the text's first fault. */
export async function readDraft(project: Project, path: string, text: string): Promise<Partial<DraftReport>> {
  const { deps, definitions, root } = project;
  if (path === PROJECT_CONFIG_FILE) {
    checkSettings(project, path, text);
    return {};
  }
  const kind = kindAt(path);
  if (kind === "schedules") return { next: await timesOf(project, path, text) };
  if (kind === "workflows") {
    const type = withFaults(WORKFLOWS, (file) => unknownSuccessor(file, agentsOf(project)));
    const { steps } = await definitions.parse(root, type, path, text);
    return { steps: steps.map((step, index) => ({ id: step.id, kind: kindOf(step), needs: needsOf(steps, index) })) };
  }
  const agents = withFaults(AGENTS, (file) => [
    ...faultsOfAgent(deps, file),
    ...unknownSuccessor(file, agentsOf(project)),
  ]);
  await definitions.parse<unknown>(root, kind === "agents" ? agents : EVALS, path, text);
  return {};
}

/** Refuses to lose a file without which others, that are sound now, would have a fault. */
export async function requireUnused({ definitions, root }: Project, path: string): Promise<void> {
  if (path === PROJECT_CONFIG_FILE || Object.hasOwn(BUILT_IN[kindAt(path)] ?? {}, nameAt(path))) return;
  const remains = (kind: DefinitionKind) => (name: string) => kind !== kindAt(path) || name !== nameAt(path);
  const users: string[] = [];
  for (const type of [SCHEDULES, WORKFLOWS, EVALS] as DefinitionType<unknown>[]) {
    const schema: typeof type.schema = (known) => type.schema((kind) => known(kind).filter(remains(kind)));
    const [now, afterwards] = [await definitions.list(root, type), await definitions.list(root, { ...type, schema })];
    const broken = now.filter(({ error }, index) => !error && afterwards[index]?.error);
    users.push(...broken.flatMap((file) => file.path ?? []));
  }
  if (users.length > 0) throw refusal(say("automation.stillUsed", { path, users: listed(users) }));
}
