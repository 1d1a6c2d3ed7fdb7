import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Spawn } from "../../contracts/processes.ts";
import type { AgentNeeds } from "../../contracts/sandbox.ts";
import type { Environment } from "../../core/environment.ts";
import { readServiceAddress } from "../../core/service-address.ts";
import type { Session } from "../../sessions/api.ts";
import type { ProcessDeps } from "../context.ts";
import { type Cause, inFull } from "../finalization/shell-failures.ts";
import type { Detours } from "../own-code/detours.ts";
import { workspaceEnvironment } from "../processes/workspace.ts";
import { layoutForAgent } from "./files/agent.ts";
import { linksToWorktree } from "./files/checkout.ts";
import type { SandboxSettings } from "./files/plan.ts";
import { grantAt, grantsOf } from "./files/view.ts";
import type { Arrival, Guest, Layout, NetworkAccess, WorkspaceProcesses } from "./models.ts";
import { networkAccess, type Visit } from "./network.ts";
import { explain, type Limits } from "./refusals.ts";
import { makeScratch, removeScratch } from "./scratch.ts";
import type { SessionSandbox } from "./session-sandbox.ts";
import { passedVariables } from "./tools/variables.ts";

/** The sandbox gives these values of its own, so they are not missed. */
const REPLACED = /^(TMPDIR|(https?|all|no)_proxy)$/i;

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

/** Who is about to run. */
export interface Tenant extends Arrival {
  session: Session;
  detours: Detours;
  /** A guest has a visit of its own, since it outlives the runs. */
  ownVisit: Visit | undefined;
}

interface Folders {
  launch: string;
  writable: string;
  private: string;
}

async function layoutFor(sandbox: SessionSandbox, tenant: Tenant, needs: AgentNeeds | undefined, folders: Folders) {
  const { session, occupant, detours } = tenant;
  const shared = sandbox.layout;
  const own = [...grantsOf([folders.launch], "read"), ...grantsOf([folders.writable, ...detours.folders], "write")];
  const common: Layout = { ...shared, grants: [...shared.grants, ...own] };
  const layout = occupant
    ? await layoutForAgent(common, {
        occupant,
        needs,
        denied: sandbox.denied,
        launchFolder: folders.launch,
        checkout: session.project,
        worktree: session.workspace.path,
      })
    : common;
  if (grantAt(layout.grants, session.project)?.access !== "hidden") return layout;
  const taken = [...layout.grants, ...layout.links].map(({ path }) => path);
  return { ...layout, links: [...layout.links, ...linksToWorktree(session.project, session.workspace.path, taken)] };
}

function networkFor(
  deps: ProcessDeps,
  open: OpenSandbox,
  tenant: Tenant,
  env: Environment,
  needs?: AgentNeeds,
): NetworkAccess {
  const { session, occupant, ownVisit } = tenant;
  const service = readServiceAddress(deps.folder)?.url;
  return networkAccess({
    visit: () => ownVisit ?? (deps.runtime.job(open.visit.work.runId) ? open.visit : undefined),
    env,
    rules: open.settings.rules,
    endpoints: [service ?? [], occupant?.endpoints ?? [], needs?.endpoints ?? []].flat(),
    housekeeping: needs?.housekeeping ?? [],
    ownPort: session.workspace.port,
    isSetUp: tenant.isSetUp === true,
  });
}

/** One process's own share of the sandbox: its temporary folder, its variables, and for an agent its settings. */
export async function occupy(
  deps: ProcessDeps,
  open: OpenSandbox,
  tenant: Tenant,
  onClose: () => Promise<void>,
): Promise<WorkspaceProcesses> {
  const { sandbox, settings } = open;
  const { session, occupant, guest, detours, ownVisit } = tenant;
  const { work } = ownVisit ?? open.visit;
  const cwd = session.workspace.path;
  const env = occupant?.env ?? workspaceEnvironment(work.env, session);
  const needs = occupant?.harness.sandbox?.needs({ env, cwd, conversationId: occupant.conversationId });
  const scratch = await makeScratch(deps.folder);
  const folders = {
    launch: join(scratch, "launch"),
    writable: join(scratch, "writable"),
    private: join(scratch, "private"),
  };
  await Promise.all(Object.values(folders).map((folder) => mkdir(folder)));
  const layout = await layoutFor(sandbox, tenant, needs, folders);
  const network = networkFor(deps, open, tenant, env, needs);
  const confinement = await sandbox.confine({ layout, network, scratch: folders.private, serves: guest?.port });

  // An agent finds its own folders through these. For anything else the private home has the usual ones.
  const agentSettings = needs && [...(needs.variables ?? []), "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];
  const named = [...settings.passed, ...Object.keys(work.variables ?? {}), ...(needs?.keys ?? [])];
  const own = { ...sandbox.variables, ...needs?.env };
  function variablesFor(given: Environment): Environment {
    // A harness may add variables of its own, such as the gateway's key.
    const added = Object.keys(given).filter((name) => given[name] !== env[name]);
    return { ...detours.all(passedVariables(given, { named: [...named, ...added], settings: agentSettings })), ...own };
  }
  const spawn: Spawn = (command, options) =>
    confinement.spawn(command, { cwd: options.cwd, env: variablesFor(options.env) });

  const inside = { ...passedVariables(env, { named, settings: agentSettings }), ...own };
  const limits: Limits = {
    ...sandbox,
    layout,
    env,
    worktree: cwd,
    checkout: session.project,
    dataFolder: deps.folder.root,
    withheld: Object.keys(env).filter((name) => !(name in inside) && !REPLACED.test(name)),
  };

  function tellCauses(text: string): Cause[] {
    const causes = explain(text, limits);
    for (const cause of causes) (ownVisit ?? open.visit).tell("sandbox_refused", inFull(cause));
    return causes;
  }

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    confinement.close();
    await Promise.all([onClose(), removeScratch(scratch, deps.logger)]);
  }

  return {
    spawn,
    dial: confinement.dial,
    scratch: folders.launch,
    writableScratch: folders.writable,
    ownFolders: [scratch, layout.home.folder],
    explain: tellCauses,
    isWaiting: () => open.visit.isWaiting(),
    settle: () => sandbox.settle(open.visit),
    close() {
      closing ??= close();
      return closing;
    },
  };
}
