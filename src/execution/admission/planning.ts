import { join, relative } from "node:path";
import * as z from "zod";
import { Sensitive } from "../../contracts/attachments.ts";
import { type RunRequest, RunSettings, type WorkOrder } from "../../contracts/execution.ts";
import { enforcedActions, type Harness } from "../../contracts/harness.ts";
import { ActionKind, Rule } from "../../contracts/permissions.ts";
import { type Environment, portableEnvironment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { listed, say } from "../../core/messages/say.ts";
import { isInside, resolveLinks } from "../../core/paths.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import type { Project, ProjectPolicy } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { Configuration, ExecutionDeps, Ticket } from "../context.ts";
import { planSuccessor } from "../limits/successor.ts";
import { refuseInPlace } from "../sandbox/availability.ts";
import { checkMachine, type MachineDeps } from "./machine.ts";
import {
  checkCombination,
  configuredAgent,
  type Defaults,
  resolveConfigurable,
  resolveSettings,
  withDefaults,
  withPreset,
} from "./options.ts";
import { type Preflight, preflight } from "./preflight.ts";
import type { Readiness } from "./readiness.ts";
import { latestSession, locate, type TargetDeps } from "./targets.ts";

export interface PlanningDeps extends ExecutionDeps, MachineDeps {
  readiness: Readiness;
  /** Refuses a label that no run could be sent to. */
  checkLabel(label: string): Promise<void>;
}

/** A request with everything decided and checked, and nothing created yet. */
export interface JobPlan extends Ticket {
  place: { session: Session } | { project: Project };
  root: string;
  sessionId: string;
  accepted: Configuration;
}

export interface RunPlan extends JobPlan, Preflight {
  harness: Harness;
  rules: Rule[];
}

export const RunPreview = z.object({
  project: z.string(),
  sessionId: z.string().nullable().describe("Null for a new session"),
  prompt: z.string(),
  settings: RunSettings,
  findings: z.array(Sensitive).describe("Any of these stops the run, unless allowSensitive is set"),
  rules: z.array(Rule).describe("With the profile in settings, these decide what is allowed"),
  enforces: z.array(ActionKind),
});
export type RunPreview = z.infer<typeof RunPreview>;

export function requireTrust(root: string, { trust }: ProjectPolicy): void {
  if (trust.trusted || trust.settings.length === 0) return;
  const settings = listed(trust.settingMessages, 5);
  throw new GigaError(
    "project_not_trusted",
    say("runs.projectNotTrusted", { root, hasChanged: trust.changed, settings }),
  );
}

type PlaceRequest = Pick<RunRequest, "sessionId" | "cwd" | "continue" | "env" | "variables" | "untrusted"> &
  Pick<WorkOrder, "step">;

function refuseUpkeep({ id, purpose }: Session): void {
  if (purpose === "spare") {
    throw new GigaError("invalid_input", say("runs.sessionIsSpare", { id }));
  }
  if (purpose === "review") throw new GigaError("invalid_input", say("findings.reviewersSession", { id }));
  if (purpose === "plan") throw new GigaError("invalid_input", say("plans.plannersSession", { id }));
  if (purpose === "work") return;
  throw new GigaError("invalid_input", say("runs.sessionIsQueue", { id }));
}

async function findPlace(deps: TargetDeps, request: PlaceRequest): Promise<RunPlan["place"]> {
  if (request.sessionId) return { session: deps.sessions.resolve(request.sessionId).session };
  if (!request.cwd) {
    throw new GigaError("invalid_input", say("runs.noProject"));
  }
  const place = await locate(deps, request.cwd);
  return request.continue ? { session: latestSession(deps, place) } : { project: place.project };
}

/** Where a turn or a command would work, with which environment and configuration. Refuses a project that needs trust. */
export async function planPlace(
  deps: TargetDeps & Pick<ExecutionDeps, "serviceEnvironment" | "userConfig">,
  request: PlaceRequest,
): Promise<Pick<JobPlan, "place" | "root" | "sessionId" | "env" | "variables" | "accepted">> {
  const { variables } = request;
  const env = portableEnvironment({ ...(request.env ?? (await deps.serviceEnvironment())), ...variables });
  const place = await findPlace(deps, request);
  if ("session" in place && !request.step) refuseUpkeep(place.session);
  const root = "session" in place ? place.session.project : place.project.root;
  const sessionId = "session" in place ? place.session.id : newId("ses");
  const policy = deps.projects.trust.policyOf(root);
  if (!request.untrusted) requireTrust(root, policy);
  return { place, root, sessionId, env, variables, accepted: { policy, userConfig: deps.userConfig() } };
}

/** Where an `@path` is looked for: the session's own files first, then where the user stands, then the project. */
function foldersOf(place: RunPlan["place"], root: string, cwd = root): string[] {
  const here = isInside(root, resolveLinks(cwd)) ? relative(root, resolveLinks(cwd)) : "";
  const tops = "session" in place ? [place.session.workspace.path, root] : [root];
  return [...new Set(tops.flatMap((top) => [join(top, here), top]))];
}

/** Replaces a saved agent's name by its settings. A follow-up that names no agent keeps those of its last run. */
async function withSavedAgent(
  deps: PlanningDeps,
  request: RunRequest,
  defaults: Defaults,
  root: string,
  env: Environment,
): Promise<RunRequest> {
  const last = defaults.previous?.settings;
  if (last && !request.agent) {
    const { savedAgent, instructions, maxTokens, maxCostUsd, timeoutSeconds } = last;
    const limits = savedAgent ? { maxTokens, maxCostUsd, timeoutSeconds } : {};
    return withDefaults(request, { savedAgent, instructions, ...limits });
  }
  const name = configuredAgent(request, defaults);
  if (!name) return request;
  const saved = await deps.agentSettings(root, name, env);
  const fallback = [last?.agent, defaults.project.agent, defaults.user.agent].find((id) =>
    deps.harnesses.list().some((harness) => harness.id === id),
  );
  return { ...withDefaults(request, saved), agent: saved.agent ?? fallback ?? (await deps.readiness.firstReady(env)) };
}

function worksInPlace(place: RunPlan["place"], { inPlace }: RunRequest): boolean {
  return Boolean(inPlace) || ("session" in place && place.session.workspace.kind === "in-place");
}

function checkRemote(deps: PlanningDeps, label: string, place: RunPlan["place"], request: RunRequest): Promise<void> {
  if (!worksInPlace(place, request)) return deps.checkLabel(label);
  throw new GigaError("unsupported_setting", say("workers.notInPlace"));
}

/** A name that no agent has is better refused now than after the author's work. */
async function checkReviewer(deps: PlanningDeps, name: string, { on }: RunSettings, root: string, env: Environment) {
  if (on) throw new GigaError("unsupported_setting", say("findings.noReviewOnWorker"));
  const { agent } = await deps.agentSettings(root, name, env);
  if (agent) deps.harnesses.get(agent);
}

export async function planRun(deps: PlanningDeps, asked: RunRequest, purpose?: Session["purpose"]): Promise<RunPlan> {
  const { sessions, runtime, projects } = deps;
  checkCombination(asked);
  const placed = await planPlace(deps, { ...asked, step: purpose !== undefined });
  const { place, root, sessionId, env } = placed;
  const { policy, userConfig } = placed.accepted;

  const defaults = {
    previous: asked.afresh ? undefined : sessions.latestTurn(sessionId),
    project: policy.config,
    user: userConfig,
  };
  const request = await withSavedAgent(deps, withPreset(asked, policy.config), defaults, root, env);
  const harness = deps.harnesses.get(configuredAgent(request, defaults) ?? (await deps.readiness.firstReady(env)));
  const settings = resolveSettings(request, harness.id, defaults);
  const rules = [
    ...defaults.user.rules,
    ...policy.config.rules,
    ...runtime.rules.applyingTo({ project: root, sessionId }),
  ];
  if (settings.permissions === "sandbox" && worksInPlace(place, request)) throw refuseInPlace();
  if (settings.reviewer) await checkReviewer(deps, settings.reviewer, settings, root, env);
  if (settings.on) await checkRemote(deps, settings.on, place, request);
  else await checkMachine(deps, harness, settings, rules, env);
  Object.assign(settings, await planSuccessor(deps, request, settings, { root, env, rules }));
  if (settings.skills?.length) settings.givenSkills = await deps.skills.give(settings.skills, root, env);

  const checked = await preflight(request, foldersOf(place, root, request.cwd), createRedactor(secretsIn(env)));
  const attachments = [
    ...(request.attachments ?? []).map(deps.attachments.check),
    ...checked.uploads.map(({ content: _, ...about }) => about),
  ];
  const unique = [...new Map(attachments.map((one) => [one.hash + one.name, one])).values()];
  const notes = projects.memory.list(root, settings.memory).map(({ id, text }) => ({ id, text }));
  if (unique.length > 0) settings.attachments = unique;
  if (notes.length > 0) settings.notes = notes;
  const work = { kind: "turn" as const, defaulted: resolveConfigurable(request, defaults).defaulted };
  return { ...placed, ...checked, work, prompt: request.prompt, settings, harness, rules };
}

export async function previewRun(deps: PlanningDeps, request: RunRequest): Promise<RunPreview> {
  const { place, root, prompt, settings, findings, rules, harness, env } = await planRun(deps, request);
  return createRedactor(secretsIn(env)).value({
    project: root,
    sessionId: "session" in place ? place.session.id : null,
    prompt,
    settings,
    findings,
    rules: rules.map(({ effect, action, pattern }) => ({ effect, action, pattern })),
    enforces: enforcedActions(harness.capabilities, settings.permissions),
  });
}
