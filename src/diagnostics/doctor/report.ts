import { webhookOutbox } from "../../automation/api.ts";
import type { UserConfig } from "../../contracts/settings.ts";
import type { DataFolder } from "../../core/data-folder.ts";
import type { Environment } from "../../core/environment.ts";
import { createRedactor, secretsIn } from "../../core/redaction.ts";
import { readServiceAddress } from "../../core/service-address.ts";
import { countOf, listOf } from "../../core/text.ts";
import type { Execution, HarnessStatus } from "../../execution/api.ts";
import type { HarnessRegistry, Plugins } from "../../harnesses/api.ts";
import type { Projects } from "../../projects/api.ts";
import type { Providers } from "../../providers/api.ts";
import type { Runtime } from "../../runtime/api.ts";
import type { Sessions } from "../../sessions/api.ts";
import type { Tools } from "../../tools/api.ts";
import { type Diagnosis, examine, fine, type Verdict } from "./findings.ts";
import { checkDisk, checkGit, checkIntegrity, checkPort, checkPrivacy, checkVersion } from "./machine.ts";
import { examineNetwork } from "./network.ts";
import { examineProject } from "./project.ts";
import { checkSandbox } from "./sandbox.ts";

interface Patient {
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
  const lost = features.filter(({ present }) => !present).map(({ name, neededFor }) => `${name} (${neededFor})`);
  // An added agent may never have had them.
  if (lost.length > 0 && kind === "builtin") {
    return {
      level: "error",
      message: `This release lacks ${listOf(lost)}.`,
      remedy: "Update GigaLoom, or go back to the release in docs/agents.md.",
    };
  }
  if (!problem) return fine(version ?? "ready");
  // Nobody needs all of the built-in agents.
  if (status === "missing" && kind === "builtin") return fine("not installed");
  return { level: status === "signed-out" ? "warning" : "error", message: problem.message, remedy: problem.remedy };
}

function checkSessions(sessions: Sessions): Verdict {
  const damaged = sessions.damaged().map(sessions.folderOf);
  if (damaged.length === 0) return fine("every manifest can be read");
  return {
    level: "error",
    message: `These cannot be read: ${listOf(damaged, 3)}.`,
    remedy: "Take their manifest.json from a backup, or move the folders aside.",
  };
}

function checkWebhook({ unsent, problem }: { unsent: unknown[]; problem: string | null }): Verdict {
  if (!problem) return fine("nothing was refused");
  return {
    level: "warning",
    message: `${countOf(unsent.length, "post")} could not be delivered yet: ${problem}.`,
    remedy: "Start the receiver, or correct the address with `giga settings set webhook URL`.",
  };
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
  patient: Patient,
  env: Environment,
  { fix = false, cwd = patient.folder.scratch }: { fix?: boolean | undefined; cwd?: string | undefined },
): Promise<Diagnosis[]> {
  const { folder, harnesses, execution, providers, tools } = patient;
  execution.readiness.forget();
  const found = await Promise.all([
    examine("Node", () => checkVersion("Node", process.versions.node, "20.19")),
    examine("git", () => checkGit(folder.scratch, env)),
    examine("sandbox", async () => checkSandbox(await execution.readiness.sandbox(env), patient.userConfig)),
    examine("config.toml", () => patient.userConfig() && fine("valid")),
    examine("data folder", () => checkPrivacy(folder.root, fix)),
    examine("sessions", () => checkSessions(patient.sessions)),
    examine("queue", () => checkIntegrity(patient.runtime.damage(), folder.runtime)),
    examine("port", () => checkPort(patient.userConfig().service.port, readServiceAddress(folder)?.url ?? "")),
    ...patient.plugins.list().map(({ name, version, problem }) =>
      examine(`plugin ${name}`, () =>
        problem
          ? {
              level: "error",
              message: problem,
              remedy: "Add a working release with `giga plugin add`, or remove it.",
            }
          : fine(version),
      ),
    ),
    examineNetwork(harnesses.list, cwd, env),
    examineProject(patient.projects, cwd, env.PATH ?? ""),
    examineEach(
      "webhook",
      () => [webhookOutbox(patient.runtime.records) ?? []].flat(),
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
      examine(`provider ${id}`, async () => fine(countOf((await providers.models(id, env)).length, "model"))),
    ),
    examineEach("MCP servers", tools.registry.list, ({ name }) =>
      examine(`mcp ${name}`, async () =>
        fine(countOf((await tools.probe(name, { cwd, env, spawn: execution.processes.spawn })).tools.length, "tool")),
      ),
    ),
  ]);
  return createRedactor(secretsIn(env)).value(found.flat());
}
