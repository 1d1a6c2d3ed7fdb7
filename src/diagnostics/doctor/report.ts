import { webhookOutbox } from "../../automation/api.ts";
import type { UserConfig } from "../../contracts/settings.ts";
import type { DataFolder } from "../../core/data-folder.ts";
import type { Environment } from "../../core/environment.ts";
import { say } from "../../core/messages/say.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { readServiceAddress } from "../../core/service-address.ts";
import { listOf } from "../../core/text.ts";
import type { Execution, HarnessStatus } from "../../execution/api.ts";
import type { HarnessRegistry, Plugins } from "../../harnesses/api.ts";
import type { Projects } from "../../projects/api.ts";
import type { Providers } from "../../providers/api.ts";
import type { Runtime } from "../../runtime/api.ts";
import type { Sessions } from "../../sessions/api.ts";
import type { Tools } from "../../tools/api.ts";
import { type Diagnosis, examine, fine, problemIn, type Verdict } from "./findings.ts";
import { checkDisk, checkGit, checkIntegrity, checkPort, checkPrivacy, checkVersion } from "./machine.ts";
import { examineNetwork } from "./network.ts";
import { examineProject } from "./project.ts";
import { checkSandbox } from "./sandbox.ts";

interface DoctorDeps {
  folder: DataFolder;
  userConfig(): UserConfig;
  sessions: Sessions;
  harnesses: HarnessRegistry;
  execution: Pick<Execution, "readiness" | "processes">;
  projects: Projects;
  providers: Providers;
  tools: Tools;
  runtime: Runtime;
  plugins: Plugins;
}

function checkAgent({ status, kind, version, problem, features = [] }: HarnessStatus): Verdict {
  const lost = features.filter(({ present }) => !present);
  // An added agent may never have had them.
  if (lost.length > 0 && kind === "builtin") {
    const uses = listOf(lost.map(({ name, neededFor }) => `${name} (${neededFor})`));
    return { level: "error", ...say("doctor.releaseLacks", { uses, names: listOf(lost.map(({ name }) => name)) }) };
  }
  if (!problem) return fine(version ?? say("doctor.ready"));
  // Nobody needs all of the built-in agents.
  if (status === "missing" && kind === "builtin") return fine(say("doctor.notInstalled"));
  return problemIn(problem, status === "signed-out" ? "warning" : "error");
}

function checkSessions(sessions: Sessions): Verdict {
  const damaged = sessions.damaged().map(sessions.folderOf);
  if (damaged.length === 0) return fine(say("doctor.manifestsReadable"));
  return {
    level: "error",
    ...say("doctor.manifestsDamaged", { folders: listOf(damaged, 3) }),
  };
}

function checkWebhook({
  unsent,
  problem,
  problemMessage,
  refused,
}: NonNullable<ReturnType<typeof webhookOutbox>>): Verdict {
  if (refused && !problem) return { level: "warning", ...say("doctor.webhookRefuses", refused) };
  if (!problem) return fine(say("doctor.webhookFine"));
  return {
    level: "warning",
    ...say("doctor.webhookFails", { count: unsent.length, problem: problemMessage ?? problem }),
  };
}

/** A subject is a kind, and may go on with a name. */
function withSubjectMessage(found: Diagnosis): Diagnosis {
  const [, kind = found.subject, name] = /^(agent|plugin|provider) (.*)/.exec(found.subject) ?? [];
  const params = { subject: found.subject, kind: kind.replace(/\W/g, "_"), name };
  return { ...found, subjectMessage: say("doctor.subject", params) };
}

/** Examines each item of a list, unless the list itself cannot be read. */
async function examineEach<Item>(
  subject: string,
  list: () => Item[],
  check: (item: Item) => Promise<Diagnosis>,
): Promise<Diagnosis[]> {
  let items: Item[] = [];
  const listed = await examine(subject, () => {
    items = list();
    return fine("");
  });
  return listed.level === "ok" ? Promise.all(items.map(check)) : [listed];
}

/** Starts the agents and MCP servers, and asks the providers for their lists of models. No model is called. */
export async function diagnose(
  deps: DoctorDeps,
  env: Environment,
  { fix = false, cwd = deps.folder.scratch }: { fix?: boolean | undefined; cwd?: string | undefined },
): Promise<Diagnosis[]> {
  const { folder, harnesses, execution, providers, tools } = deps;
  execution.readiness.forget();
  const found = await Promise.all([
    examine("Node", () => checkVersion("Node", process.versions.node, "20.19")),
    examine("git", () => checkGit(folder.scratch, env)),
    examine("sandbox", async () => checkSandbox(await execution.readiness.sandbox(env), deps.userConfig)),
    examine("config.toml", () => deps.userConfig() && fine(say("doctor.valid"))),
    examine("data folder", () => checkPrivacy(folder.root, fix)),
    examine("sessions", () => checkSessions(deps.sessions)),
    examine("queue", () => checkIntegrity(deps.runtime.damage(), folder.runtime)),
    examine("port", () => checkPort(deps.userConfig().service.port, readServiceAddress(folder)?.url ?? "")),
    ...deps.plugins
      .list()
      .map(({ name, version, problem, problemMessage }) =>
        examine(`plugin ${name}`, () =>
          problem ? problemIn(say("doctor.pluginBroken", { problem: problemMessage ?? problem })) : fine(version),
        ),
      ),
    examineNetwork(harnesses.list, env),
    examineProject(deps.projects, cwd, env.PATH ?? ""),
    examineEach(
      "webhook",
      () => [webhookOutbox(deps.runtime.records) ?? []].flat(),
      (outbox) => examine("webhook", () => checkWebhook(outbox)),
    ),
    examine("disk", () => checkDisk(folder.root)),
    examineEach(
      "agents",
      () => harnesses.list().filter(({ command }) => command.length > 0),
      (harness) =>
        examine(`agent ${harness.id}`, async () =>
          checkAgent(await execution.readiness.statusOf(harness, env, { probe: true })),
        ),
    ),
    examineEach("providers", providers.registry.list, ({ id }) =>
      examine(`provider ${id}`, async () =>
        fine(say("doctor.models", { count: (await providers.models(id, env)).length })),
      ),
    ),
    examineEach("MCP servers", tools.registry.list, ({ name }) =>
      examine(`mcp ${name}`, async () => {
        const offered = await tools.probe(name, { cwd, env, spawn: execution.processes.spawn });
        return fine(say("doctor.tools", { count: offered.tools.length }));
      }),
    ),
  ]);
  return createRedactor(secretsIn(env)).value(found.flat().map(withSubjectMessage));
}
