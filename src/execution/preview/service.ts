import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Profile } from "../../contracts/permissions.ts";
import { abortable, createKeyedLock } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { type ErrorBody, errorFromBody, GigaError, toGigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import { PROJECT_CONFIG_FILE, secretsInLocalFiles } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import type { PlanningDeps } from "../admission/planning.ts";
import { planCommand } from "../commands/planning.ts";
import type { Commands } from "../commands/service.ts";
import type { PreviewHooks, ProcessDeps, Work } from "../context.ts";
import { whenFinished } from "../runs/service.ts";
import { runApp } from "./app.ts";
import { type Front, openFront } from "./front.ts";
import { createPreviewLog, type PreviewLog } from "./log.ts";
import type { Preview } from "./models.ts";

const MAX_PREVIEWS = 16;
const POLL_MS = 100;

/** A session's app, run with the project's `preview` command. It is no run, so turns go on beside it. */
export interface Previews extends PreviewHooks {
  get(sessionId: string): Preview;
  /** Answers at once, while it is still starting. One that is already up is left as it is. */
  start(sessionId: string, env?: Environment): Promise<Preview>;
  isBusy(): boolean;
  stopAll(): Promise<void>;
}

type Deps = ProcessDeps & PlanningDeps & { commands: Commands; stopping: AbortSignal };

interface Shown {
  work: Omit<Work, "signal">;
  command: string;
  log: PreviewLog;
  front: Front;
  stopping: AbortController;
  /** The present start of the command. Aborting it alone makes for another. */
  attempt?: { abort: AbortController; ended: Promise<unknown> };
  dial?: (() => Promise<Socket>) | undefined;
  error?: ErrorBody;
  ended?: Promise<void>;
}

async function plan(deps: Deps, sessionId: string, given: Environment | undefined) {
  // Nobody is asked on behalf of a preview, so in the sandbox the rules alone decide.
  const request = { sessionId, env: given, program: ["true"], noInput: true, on: null };
  const { root, env, settings, accepted } = await planCommand(deps, request);
  const { policy, userConfig } = accepted;
  const command = policy.config.preview;
  if (!command) {
    throw new GigaError("invalid_config", say("commands.noPreview", { file: PROJECT_CONFIG_FILE }));
  }
  const log = createPreviewLog(deps, sessionId, env);
  const runId = deps.sessions.get(sessionId).lastRunId ?? "";
  const rules = [...userConfig.rules, ...policy.config.rules];
  const work = { runId, sessionId, project: root, settings, env, userConfig, policy, rules, recorder: log.recorder };
  return { work, command, log };
}

/** A worktree is made and set up by a run: the one in progress, or else an empty command. */
async function whenReady(deps: Deps, { sessionId, env, signal }: Work): Promise<Session> {
  const { workspaces, setUps } = deps.projects;
  const hasAllFiles = (session: Session): boolean =>
    workspaces.exists(session.workspace) && setUps.outcomeOf(session).putAside.length === 0;
  const isReady = (session: Session): boolean =>
    session.workspace.state === "ready" && (session.workspace.kind !== "worktree" || hasAllFiles(session));
  while (!isReady(deps.sessions.get(sessionId)) && deps.runtime.jobs(sessionId).length > 0) {
    await sleep(POLL_MS, undefined, { signal });
  }
  if (!isReady(deps.sessions.get(sessionId))) {
    const request = { sessionId, env, program: ["true"], on: null, label: say("commands.previewLabel") };
    // A discard holds the session's lock while it waits for this preview to stop, and admission needs that lock.
    const { id } = await abortable(deps.commands.start(request), signal);
    const { error } = await whenFinished(deps.sessions, id, signal);
    if (error) throw errorFromBody(error);
  }
  return deps.sessions.get(sessionId);
}

async function restart({ attempt }: Shown): Promise<void> {
  attempt?.abort.abort();
  await attempt?.ended;
}

async function attemptOnce(deps: Deps, shown: Shown, signal: AbortSignal): Promise<void> {
  const session = await whenReady(deps, { ...shown.work, signal });
  shown.log.recorder.hide(secretsInLocalFiles(session.workspace.path, session.workspace.localFiles));
  await runApp(deps, { ...shown.work, signal }, session, {
    command: shown.command,
    port: session.workspace.port ?? (await deps.projects.workspaces.freePort()),
    onEvicted: () => restart(shown),
    onListening(dial) {
      shown.dial = dial;
    },
  });
}

async function keepUp(deps: Deps, shown: Shown): Promise<void> {
  while (!shown.stopping.signal.aborted && !shown.error) {
    if (shown.attempt) shown.log.recorder.notice("preview_restarted", say("commands.previewRestarted"));
    const abort = new AbortController();
    const signal = AbortSignal.any([abort.signal, shown.stopping.signal]);
    const ended = attemptOnce(deps, shown, signal).catch((error) => {
      if (!signal.aborted) shown.error = shown.log.recorder.redact(toGigaError(error).toJSON());
    });
    shown.attempt = { abort, ended };
    await ended;
    shown.dial = undefined;
  }
  shown.front.close();
}

function statusOf(shown: Shown | undefined): Preview["status"] {
  if (!shown) return "stopped";
  if (shown.error) return "failed";
  return shown.dial ? "running" : "starting";
}

export function createPreviews(deps: Deps): Previews {
  const previews = new Map<string, Shown>();
  const lock = createKeyedLock();
  const countUp = (): number => [...previews.values()].filter(({ error }) => !error).length;

  function get(sessionId: string): Preview {
    const shown = previews.get(sessionId);
    const status = statusOf(shown);
    const configured = () => deps.projects.trust.policyOf(deps.sessions.get(sessionId).project).config.preview;
    return {
      sessionId,
      status,
      command: shown?.command ?? configured() ?? null,
      url: (status === "running" && shown?.front.url) || null,
      sandboxed: shown?.work.settings.permissions === "sandbox",
      ...(shown?.log.read() ?? { log: "", logLength: 0 }),
      error: shown?.error ?? null,
    };
  }

  async function start(sessionId: string, env: Environment | undefined): Promise<void> {
    const planned = await plan(deps, sessionId, env);
    deps.stopping.throwIfAborted();
    if (countUp() >= MAX_PREVIEWS) {
      throw new GigaError("too_large", say("commands.tooManyPreviews", { max: MAX_PREVIEWS }));
    }
    const front = await openFront(async () => shown.dial?.() ?? Promise.reject(new Error("It is starting.")));
    const shown: Shown = { ...planned, front, stopping: new AbortController() };
    previews.set(sessionId, shown);
    shown.ended = keepUp(deps, shown);
  }

  const stop: Previews["stop"] = (sessionId) =>
    lock(sessionId, async () => {
      const shown = previews.get(sessionId);
      shown?.stopping.abort();
      await shown?.ended;
      previews.delete(sessionId);
    });

  return {
    get,
    stop,
    start: (sessionId, env) =>
      lock(sessionId, async () => {
        const known = previews.get(sessionId);
        if (!known || known.error) await start(sessionId, env);
        return get(sessionId);
      }),
    async follow(sessionId, permissions: Profile) {
      const shown = previews.get(sessionId);
      if (!shown || (shown.work.settings.permissions === "sandbox") === (permissions === "sandbox")) return;
      shown.work = { ...shown.work, settings: { ...shown.work.settings, permissions } };
      await restart(shown);
    },
    isBusy: () => countUp() > 0,
    stopAll: async () => void (await Promise.all([...previews.keys()].map(stop))),
  };
}
