import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Spawn } from "../../contracts/processes.ts";
import type { AgentNeeds } from "../../contracts/sandbox.ts";
import type { Environment } from "../../core/environment.ts";
import { pickEnvironment } from "../../core/environment.ts";
import { readServiceAddress } from "../../core/service-address.ts";
import type { Session } from "../../sessions/api.ts";
import type { RunDeps } from "../context.ts";
import { cacheVariables, withheldVariables } from "./environment.ts";
import type { SandboxSettings } from "./file-plan.ts";
import { agentLayout, grantsOf, programFolders } from "./layout.ts";
import type { Guest, Layout, NetworkAccess, Occupant, ServerProcess, WorkspaceProcesses } from "./models.ts";
import { networkAccess, type Visit } from "./network.ts";
import { explainOutput, explainTarget, type Limits } from "./refusals.ts";
import { makeScratch, removeScratch } from "./scratch.ts";
import type { SessionSandbox } from "./session-sandbox.ts";

export interface OpenSandbox {
  sandbox: SessionSandbox;
  settings: SandboxSettings;
  /** A digest of what it was opened with. A run that differs in this needs another. */
  key: string;
  /** The latest run to use it. */
  visit: Visit;
  users: number;
  guests: Set<Guest>;
}

/** A guest has a visit of its own, since it outlives the runs. */
export interface Arrival {
  occupant?: Occupant | undefined;
  guest?: { port: number; visit: Visit };
}

/** Who is about to run, with what that agent needs. */
interface Tenant extends Arrival {
  session: Session;
  env: Environment;
  needs: AgentNeeds | undefined;
}

async function layoutFor(
  deps: RunDeps,
  sandbox: SessionSandbox,
  { env, occupant, needs }: Tenant,
  { launchFolder, writableFolder }: { launchFolder: string; writableFolder: string },
): Promise<Layout> {
  const layout: Layout = {
    ...sandbox.layout,
    grants: [...sandbox.layout.grants, ...grantsOf([launchFolder], "read"), ...grantsOf([writableFolder], "write")],
    needed: programFolders(occupant?.harness.command ?? [], env, deps.folder),
  };
  if (needs) return { ...layout, ...(await agentLayout(needs)) };
  return occupant ? { ...layout, privateHome: join(sandbox.folder.homes, occupant.harness.id) } : layout;
}

function networkFor(deps: RunDeps, open: OpenSandbox, tenant: Tenant): NetworkAccess {
  const { session, env, occupant, guest, needs } = tenant;
  const service = readServiceAddress(deps.folder)?.url;
  return networkAccess({
    visit: () => guest?.visit ?? (deps.runtime.job(open.visit.work.runId) ? open.visit : undefined),
    env,
    rules: open.settings.rules,
    endpoints: [service ?? [], occupant?.endpoints ?? [], needs?.endpoints ?? []].flat(),
    housekeeping: needs?.housekeeping ?? [],
    ownPort: session.workspace.port,
  });
}

function limitsOf(layout: Layout, worktree: string): Omit<Limits, "neverWritten" | "withheld"> {
  const own = [...layout.agentHomes, ...layout.agentState].map(({ path }) => path);
  const hidden = layout.grants.filter(({ path, access }) => access === "hidden" && !own.includes(path));
  const readable = layout.grants.filter(({ access }) => access !== "hidden");
  return {
    worktree,
    home: layout.home ?? "/",
    hidden: hidden.map(({ path }) => path),
    readable: readable.map(({ path }) => path),
  };
}

/** One process's own share of the sandbox: its temporary folder, its variables, and for an agent its login. */
export async function occupy(
  deps: RunDeps,
  open: OpenSandbox,
  session: Session,
  { occupant, guest }: Arrival,
  onClose: () => Promise<void>,
): Promise<WorkspaceProcesses & ServerProcess> {
  const { sandbox, settings } = open;
  const cwd = session.workspace.path;
  const env = occupant?.env ?? (guest?.visit ?? open.visit).work.env;
  const needs = occupant?.harness.sandbox?.needs({ env, cwd, conversationId: occupant.conversationId });
  const tenant: Tenant = { session, env, occupant, guest, needs };
  const scratch = await makeScratch(deps.folder);
  const launchFolder = join(scratch, "launch");
  const privateFolder = join(scratch, "private");
  const writableFolder = join(scratch, "writable");
  await Promise.all([mkdir(launchFolder), mkdir(privateFolder), mkdir(writableFolder)]);
  const layout = await layoutFor(deps, sandbox, tenant, { launchFolder, writableFolder });
  const confinement = await sandbox.confine({
    layout,
    network: networkFor(deps, open, tenant),
    scratch: privateFolder,
    serves: guest?.port,
  });

  const withheld = withheldVariables(env, [...settings.passed, ...(needs?.keys ?? [])]);
  const limits: Limits = { ...limitsOf(layout, cwd), neverWritten: sandbox.neverWritten, withheld };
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

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    confinement.close();
    await Promise.all([onClose(), removeScratch(scratch, deps.logger)]);
  }

  return {
    spawn,
    dial: confinement.dial,
    scratch: launchFolder,
    writableScratch: writableFolder,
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
