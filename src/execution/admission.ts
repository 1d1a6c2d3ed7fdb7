import type { RunRequest } from "../contracts/execution.ts";
import type { KeyedLock } from "../core/concurrency.ts";
import { type Environment, pickEnvironment, portableEnvironment } from "../core/environment.ts";
import { GigaError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { createRedactor, secretsIn } from "../core/redaction.ts";
import { sha256 } from "../core/security.ts";
import { listOf } from "../core/text.ts";
import { PROJECT_CONFIG_FILE, type Project, type ProjectPolicy } from "../projects/api.ts";
import type { IdempotencyKey } from "../runtime/api.ts";
import { type Session, titleFromPrompt } from "../sessions/api.ts";
import type { ExecutionDeps, Ticket } from "./context.ts";
import { checkCombination, configuredAgent, resolveSettings } from "./options.ts";
import { checkReadiness, type Readiness } from "./readiness.ts";
import { latestSession, locate } from "./targets.ts";

export interface AdmissionOptions {
  idempotencyKey?: string | undefined;
  retryOf?: string;
  /** The inbox item that this run accepts. */
  acceptsPlan?: string;
}

/** Resolves with the run's id once the run is durable. */
export type Admit = (request: RunRequest, options?: AdmissionOptions) => Promise<string>;

interface Deps extends ExecutionDeps {
  readiness: Readiness;
  tickets: Map<string, Ticket>;
  lock: KeyedLock;
  stopping: AbortSignal;
}

/** Changes when the keys or the endpoints do. It tells whether a restarted service would run as the same user. */
export function credentialsDigest(env: Environment): string {
  const endpoints = pickEnvironment(env, (name) => /(_URL|_HOME|_CONFIG_DIR|^HOME)$/.test(name));
  return sha256(JSON.stringify([secretsIn(env).sort(), Object.entries(endpoints).sort()]));
}

function requireTrust(root: string, { trust }: ProjectPolicy): void {
  if (trust.trusted || trust.settings.length === 0) return;
  const state = trust.changed ? "has changed since you trusted it" : "is not trusted yet";
  throw new GigaError("project_not_trusted", {
    message: `${root} ${state}, and its ${PROJECT_CONFIG_FILE} asks for: ${listOf(trust.settings, 5)}.`,
    remedy: "Read that file and run `giga project trust`, or pass --untrusted to run without those settings.",
  });
}

async function findPlace(deps: Deps, request: RunRequest): Promise<{ session: Session } | { project: Project }> {
  if (request.sessionId) return { session: deps.sessions.resolve(request.sessionId).session };
  if (!request.cwd) {
    throw new GigaError("invalid_input", {
      message: "The request names no project.",
      remedy: "Send cwd, or sessionId to continue.",
    });
  }
  const place = await locate(deps, request.cwd);
  return request.continue ? { session: latestSession(deps, place) } : { project: place.project };
}

async function admit(
  deps: Deps,
  request: RunRequest,
  options: AdmissionOptions,
  idempotency?: IdempotencyKey,
): Promise<string> {
  const { sessions, runtime, projects } = deps;
  deps.stopping.throwIfAborted();
  checkCombination(request);
  const env = portableEnvironment(request.env ?? (await deps.serviceEnvironment()));
  const place = await findPlace(deps, request);
  const [root, sessionId] =
    "session" in place ? [place.session.project, place.session.id] : [place.project.root, newId("ses")];

  const policy = projects.trust.policyOf(root);
  if (!request.untrusted) requireTrust(root, policy);
  const defaults = { previous: sessions.latestRun(sessionId), project: policy.config, user: deps.userConfig() };
  const harness = deps.harnesses.get(configuredAgent(request, defaults) ?? (await deps.readiness.firstReady(env)));
  const ticket: Ticket = { prompt: request.prompt, settings: resolveSettings(request, harness.id, defaults), env };
  const rules = [
    ...defaults.user.rules,
    ...policy.config.rules,
    ...runtime.rules.applyingTo({ project: root, sessionId }),
  ];
  checkReadiness(harness, ticket.settings, rules, env);

  const redactor = createRedactor(secretsIn(env));
  const stored = redactor.value({ prompt: ticket.prompt, settings: ticket.settings });
  if ("project" in place) {
    const title = request.title ? redactor.text(request.title) : titleFromPrompt(stored.prompt);
    const workspace = await projects.workspaces.plan(place.project, { ...request, sessionId, title });
    sessions.create({ id: sessionId, title, project: root, workspace });
  }

  // Only a run that storage holds whole can start after a restart.
  const survives =
    !request.env && JSON.stringify(stored) === JSON.stringify({ prompt: ticket.prompt, settings: ticket.settings });
  return deps.lock(sessionId, async () => {
    const { workspace } = sessions.update(sessionId, { archived: false });
    deps.stopping.throwIfAborted();
    // Opens the log now, so that a prompt which could not be written is refused rather than queued.
    sessions.catchUp(sessionId);
    const runId = newId("run");
    runtime.enqueue({
      runId,
      sessionId,
      payload: { ...stored, credentials: survives ? credentialsDigest(env) : null },
      queued: { ...stored, workspace: workspace.path, branch: workspace.branch, retryOf: options.retryOf ?? null },
      idempotency,
      acceptsPlan: options.acceptsPlan,
    });
    deps.tickets.set(runId, ticket);
    return runId;
  });
}

export function createAdmission(deps: Deps): Admit {
  return (request, options = {}) => {
    const key = options.idempotencyKey;
    if (!key) return admit(deps, request, options);
    const { env: _, ...asked } = request;
    const idempotency = { key, request: sha256(JSON.stringify(Object.entries(asked).sort())) };
    // Two copies of a request can arrive together. The second waits here, and then finds the first's run.
    return deps.lock(
      `key ${key}`,
      async () => deps.runtime.runForKey(idempotency) ?? admit(deps, request, options, idempotency),
    );
  };
}
