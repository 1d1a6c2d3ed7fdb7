import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { AgentHome, AgentNeeds } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { entriesOf } from "../../../core/files.ts";
import { isInside, resolveLinks } from "../../../core/paths.ts";
import type { Grant, Layout, Occupant } from "../models.ts";
import { createInstallations } from "../tools/installations.ts";
import { conversationFolders } from "./conversations.ts";
import { grantsOf, viewOf, widened } from "./view.ts";

/** People link settings and skills in from a folder of dotfiles. */
function linkedFrom({ path, private: working }: AgentHome): string[] {
  const entries = entriesOf(path).filter(({ name }) => !working.some((start) => name.startsWith(start)));
  return entries.flatMap((entry) => {
    const place = join(path, entry.name);
    if (entry.isSymbolicLink()) return place;
    return entriesOf(place).flatMap((inner) => (inner.isSymbolicLink() ? join(place, inner.name) : []));
  });
}

/** Nothing is known of an added agent. So it is shown the usual folders of its name, and adds to them privately. */
function settingsNamed(id: string, { HOME = "/", XDG_CONFIG_HOME, XDG_DATA_HOME }: Environment): string[] {
  const config = XDG_CONFIG_HOME ?? join(HOME, ".config");
  const data = XDG_DATA_HOME ?? join(HOME, ".local", "share");
  const folders = [join(HOME, `.${id}`), join(config, id), join(data, id)].filter(existsSync);
  return folders.flatMap((folder) => entriesOf(folder).map(({ name }) => join(folder, name)));
}

/** The real file is made if it is missing, or the agent could make it. */
async function standInFor(path: string, launchFolder: string): Promise<Grant> {
  const standIn = join(launchFolder, basename(path));
  await writeFile(standIn, "{}", { mode: 0o600 });
  await writeFile(path, "{}", { mode: 0o600, flag: "wx" }).catch(() => {});
  return { path: resolveLinks(path), access: "hidden", standIn };
}

/** Where no folder can be shown for another, the agent has the user's own. */
async function conversationsOf({ harness, env }: Occupant, worktree: string): Promise<Grant[]> {
  const users = harness.sandbox?.conversations?.(env);
  if (!users) return [];
  const standIn = conversationFolders(harness, env, worktree)?.sandboxed;
  for (const path of [users, standIn ?? users]) await mkdir(path, { recursive: true, mode: 0o700 });
  return [{ path: resolveLinks(users), access: "write", ...(standIn && { standIn }) }];
}

interface Agent {
  occupant: Occupant;
  needs: AgentNeeds | undefined;
  denied: readonly string[];
  launchFolder: string;
  checkout: string;
  worktree: string;
}

/** The session's layout, with the agent's program and its own settings. Its folders are made as it would make them. */
export async function layoutForAgent(layout: Layout, agent: Agent): Promise<Layout> {
  const { occupant, needs, denied, launchFolder, checkout, worktree } = agent;
  const { harness, env } = occupant;
  const { homes = [], state = [], reads = [] } = needs ?? { reads: settingsNamed(harness.id, env) };
  const folders = [...homes.map(({ path }) => path), ...state.filter((path) => path.endsWith("/"))];
  await Promise.all(folders.map((path) => mkdir(path, { recursive: true, mode: 0o700 })));
  const conversations = await conversationsOf(occupant, worktree);
  const standIns = await Promise.all((needs?.standIns ?? []).map((path) => standInFor(path, launchFolder)));
  const installations = createInstallations(layout.home.path);
  installations.addCommand(harness.command, env);
  const ways = {
    grants: [],
    links: viewOf([...folders, ...[harness.sandbox?.conversations?.(env) ?? []].flat()]).links,
  };
  const settings = viewOf([...reads, ...homes.flatMap(linkedFrom)]);
  // An agent that is kept in the project gets its own files, and not the checkout around them.
  const { grants, links } = installations.found();
  const program = { grants: grants.filter(({ path }) => !isInside(path, checkout)), links };
  return {
    ...layout,
    ...widened(layout, [program, settings, ways], denied),
    agentHomes: homes.map((home) => ({ ...home, path: resolveLinks(home.path) })),
    agentState: [...conversations, ...grantsOf(state, "write"), ...standIns],
  };
}
