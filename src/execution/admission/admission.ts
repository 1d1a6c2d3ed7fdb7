import type { CommandRequest, RunRequest } from "../../contracts/execution.ts";
import type { Decision } from "../../contracts/permissions.ts";
import type { KeyedLock } from "../../core/concurrency.ts";
import { newId } from "../../core/ids.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { sha256 } from "../../core/security.ts";
import type { Project } from "../../projects/api.ts";
import type { IdempotencyKey } from "../../runtime/api.ts";
import { type Session, titleFromPrompt } from "../../sessions/api.ts";
import { planCommand } from "../commands/planning.ts";
import type { Spares, Ticket } from "../context.ts";
import { requireNoTerminal } from "../sessions/terminals.ts";
import { credentialsDigest } from "./environments.ts";
import { type JobPlan, type PlanningDeps, planRun } from "./planning.ts";
import { refuseSensitive } from "./preflight.ts";

export interface AdmissionOptions {
  idempotencyKey?: string | undefined;
  retryOf?: string;
  startsAtChecks?: boolean;
  /** Of the session, if that is no person's work. */
  purpose?: Session["purpose"] | undefined;
  /** The inbox item that this run accepts. */
  acceptsPlan?: { id: string; decision: Decision };
}

/** Resolves with the run's id once the run is durable. */
export type Admit<Request = RunRequest> = (request: Request, options?: AdmissionOptions) => Promise<string>;

export interface Admission {
  turn: Admit;
  command: Admit<CommandRequest>;
}

interface Deps extends PlanningDeps {
  tickets: Map<string, Ticket>;
  spares: Spares;
  lock: KeyedLock;
  inTerminal: Set<string>;
  stopping: AbortSignal;
}

type JobRequest = RunRequest | CommandRequest;

/** A session that gets a spare worktree takes that spare's id. */
function createSession(
  deps: Deps,
  plan: JobPlan,
  project: Project,
  request: JobRequest,
  { title, purpose = "work" }: { title: string } & Pick<AdmissionOptions, "purpose">,
): Promise<string> {
  const { root, settings, accepted } = plan;
  async function create(sessionId = plan.sessionId): Promise<string> {
    const workspace = await deps.projects.workspaces.plan(project, { ...request, sessionId, title });
    return deps.sessions.create({ id: sessionId, title, project: root, workspace, purpose }).id;
  }
  if (settings.on || ("inPlace" in request && request.inPlace)) return create();
  const env = settings.provider ? deps.models.withoutKeys(plan.env) : plan.env;
  return deps.spares.offer(root, { ...accepted, env, settings }, create);
}

/** Makes the session if the plan has none, and commits the job. */
async function enqueue(
  deps: Deps,
  plan: JobPlan,
  request: JobRequest,
  options: AdmissionOptions & { idempotency: IdempotencyKey | undefined },
): Promise<string> {
  const { place, root, prompt, settings, env, variables, accepted } = plan;
  const work = options.startsAtChecks ? { ...plan.work, startsAtChecks: true } : plan.work;
  const { sessions, runtime, projects } = deps;
  const redactor = createRedactor(secretsIn(env));
  const asked = { work, prompt, settings };
  const stored = redactor.value(asked);
  // An agent that starts a run does not choose the programs that our own git finds.
  if (!settings.startedBy) projects.useEnvironment(root, env);
  const title = request.title ? redactor.text(request.title) : titleFromPrompt(stored.prompt);
  const sessionId =
    "project" in place
      ? await createSession(deps, plan, place.project, request, { ...options, title })
      : plan.sessionId;

  // Only a run that storage holds whole can start after a restart.
  const needsCallerEnvironment = !settings.on && request.env !== undefined;
  const hasVariables = Object.keys(variables ?? {}).length > 0;
  const wasRedacted = JSON.stringify(stored) !== JSON.stringify(asked);
  const survives = !needsCallerEnvironment && !hasVariables && !wasRedacted;

  return deps.lock(sessionId, async () => {
    requireNoTerminal(deps, sessionId);
    // A run brings its session out of the archive, unless that is one which we keep out of the lists.
    const { purpose } = sessions.get(sessionId);
    const { workspace } = sessions.update(sessionId, { archived: purpose !== "work" });
    deps.stopping.throwIfAborted();
    // Opens the log now, so that a prompt which could not be written is refused rather than queued.
    sessions.catchUp(sessionId);
    const runId = newId("run");
    runtime.enqueue({
      runId,
      sessionId,
      payload: { ...stored, credentials: survives ? credentialsDigest(env) : null },
      queued: { workspace: workspace.path, branch: workspace.branch, retryOf: options.retryOf ?? null },
      idempotency: options.idempotency,
      acceptsPlan: options.acceptsPlan,
    });
    deps.tickets.set(runId, { ...asked, env, variables, accepted });
    return runId;
  });
}

async function planTurn(deps: Deps, request: RunRequest, { purpose }: AdmissionOptions): Promise<JobPlan> {
  const plan = await planRun(deps, request, purpose);
  if (!request.allowSensitive) refuseSensitive(plan.findings);
  for (const upload of plan.uploads) deps.attachments.save(upload);
  return plan;
}

function idempotencyOf(key: string, { env: _, ...asked }: { env?: unknown }): IdempotencyKey {
  return { key, request: sha256(JSON.stringify(Object.entries(asked).sort())) };
}

export function createAdmission(deps: Deps): Admission {
  function admitting<Request extends JobRequest>(
    plan: (deps: Deps, request: Request, options: AdmissionOptions) => Promise<JobPlan>,
  ): Admit<Request> {
    return async (request, options = {}) => {
      const idempotency = options.idempotencyKey ? idempotencyOf(options.idempotencyKey, request) : undefined;
      async function admit(): Promise<string> {
        deps.stopping.throwIfAborted();
        return enqueue(deps, await plan(deps, request, options), request, { ...options, idempotency });
      }
      if (!idempotency) return admit();
      // Two copies of a request can arrive together. The second waits here, and then finds the first's run.
      return deps.lock(`key ${idempotency.key}`, async () => deps.runtime.runForKey(idempotency) ?? admit());
    };
  }
  return { turn: admitting(planTurn), command: admitting(planCommand) };
}
