import { basename, dirname, extname, join } from "node:path";
import { ProjectConfig } from "../../contracts/settings.ts";
import { parseConfig, readConfig } from "../../core/config.ts";
import { faultAt, refusal } from "../../core/errors.ts";
import { listed, say } from "../../core/messages/say.ts";
import { lineOf } from "../../core/toml-edit.ts";
import { PROJECT_CONFIG_FILE } from "../../projects/api.ts";
import { AGENTS } from "../agents/definition.ts";
import { DefinitionKind, type Definitions, type DefinitionType } from "../definitions.ts";
import { EVALS } from "../evaluations/definition.ts";
import type { AutomationDeps } from "../models.ts";
import { nextSlots, SCHEDULES } from "../schedules/definition.ts";
import { WORKFLOWS } from "../workflows/definition.ts";
import { kindOf, needsOf } from "../workflows/schema.ts";
import { faultsOfInputs, faultsOfTiming, type Known, type Naming, unknownNames, withFaults } from "./faults.ts";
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

async function namesIn({ deps, definitions, root }: Project): Promise<Known> {
  const harness = deps.harnessIds();
  const skills = await deps.skills.list(root, await deps.serviceEnvironment());
  return {
    harness,
    agent: [...harness, ...definitions.names(root, "agents"), "auto"],
    provider: deps.providerIds(),
    server: deps.serverNames(),
    skill: skills.map(({ name }) => name),
  };
}

function checkSettings(path: string, text: string, known: Known): void {
  const config = parseConfig(path, text, ProjectConfig);
  const [fault] = [
    ...unknownNames(config, known),
    ...Object.entries(config.presets).flatMap(([name, preset]) => unknownNames(preset, known, ["presets", name])),
  ];
  if (!fault) return;
  const field = fault.path.map(String);
  throw faultAt(path, lineOf(text, field), say("input.wrongField", { field: field.join("."), problem: fault.words }));
}

async function readSchedule({ deps, definitions, root }: Project, path: string, text: string, known: Known) {
  const now = deps.clock.now();
  const workflows = await definitions.list(root, WORKFLOWS);
  const inputsOf = (wanted: string | undefined) => workflows.find(({ name }) => name === wanted)?.definition?.inputs;
  const type = withFaults(SCHEDULES, (file) => [
    ...faultsOfInputs(file, inputsOf(file.workflow)),
    ...faultsOfTiming(file, now),
    ...unknownNames(file, known),
  ]);
  return { next: nextSlots(await definitions.parse(root, type, path, text), now, now) };
}

/** A schedule cannot give an input before its workflow takes it, so one that lacks it is no reason to refuse the workflow. */
async function readWorkflow({ definitions, root }: Project, path: string, text: string, known: Known) {
  const type = withFaults(WORKFLOWS, (file) => unknownNames(file, known));
  const { steps, inputs } = await definitions.parse(root, type, path, text);
  const warnings = (await definitions.list(root, SCHEDULES)).flatMap(({ name: schedule, definition }) => {
    const faults = definition?.workflow === nameAt(path) ? faultsOfInputs(definition, inputs) : [];
    return faults.map(({ words }) => say("automation.breaksSchedule", { schedule, problem: words }));
  });
  return {
    warnings,
    steps: steps.map((step, index) => ({ id: step.id, kind: kindOf(step), needs: needsOf(steps, index) })),
  };
}

/** What a text would do as the file at this path. It throws the text's first fault. */
export async function readDraft(project: Project, path: string, text: string): Promise<Partial<DraftReport>> {
  const known = await namesIn(project);
  if (path === PROJECT_CONFIG_FILE) {
    checkSettings(path, text, known);
    return {};
  }
  const kind = kindAt(path);
  if (kind === "schedules") return readSchedule(project, path, text, known);
  if (kind === "workflows") return readWorkflow(project, path, text, known);
  const agents = withFaults(AGENTS, (file) => unknownNames(file, known));
  await project.definitions.parse<unknown>(project.root, kind === "agents" ? agents : EVALS, path, text);
  return {};
}

function settingsOf(root: string): Naming[] {
  try {
    const config = readConfig(join(root, PROJECT_CONFIG_FILE), ProjectConfig);
    return [config, ...Object.values(config.presets)];
  } catch {
    // Settings that cannot be read are not in effect.
    return [];
  }
}

/** Refuses to lose a file without which others, that are sound now, would have a fault. */
export async function requireUnused(project: Project, path: string): Promise<void> {
  const { definitions, root } = project;
  if (path === PROJECT_CONFIG_FILE || Object.hasOwn(BUILT_IN[kindAt(path)] ?? {}, nameAt(path))) return;
  const remains = (kind: DefinitionKind) => (name: string) => kind !== kindAt(path) || name !== nameAt(path);
  const before = await namesIn(project);
  const after = { ...before, agent: [...before.harness, ...before.agent.filter(remains("agents"))] };
  const namesIt = (file: Naming = {}): boolean => unknownNames(file, after).length > unknownNames(file, before).length;
  const users = settingsOf(root).some(namesIt) ? [PROJECT_CONFIG_FILE] : [];
  for (const type of [SCHEDULES, WORKFLOWS, EVALS, AGENTS] as DefinitionType<Naming>[]) {
    const schema: typeof type.schema = (known) => type.schema((kind) => known(kind).filter(remains(kind)));
    const [now, afterwards] = [await definitions.list(root, type), await definitions.list(root, { ...type, schema })];
    const broken = now.filter(
      ({ error, definition }, index) => !error && (afterwards[index]?.error || namesIt(definition)),
    );
    users.push(...broken.flatMap((file) => (file.path && file.path !== path ? file.path : [])));
  }
  if (users.length > 0) throw refusal(say("automation.stillUsed", { path, users: listed(users) }));
}
