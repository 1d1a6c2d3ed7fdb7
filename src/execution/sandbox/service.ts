import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Rule } from "../../contracts/permissions.ts";
import type { Spawn } from "../../contracts/processes.ts";
import { minimalEnvironment, pickEnvironment } from "../../core/environment.ts";
import { sha256 } from "../../core/security.ts";
import { readServiceAddress } from "../../core/service-address.ts";
import type { Session } from "../../sessions/api.ts";
import type { RunDeps, Sandboxes, Work } from "../context.ts";
import type { Recorder } from "../persistence.ts";
import { createAvailability, refuseInPlace } from "./availability.ts";
import { cacheVariables, withheldVariables } from "./environment.ts";
import { setAsideNewFiles } from "./exchange.ts";
import { agentLayout, grantsOf, programFolders } from "./layout.ts";
import type { Layout, Occupant, WorkspaceProcesses } from "./models.ts";
import { createVisit, networkAccess, type Visit } from "./network.ts";
import { explainOutput, explainTarget, type Limits } from "./refusals.ts";
import {
  gitOutside,
  noteSetAside,
  openSessionSandbox,
  removeScratch,
  type SandboxSettings,
  type SessionSandbox,
} from "./session-sandbox.ts";
import { readRecord, sweepSessionFolders, writeRecord } from "./session-state.ts";

interface OpenSandbox {
  sandbox: SessionSandbox;
  settings: SandboxSettings;
  /** A digest of what it was opened with. A run that differs in this needs another. */
  key: string;
  /** The latest run to use it. */
  visit: Visit;
  users: number;
}

function settingsFor(deps: RunDeps, work: Work, program: string): SandboxSettings {
  const stored = work.overseer?.stored ?? deps.runtime.rules.applyingTo(work);
  // A grant of a file is an answer to one question, and opens no folder.
  const standing = stored.filter(({ origin, action }) => origin === "rule" || action === "network");
  const skills = (work.settings.givenSkills ?? []).flatMap(({ folder }) => folder ?? []);
  const attachments = (work.settings.attachments ?? []).map(deps.attachments.pathOf);
  return { program, rules: [...work.rules, ...standing], readable: [...skills, ...attachments] };
}

function passedVariables({ userConfig }: RunDeps, { policy }: Work): string[] {
  return [...userConfig().sandbox.env, ...policy.config.sandbox.env];
}

function keyOf(deps: RunDeps, work: Work, { program, rules }: SandboxSettings): string {
  // Other network rules are read at each connection, but a loopback port gets its doorway at the start.
  const shapes = ({ action, pattern }: Rule): boolean =>
    action === "read" || action === "edit" || (action === "network" && /^(localhost|127\.0\.0\.1):/.test(pattern));
  const shaping = rules.filter((rule) => shapes(rule) && !("origin" in rule && rule.origin === "grant"));
  return sha256(JSON.stringify([program, shaping, passedVariables(deps, work), minimalEnvironment(work.env)]));
}

/** One process's own share of the sandbox: its temporary folder, its variables, and for an agent its login. */
async function occupy(
  deps: RunDeps,
  open: OpenSandbox,
  session: Session,
  occupant: Occupant | undefined,
  onClose: () => Promise<void>,
): Promise<WorkspaceProcesses> {
  const { sandbox, settings } = open;
  const { work } = open.visit;
  const cwd = session.workspace.path;
  const env = occupant?.env ?? work.env;
  const harness = occupant?.harness;
  const needs = occupant && harness?.sandbox?.needs({ env, cwd, conversationId: occupant.conversationId });
  const root = await mkdtemp(join(deps.folder.scratch, "sandbox-"));
  const scratch = join(root, "launch");
  const own = join(root, "private");
  await Promise.all([mkdir(scratch), mkdir(own)]);

  const layout: Layout = {
    ...sandbox.layout,
    ...(needs && (await agentLayout(needs))),
    privateHome: harness && !needs ? join(sandbox.folder.homes, harness.id) : undefined,
    grants: [...sandbox.layout.grants, ...grantsOf([scratch], "read")],
    needed: programFolders(harness?.command ?? [], env, deps.folder),
  };
  const network = networkAccess({
    visit: () => (deps.runtime.job(open.visit.work.runId) ? open.visit : undefined),
    env,
    rules: settings.rules,
    endpoints: [
      readServiceAddress(deps.folder)?.url ?? "",
      ...(occupant?.endpoints ?? []),
      ...(needs?.endpoints ?? []),
    ],
    housekeeping: needs?.housekeeping ?? [],
    ownPort: session.workspace.port,
  });
  const confinement = await sandbox.confine({ layout, network, scratch: own });

  const withheld = withheldVariables(env, [...passedVariables(deps, work), ...(needs?.keys ?? [])]);
  const added = {
    ...cacheVariables(sandbox.cache, env),
    ...needs?.env,
    ...sandbox.gitVariables,
    GIGALOOM_SANDBOX: "1",
  };
  const spawn: Spawn = (command, options) => {
    // A harness may set a withheld name to a value of its own, such as the gateway's key.
    const kept = pickEnvironment(options.env, (name) => !withheld.includes(name) || options.env[name] !== env[name]);
    return confinement.spawn(command, { cwd: options.cwd, env: { ...kept, ...added } });
  };
  const shown = [...layout.agentHomes, ...layout.agentState].map(({ path }) => path);
  const hidden = layout.grants
    .filter(({ path, access }) => access === "hidden" && !shown.includes(path))
    .map(({ path }) => path);
  const readable = layout.grants.filter(({ access }) => access !== "hidden").map(({ path }) => path);
  const limits: Limits = {
    worktree: cwd,
    home: layout.home ?? "/",
    hidden,
    readable,
    neverWritten: sandbox.neverWritten,
    withheld,
  };

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    confinement.close();
    await Promise.all([onClose(), removeScratch(deps, root)]);
  }

  return {
    spawn,
    scratch,
    observe(text, kind) {
      const explain = kind === "target" ? explainTarget : explainOutput;
      for (const message of explain(text, limits)) open.visit.tell("sandbox_refused", message);
    },
    isWaiting: () => open.visit.isWaiting(),
    settle: () => sandbox.settle(open.visit),
    close() {
      closing ??= close();
      return closing;
    },
  };
}

async function recover(deps: RunDeps): Promise<void> {
  const { folder: data, logger } = deps;
  for (const folder of await sweepSessionFolders(data)) {
    const record = readRecord(folder);
    if (!record?.obeyed) continue;
    try {
      const git = gitOutside(record.worktree, process.env);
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
  const visits = new WeakMap<Recorder, Visit>();

  function visitOf(deps: RunDeps, work: Work, session: Session): Visit {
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
    const fits = hasAll && open.key === keyOf(deps, work, settings) && (await open.sandbox.refresh(visit));
    if (fits) open.visit = visit;
    else await deps.warmAgents.release(session.id);
  };

  async function openNew(deps: RunDeps, work: Work, session: Session): Promise<OpenSandbox> {
    const visit = visitOf(deps, work, session);
    const settings = settingsFor(deps, work, await availability.programFor(work.env));
    const earlier = deps.sessions.runsOf(session.id).flatMap((run) => run.settings.attachments ?? []);
    settings.readable.push(...earlier.map(deps.attachments.pathOf));
    const sandbox = await openSessionSandbox(deps, visit, session, settings);
    return { sandbox, settings, key: keyOf(deps, work, settings), visit, users: 0 };
  }

  async function leave(deps: RunDeps, open: OpenSandbox, sessionId: string): Promise<void> {
    try {
      if (deps.runtime.job(open.visit.work.runId)) await open.sandbox.settle(open.visit);
    } finally {
      open.users -= 1;
      if (open.users === 0) {
        opened.delete(sessionId);
        await open.sandbox.close().catch((error) => deps.logger.error("Could not close a sandbox", error));
      }
    }
  }

  return {
    status: availability.status,
    programFor: availability.programFor,
    resume,
    recover,
    async open(deps, work, session, occupant) {
      if (session.workspace.kind !== "worktree") throw refuseInPlace();
      await resume(deps, work, session);
      const open = opened.get(session.id) ?? (await openNew(deps, work, session));
      opened.set(session.id, open);
      open.users += 1;
      const onClose = (): Promise<void> => leave(deps, open, session.id);
      return occupy(deps, open, session, occupant, onClose).catch(async (error: unknown) => {
        await onClose();
        throw error;
      });
    },
  };
}
