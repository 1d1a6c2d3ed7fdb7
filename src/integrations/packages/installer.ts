import { existsSync } from "node:fs";
import { join } from "node:path";
import type { McpServer } from "../../contracts/extensions.ts";
import type { InstallPlace, InstallTarget, Package, Placement, Slot } from "../../contracts/plugins.ts";
import type { DataFolder } from "../../core/data-folder.ts";
import { GigaError } from "../../core/errors.ts";
import { type Advice, type Message, say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import { readPluginManifest } from "../catalog/local.ts";
import type { IntegrationDeps } from "../models.ts";
import { type FetchOptions, fetchPackage, requireChecksumWaiver } from "./fetching.ts";
import type { PackageStore } from "./store.ts";

/** The target that is GigaLoom itself. */
export const OWN_TARGET = "gigaloom";

export interface Prepared {
  placements: Placement[];
  content: string | null;
  notes: Message[];
}

const unsupported = (why: Advice): GigaError => new GigaError("unsupported_setting", why);

function ownTarget(folder: DataFolder): InstallTarget {
  return {
    mcp: (server) => ({
      slot: { kind: "entry", path: folder.mcp, key: [{ field: "name", is: server.name }] },
      value: server,
    }),
    skillsFolder: () => folder.skills,
    lists: {},
  };
}

function targetOf(deps: IntegrationDeps, agent: string, { root }: InstallPlace): InstallTarget {
  const able = deps.agents().filter(({ installs }) => installs);
  const target = agent === OWN_TARGET && !root ? ownTarget(deps.folder) : able.find(({ id }) => id === agent)?.installs;
  if (target) return target;
  throw unsupported(
    say("integrations.noTarget", { agent, forProject: Boolean(root), able: listOf(able.map(({ id }) => id)) }),
  );
}

function serverNotes(server: McpServer, agents: readonly string[]): Message[] {
  const needed = new Set(Array.from(JSON.stringify(server).matchAll(/\$\{(\w+)\}/g), ([, name = ""]) => name));
  return [
    needed.size > 0 && say("integrations.needsVariables", { name: server.name, variables: listOf([...needed]) }),
    Object.keys(server.tools).length > 0 &&
      agents.some((agent) => agent !== OWN_TARGET) &&
      say("integrations.toolProfileLimited", { name: server.name }),
  ].flatMap((note) => note || []);
}

async function prepareAgent(
  deps: IntegrationDeps,
  store: PackageStore,
  wanted: Package & { kind: "agent" },
  options: FetchOptions,
): Promise<Prepared> {
  const { name: id, origin, args, env } = wanted;
  if (deps.agents().some((known) => known.id === id && known.kind !== "added")) {
    throw unsupported(say("integrations.builtIn", { id }));
  }
  if (!origin) requireChecksumWaiver(id, options);
  const { content = null, program = wanted.program ?? id } = origin
    ? await fetchPackage(deps, store, wanted, origin, options)
    : {};
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const command = [
    ...(variables.length > 0 ? ["env", ...variables] : []),
    content ? join(store.pathOf(content), program) : program,
    ...args,
  ];
  const slot: Slot = { kind: "entry", path: deps.folder.harnesses, key: [{ field: "id", is: id }] };
  return { content, notes: [], placements: [{ slot, value: { id, command } }] };
}

/** Works out where a package goes in each agent. One agent that cannot take it refuses the whole. */
export async function preparePackage(
  deps: IntegrationDeps,
  store: PackageStore,
  wanted: Package,
  agents: readonly string[],
  place: InstallPlace & FetchOptions,
): Promise<Prepared> {
  const targets = agents.map((agent) => ({ agent, target: targetOf(deps, agent, place) }));
  if (wanted.kind === "mcp") {
    return {
      content: null,
      notes: serverNotes(wanted.server, agents),
      placements: targets.map(({ target }) => target.mcp(wanted.server, place)),
    };
  }
  if (wanted.kind === "agent") {
    if (agents.some((agent) => agent !== OWN_TARGET)) {
      throw unsupported(say("integrations.isAgent", { name: wanted.name }));
    }
    return prepareAgent(deps, store, wanted, place);
  }
  const { content } = await fetchPackage(deps, store, wanted, wanted.origin, place);
  const folder = store.pathOf(content);
  if (wanted.kind === "skill") {
    const { ignored } = await deps.checkSkill(folder);
    return {
      content,
      placements: targets.map(({ target }) => ({
        slot: { kind: "folder", path: join(target.skillsFolder(place), wanted.name) },
        value: content,
      })),
      notes: targets.flatMap(({ agent, target }) => {
        const idle = ignored.filter((field) => !target.skillFields?.includes(field));
        return idle.length > 0
          ? say("integrations.fieldsIgnored", { agent, name: wanted.name, fields: listOf(idle) })
          : [];
      }),
    };
  }
  const placements = targets.flatMap(({ agent, target: { plugin } }) => {
    if (!plugin) throw unsupported(say("integrations.takesNoPlugins", { agent }));
    if (!existsSync(join(folder, plugin.manifest))) {
      throw unsupported(say("integrations.notMadeFor", { name: wanted.name, agent, manifest: plugin.manifest }));
    }
    return plugin.place(readPluginManifest(join(folder, plugin.manifest)).name, content, place);
  });
  return {
    content,
    placements,
    notes: [say("integrations.pluginRunsAsYou", { name: wanted.name, folder })],
  };
}
