import type { Rule } from "../../contracts/permissions.ts";
import { createKeyedLock } from "../../core/concurrency.ts";
import { minimalEnvironment } from "../../core/environment.ts";
import { sha256 } from "../../core/security.ts";
import type { Session } from "../../sessions/api.ts";
import type { ProcessDeps, Sandboxes, Work } from "../context.ts";
import type { Recorder } from "../invocation/persistence.ts";
import { createAvailability, refuseInPlace } from "./availability.ts";
import type { SandboxSettings } from "./files/plan.ts";
import { namesSocket } from "./files/rules.ts";
import { setAsideNewFiles } from "./git/exchange.ts";
import { createVisit, type Visit } from "./network.ts";
import { type OpenSandbox, occupy, type Tenant } from "./occupancy.ts";
import { noteSetAside, openSessionSandbox } from "./session-sandbox.ts";
import { readRecord, sweepSessionFolders, writeRecord } from "./session-state.ts";
import { filesNamedIn } from "./tools/variables.ts";
import { gitOutside } from "./worktree-guards.ts";

function settingsFor(deps: ProcessDeps, work: Work, program: string): SandboxSettings {
  const stored = work.fromHub?.stored ?? deps.runtime.rules.applyingTo(work);
  // A grant of a file is an answer to one question, and opens no folder.
  const standing = stored.filter(({ origin, action }) => origin === "rule" || action === "network");
  const skills = (work.settings.givenSkills ?? []).flatMap(({ folder }) => folder ?? []);
  const attachments = (work.settings.attachments ?? []).map(deps.attachments.pathOf);
  const { sandbox, forges } = deps.userConfig();
  const isForgeToken = (name: string): boolean =>
    forges.some(({ kind, token_env: own = kind === "gitea" ? "GITEA_TOKEN" : undefined }) => own === name);
  const passed = [...sandbox.env, ...work.policy.config.sandbox.env].filter((name) => !isForgeToken(name));
  return { program, passed, rules: [...work.rules, ...standing], readable: [...skills, ...attachments] };
}

function keyOf(work: Work, { program, rules, passed }: SandboxSettings): string {
  // Other network rules are read at each connection, but a loopback port gets its doorway at the start.
  const namesPort = ({ action, pattern }: Rule): boolean =>
    action === "network" && /^(localhost|127\.0\.0\.1):/.test(pattern);
  const shapes = (rule: Rule): boolean =>
    ["read", "edit"].includes(rule.action) || namesPort(rule) || namesSocket(rule);
  const shaping = rules.filter((rule) => shapes(rule) && !("origin" in rule && rule.origin === "grant"));
  return sha256(JSON.stringify([program, shaping, passed, minimalEnvironment(work.env), filesNamedIn(work.env)]));
}

async function recover(deps: ProcessDeps): Promise<void> {
  const { folder: data, logger } = deps;
  for (const folder of await sweepSessionFolders(data, logger)) {
    const record = readRecord(folder);
    if (!record?.obeyed) continue;
    try {
      const git = gitOutside(deps.projects, record.worktree, process.env);
      const { message } = await setAsideNewFiles(folder, record, git, "between-runs");
      if (message) noteSetAside(deps, folder.sessionId, message);
      writeRecord(folder, { ...record, obeyed: null });
    } catch (error) {
      logger.error(`Could not look over ${record.worktree}`, error);
    }
  }
}

export function createSandboxes(): Sandboxes {
  const availability = createAvailability();
  const opened = new Map<string, OpenSandbox>();
  const closing = new Map<string, Promise<void>>();
  const lock = createKeyedLock();
  const visits = new WeakMap<Recorder, Visit>();

  function visitOf(deps: ProcessDeps, work: Work, session: Session): Visit {
    const visit = visits.get(work.recorder) ?? createVisit(deps, work, session.workspace.path);
    visits.set(work.recorder, visit);
    return visit;
  }

  const resume: Sandboxes["resume"] = async (deps, work, session) => {
    const open = opened.get(session.id);
    const visit = visitOf(deps, work, session);
    if (!open || open.visit === visit) return;
    const settings = settingsFor(deps, work, await availability.programFor(work.env));
    const hasAll = settings.readable.every((path) => open.settings.readable.includes(path));
    const fits = hasAll && open.key === keyOf(work, settings) && (await open.sandbox.refresh(visit));
    if (fits) open.visit = visit;
    else await Promise.all([deps.warmAgents.release(session.id), ...[...open.guests].map((one) => one.onEvicted())]);
  };

  async function openNew(deps: ProcessDeps, work: Work, session: Session): Promise<OpenSandbox> {
    // An agent that is being closed has to be gone first.
    await deps.warmAgents.release(session.id);
    await closing.get(session.id);
    const visit = visitOf(deps, work, session);
    const settings = settingsFor(deps, work, await availability.programFor(work.env));
    const earlier = deps.sessions.runsOf(session.id).flatMap((run) => run.settings.attachments ?? []);
    settings.readable.push(...earlier.map(deps.attachments.pathOf));
    const sandbox = await openSessionSandbox(deps, visit, session, settings);
    return { sandbox, settings, key: keyOf(work, settings), visit, users: 0, guests: new Set() };
  }

  async function leave(deps: ProcessDeps, open: OpenSandbox, sessionId: string): Promise<void> {
    try {
      if (deps.runtime.job(open.visit.work.runId)) await open.sandbox.settle(open.visit);
    } finally {
      open.users -= 1;
      if (open.users === 0) {
        opened.delete(sessionId);
        const closed = open.sandbox.close().catch((error) => deps.logger.error("Could not close a sandbox", error));
        closing.set(sessionId, closed);
        await closed;
        closing.delete(sessionId);
      }
    }
  }

  async function enter(deps: ProcessDeps, work: Work, tenant: Tenant) {
    const { session, guest } = tenant;
    if (session.workspace.kind !== "worktree") throw refuseInPlace();
    const open = opened.get(session.id) ?? (await openNew(deps, work, session));
    opened.set(session.id, open);
    open.users += 1;
    if (guest) open.guests.add(guest);
    function onClose(): Promise<void> {
      if (guest) open.guests.delete(guest);
      return leave(deps, open, session.id);
    }
    return occupy(deps, open, tenant, onClose).catch(async (error: unknown) => {
      await onClose();
      throw error;
    });
  }

  return {
    status: availability.status,
    programFor: availability.programFor,
    recover,
    resume: (deps, work, session) => lock(session.id, () => resume(deps, work, session)),
    open: (deps, work, session, arrival, detours) =>
      lock(session.id, async () => {
        // A preview takes the sandbox as it is, and nothing from a run in progress.
        if (!arrival.guest?.port) await resume(deps, work, session);
        const ownVisit = arrival.guest && visitOf(deps, work, session);
        return enter(deps, work, { ...arrival, session, detours, ownVisit });
      }),
  };
}
