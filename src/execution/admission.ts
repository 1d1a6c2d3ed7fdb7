import type { RunRequest } from "../contracts/execution.ts";
import type { Decision } from "../contracts/permissions.ts";
import type { KeyedLock } from "../core/concurrency.ts";
import { type Environment, pickEnvironment } from "../core/environment.ts";
import { newId } from "../core/ids.ts";
import { createRedactor, secretsIn } from "../core/redaction.ts";
import { sha256 } from "../core/security.ts";
import type { IdempotencyKey } from "../runtime/api.ts";
import { titleFromPrompt } from "../sessions/api.ts";
import type { Ticket } from "./context.ts";
import { type PlanningDeps, planRun } from "./planning.ts";
import { refuseFindings } from "./preflight.ts";
import { requireNoTerminal } from "./terminals.ts";

export interface AdmissionOptions {
  idempotencyKey?: string | undefined;
  retryOf?: string;
  /** The inbox item that this run accepts. */
  acceptsPlan?: { id: string; decision: Decision };
}

/** Resolves with the run's id once the run is durable. */
export type Admit = (request: RunRequest, options?: AdmissionOptions) => Promise<string>;

interface Deps extends PlanningDeps {
  tickets: Map<string, Ticket>;
  lock: KeyedLock;
  inTerminal: Set<string>;
  stopping: AbortSignal;
}

/** Changes when the keys or the endpoints do. It tells whether a restarted service would run as the same user. */
export function credentialsDigest(env: Environment): string {
  const endpoints = pickEnvironment(env, (name) => /(_URL|_HOME|_CONFIG_DIR|^HOME)$/.test(name));
  return sha256(JSON.stringify([secretsIn(env).sort(), Object.entries(endpoints).sort()]));
}

async function admit(
  deps: Deps,
  request: RunRequest,
  options: AdmissionOptions,
  idempotency?: IdempotencyKey,
): Promise<string> {
  const { sessions, runtime, projects } = deps;
  deps.stopping.throwIfAborted();
  const { place, root, sessionId, prompt, settings, env, uploads, findings } = await planRun(deps, request);
  if (!request.allowSensitive) refuseFindings(findings);
  const ticket: Ticket = { prompt, settings, env, variables: request.variables };

  const redactor = createRedactor(secretsIn(env));
  const stored = redactor.value({ prompt: ticket.prompt, settings: ticket.settings });
  if ("project" in place) {
    const title = request.title ? redactor.text(request.title) : titleFromPrompt(stored.prompt);
    const workspace = await projects.workspaces.plan(place.project, { ...request, sessionId, title });
    sessions.create({ id: sessionId, title, project: root, workspace });
  }

  for (const upload of uploads) deps.attachments.save(upload);

  // Only a run that storage holds whole can start after a restart.
  const survives =
    (settings.on || !request.env) &&
    Object.keys(request.variables ?? {}).length === 0 &&
    JSON.stringify(stored) === JSON.stringify({ prompt: ticket.prompt, settings: ticket.settings });
  return deps.lock(sessionId, async () => {
    requireNoTerminal(deps, sessionId);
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
