import { type AttachmentStore, openAttachmentStore } from "../attachments/api.ts";
import { type AutomationService, createAutomation } from "../automation/api.ts";
import type { EventDelivery } from "../contracts/events.ts";
import { serverPackage } from "../contracts/plugins.ts";
import { UserConfig } from "../contracts/settings.ts";
import type { Clock } from "../core/clock.ts";
import { readConfig } from "../core/config.ts";
import { type DataFolder, raiseFormat } from "../core/data-folder.ts";
import { type Environment, minimalEnvironment } from "../core/environment.ts";
import type { Logger } from "../core/instrumentation.ts";
import { exportTrace } from "../diagnostics/api.ts";
import {
  createEnvironments,
  createExecution,
  type Environments,
  type Execution,
  type ExecutionDeps,
} from "../execution/api.ts";
import {
  AGENT_PROJECT_FILES,
  createHarnessRegistry,
  type HarnessRegistry,
  openPlugins,
  type Plugins,
} from "../harnesses/api.ts";
import { type Integrations, openIntegrations } from "../integrations/api.ts";
import { type Native, openNative } from "../native/api.ts";
import { createProjects, fetchCommit, type Projects } from "../projects/api.ts";
import { createProviders, type Providers } from "../providers/api.ts";
import {
  createLandings,
  createPulls,
  createReview,
  type Landings,
  type Pulls,
  type Review,
  recoverFiles,
} from "../review/api.ts";
import { openRuntime, type Runtime } from "../runtime/api.ts";
import { openSessions, type Sessions } from "../sessions/api.ts";
import { createSkills, readSkillIndex, type Skills } from "../skills/api.ts";
import { createTools, type Tools } from "../tools/api.ts";
import { createServiceEnvironment, type ServiceEnvironment } from "./services/environment.ts";
import { resetScratch } from "./services/scratch.ts";
import { createStandbys, type Standbys } from "./services/standbys.ts";

/** Every context, wired together. */
export interface Application {
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
  userConfig(): UserConfig;
  environment: ServiceEnvironment;
  sessions: Sessions;
  runtime: Runtime;
  projects: Projects;
  harnesses: HarnessRegistry;
  attachments: AttachmentStore;
  providers: Providers;
  tools: Tools;
  skills: Skills;
  plugins: Plugins;
  native: Native;
  integrations(): Promise<Integrations>;
  serviceEnvironment(): Promise<Environment>;
  environments: Environments;
  standbys: Standbys;
  execution: Execution;
  review: Review;
  pulls: Pulls;
  landings: Landings;
  automation: AutomationService;
  /** Goes on with what the last service left unfinished. Call it once requests are being served. */
  resume(): void;
  /** Runs in progress get this long to finish. */
  stop(graceMs: number): Promise<void>;
  close(): void;
}

/** Something with work that outlasts a request. */
interface Part {
  /** Brings the records into line with the world after a crash, before any request is served. */
  recover?(): Promise<void>;
  resume?(): void;
  stop?(graceMs: number): Promise<void>;
}

export interface ApplicationOptions {
  folder: DataFolder;
  clock: Clock;
  logger: Logger;
  processEnv: NodeJS.ProcessEnv;
  /** For runs whose request carries no environment. Without it they get the login shell's. */
  runEnvironment: Environment | undefined;
}

/** Each part counts on those above it. They recover and resume from the top, and stop from the bottom. */
function partsOf(
  contexts: Parameters<typeof recoverFiles>[0] & Pick<Application, "execution" | "landings" | "review" | "automation">,
  closeTerminals: () => Promise<void>,
): Part[] {
  const { runtime, execution, landings, review, automation } = contexts;
  return [
    { recover: () => recoverFiles(contexts), stop: runtime.sideEffects.settled },
    { recover: execution.recover, stop: execution.stop },
    { stop: closeTerminals },
    { recover: landings.recover, resume: landings.resume, stop: landings.stop },
    { recover: review.recover },
    { resume: automation.start, stop: automation.stop },
  ];
}

function inOrder(parts: readonly Part[]): Pick<Application, "resume" | "stop"> {
  return {
    resume() {
      for (const part of parts) part.resume?.();
    },
    async stop(graceMs) {
      for (const part of parts.toReversed()) await part.stop?.(graceMs);
    },
  };
}

function deliveryTo(tracing: Parameters<typeof exportTrace>[0] & Pick<Application, "sessions">): EventDelivery {
  return (event, how) => {
    tracing.sessions.deliver(event, how);
    if (event.type === "run.finished") setImmediate(exportTrace, tracing, event.runId ?? "");
  };
}

/** The caller must hold the service lock: this reconciles what the last service left. */
export async function openApplication(options: ApplicationOptions): Promise<Application> {
  const { folder, clock, logger } = options;
  const userConfig = (): UserConfig => readConfig(folder.config, UserConfig);
  const env = minimalEnvironment(options.processEnv);
  raiseFormat(folder);
  await resetScratch(folder.scratch);

  const environment = createServiceEnvironment(env, options.runEnvironment, logger);
  const sessions = openSessions({ folder, clock, logger });
  const deliver = deliveryTo({ sessions, clock, logger, userConfig, environment: environment.get });
  const runtime = openRuntime({ path: folder.runtime, deliver, clock, logger });
  // A worktree is removed with git, and what must happen first is a process.
  const projects: Projects = createProjects({
    folder,
    env,
    agentFiles: AGENT_PROJECT_FILES,
    tearDown: (owner) => execution.sessions.tearDown(owner),
  });
  const plugins = await openPlugins(folder.plugins, logger);
  const harnesses = createHarnessRegistry(folder.harnesses, plugins.harnesses);
  const providers = createProviders({ folder, logger, serviceEnvironment: environment.get });
  const base = {
    folder,
    clock,
    logger,
    userConfig,
    sessions,
    runtime,
    projects,
    harnesses,
    attachments: openAttachmentStore(folder.attachments),
    tools: createTools(folder, () => userConfig().service.start_seconds),
    skills: createSkills(folder, fetchCommit),
    serviceEnvironment: environment.get,
    environments: createEnvironments(environment.get),
    standbys: createStandbys(folder, env, logger),
  };
  // A run can name a saved agent, and automation starts runs, so each is given the way to the other.
  const agentSettings: ExecutionDeps["agentSettings"] = (root, name, given) =>
    automation.planner({ project: root, env: given }).settingsOf(name);
  const execution = createExecution({ ...base, models: providers, agentSettings });
  const landings = createLandings({ ...base, execution });
  const review = createReview({ ...base, execution });
  const pulls = createPulls({ ...base, execution });
  const automation = createAutomation({
    ...base,
    execution,
    landings,
    postStandby: base.standbys.post,
    pulls,
    harnessIds: () => harnesses.list().map(({ id }) => id),
    providerIds: () => providers.registry.list().map(({ id }) => id),
    serverNames: () => base.tools.registry.names(),
  });
  const parts = partsOf({ ...base, execution, landings, review, automation }, () => native.terminals.closeAll());
  for (const part of parts) await part.recover?.();
  const native = await openNative({
    folder,
    clock,
    logger,
    agents: harnesses.list,
    sessions: execution.terminals,
    adopt: execution.processes.adopt,
  });
  const integrations = await openIntegrations({
    folder,
    clock,
    logger,
    fetchCommit,
    readSkillIndex,
    spawn: execution.processes.spawn,
    agents: harnesses.list,
    pluginCatalogs: plugins.catalogs,
    checkSkill: base.skills.check,
    ownPackages: async (root, given) => [
      ...base.tools.registry.list().map(serverPackage),
      ...(await base.skills.packages(root, given)),
    ],
  });

  return {
    ...base,
    environment,
    providers,
    plugins,
    integrations,
    native,
    execution,
    automation,
    review,
    pulls,
    landings,
    ...inOrder(parts),
    close() {
      runtime.close();
      sessions.close();
    },
  };
}
