import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import type { Harness } from "../contracts/harness.ts";
import type { Catalog } from "../contracts/plugins.ts";
import { Message } from "../contracts/serialization.ts";
import type { Environment } from "../core/environment.ts";
import { GigaError, Reason } from "../core/errors.ts";
import { readTextIfPresent } from "../core/files.ts";
import type { Logger } from "../core/instrumentation.ts";
import { parseJson } from "../core/json-codec.ts";
import { say } from "../core/messages/say.ts";
import { installFromNpm } from "../core/npm.ts";
import { problemOf } from "../core/problems.ts";

const TRIAL_MS = 10_000;
const TRIAL = 'require(process.argv[1]); console.log("\\nloaded"); process.exit()';

export const PluginStatus = z.object({
  name: z.string(),
  version: z.string(),
  harnesses: z.array(z.string()),
  catalogs: z.array(z.string()),
  problem: z.string().nullable().describe("Why it was not loaded"),
  problemMessage: Message.optional(),
});
export type PluginStatus = z.infer<typeof PluginStatus>;

export interface Plugins {
  list(): PluginStatus[];
  harnesses(): Harness[];
  catalogs(): Catalog[];
  /** Replaces one of the same name. `taken` are the ids that other agents have. */
  add(spec: string, env: Environment, taken: readonly string[]): Promise<PluginStatus>;
  remove(name: string): void;
}

interface Loaded {
  folder: string;
  status: PluginStatus;
  harnesses: Harness[];
  catalogs: Catalog[];
}

const readManifest = (folder: string): unknown => parseJson(readTextIfPresent(join(folder, "package.json")) ?? "");

/** It is tried in another process first, where an exit or an endless loop harms nothing. */
async function contributionOf(entry: string) {
  const trial = await promisify(execFile)(process.execPath, ["-e", TRIAL, entry], {
    env: {},
    timeout: TRIAL_MS,
    killSignal: "SIGKILL",
  }).catch((error) => {
    if (error.killed) throw new Reason(say("agents.pluginTooSlow", { seconds: TRIAL_MS / 1000 }));
    const [message] = /^\w*Error.*/m.exec(error.stderr) ?? [];
    throw new Reason(message ? { message } : say("agents.pluginExited", { code: error.code }));
  });
  if (!trial.stdout.endsWith("loaded\n")) throw new Reason(say("agents.pluginEndedProcess"));
  const { Contribution, SDK } = await import("./sdk/contracts.ts");
  const exported = createRequire(entry)(entry);
  const plugin: unknown = exported.default ?? exported;
  if (typeof plugin !== "function") throw new Reason(say("agents.pluginIsNoFunction"));
  return Contribution.parse(plugin(SDK));
}

async function load(folder: string): Promise<Loaded> {
  const wrapper = z.object({ dependencies: z.record(z.string(), z.string()) }).safeParse(readManifest(folder));
  const [name = basename(folder)] = Object.keys(wrapper.data?.dependencies ?? {});
  const version =
    z.object({ version: z.string() }).safeParse(readManifest(join(folder, "node_modules", name))).data?.version ?? "";
  try {
    const { harnesses, catalogs } = await contributionOf(createRequire(join(folder, "package.json")).resolve(name));
    const ids = (parts: { id: string }[]): string[] => parts.map(({ id }) => id);
    const status = { name, version, harnesses: ids(harnesses), catalogs: ids(catalogs), problem: null };
    return { folder, status, catalogs, harnesses: harnesses.map((harness) => ({ ...harness, kind: "plugin" })) };
  } catch (error) {
    const why = problemOf(error);
    const [problem = ""] = why.message.split("\n");
    const status = { name, version, harnesses: [], catalogs: [], problem, ...(why.id && { problemMessage: why }) };
    return { folder, status, harnesses: [], catalogs: [] };
  }
}

/** Each plugin is an npm package in a folder of its own. A hidden folder is an install that did not finish. */
export async function openPlugins(root: string, logger: Logger): Promise<Plugins> {
  const names = existsSync(root) ? readdirSync(root) : [];
  for (const name of names.filter((one) => one.startsWith("."))) rmSync(join(root, name), { recursive: true });
  let loaded = await Promise.all(names.filter((name) => !name.startsWith(".")).map((name) => load(join(root, name))));
  for (const { status } of loaded) {
    if (status.problem) logger.info(`The plugin ${status.name} was not loaded: ${status.problem}`);
  }

  function drop(name: string): boolean {
    const gone = loaded.filter(({ status }) => status.name === name);
    loaded = loaded.filter((plugin) => !gone.includes(plugin));
    for (const { folder } of gone) rmSync(folder, { recursive: true, force: true });
    return gone.length > 0;
  }

  return {
    list: () => loaded.map(({ status }) => status),
    harnesses: () => loaded.flatMap(({ harnesses }) => harnesses),
    catalogs: () => loaded.flatMap(({ catalogs }) => catalogs),
    async add(spec, env, taken) {
      const id = randomUUID();
      const stage = join(root, `.${id}`);
      const folder = join(root, id);
      mkdirSync(stage, { recursive: true });
      try {
        await installFromNpm(spec, stage, env);
        renameSync(stage, folder);
        const plugin = await load(folder);
        const { name, harnesses, problem, problemMessage } = plugin.status;
        const own = loaded.find(({ status }) => status.name === name)?.status.harnesses ?? [];
        const clash = harnesses.find((one) => taken.includes(one) && !own.includes(one));
        if (problem || clash) {
          const why = problemMessage ?? problem ?? say("agents.nameTaken", { name: clash });
          throw new GigaError("plugin_failed", say("agents.pluginNotAdded", { name, why }));
        }
        drop(name);
        loaded.push(plugin);
        return plugin.status;
      } catch (error) {
        for (const path of [stage, folder]) rmSync(path, { recursive: true, force: true });
        throw error;
      }
    },
    remove(name) {
      if (!drop(name)) {
        throw new GigaError("not_found", say("agents.unknownPlugin", { name }));
      }
    },
  };
}
