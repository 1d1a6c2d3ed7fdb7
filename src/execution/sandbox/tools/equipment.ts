import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { DataFolder } from "../../../core/data-folder.ts";
import type { Environment } from "../../../core/environment.ts";
import { entriesOf } from "../../../core/files.ts";
import { sha256 } from "../../../core/security.ts";
import type { Session } from "../../../sessions/api.ts";
import { furnish } from "../files/home.ts";
import { type View, viewOf } from "../files/view.ts";
import { hookPrograms } from "../git/hooks.ts";
import type { RealGit } from "../git/real.ts";
import { filesNamedInGit, globalSettings } from "../git/settings.ts";
import type { Layout } from "../models.ts";
import { createInstallations } from "./installations.ts";
import { filesNamedInSettings, toolSettings } from "./settings.ts";
import { downloadLinks, homeStores, installedFolders, linkStore, projectStores, storeVariables } from "./stores.ts";
import { filesNamedIn } from "./variables.ts";

const PNPM_SETTINGS = ".config/pnpm/rc";

/** What the user's tools need in order to work inside as they do outside. */
export interface Equipment {
  /** Programs, libraries and packages. */
  installed: View;
  /** The folder that the project's sandboxes download into. */
  downloads: string;
  variables: Environment;
}

interface Site {
  data: DataFolder;
  session: Session;
  env: Environment;
  home: Layout["home"];
  real: RealGit;
  passed: readonly string[];
  manifests: readonly string[];
}

export const DOWNLOAD_FOLDERS = ["packages", "queue-packages"] as const;

export const downloadsNameOf = (project: string): string => sha256(project).slice(0, 16);

/** The landing queue has downloads of its own, so that nothing that an agent leaves can make its checks pass. */
function downloadsOf(data: DataFolder, { project, purpose }: Session): string {
  return join(data.cache, DOWNLOAD_FOLDERS[purpose === "queue" ? 1 : 0], downloadsNameOf(project));
}

function installedPrograms({ session, env, home, real }: Site, settings: ReadonlyMap<string, string>): View {
  const installations = createInstallations(home.path);
  installations.addSearchPath(env.PATH);
  // The sandbox starts with our own Node, and an agent may call `giga`.
  installations.addCommand([process.execPath, ...process.argv.slice(1, 2)], env);
  hookPrograms(session.project, real).forEach(installations.addProgram);
  const named = [...filesNamedIn(env), ...filesNamedInSettings(settings), ...filesNamedInGit(real, env)];
  [...named, ...installedFolders(env, home.path)].forEach(installations.addPath);
  installations.addEditablePackages(join(home.path, ".local"));
  return installations.found();
}

/** Furnishes the private home, and finds what must be shown. No sandbox of the session may be running. */
export async function equip(site: Site): Promise<Equipment> {
  const { data, session, env, home, real, manifests } = site;
  const downloads = downloadsOf(data, session);
  await mkdir(downloads, { recursive: true });
  const settings = await toolSettings(env, home.path, site.passed);
  const stores = homeStores(env, home.path);
  const largeStores = projectStores(env, home.path, new Set(manifests.map((path) => basename(path))));
  // Left to itself, pnpm keeps its store on the worktree's own mount, which is in the worktree.
  const pnpm = `${settings.get(PNPM_SETTINGS) ?? ""}\nstore-dir=${join(downloads, "pnpm", "store")}\n`;
  const files = new Map([...settings, [PNPM_SETTINGS, pnpm], [".gitconfig", globalSettings(real)]]);
  for (const store of largeStores) await linkStore(store, downloads, data.sandboxes);
  await furnish(home, { files, links: await downloadLinks(downloads), stores });

  const programs = installedPrograms(site, settings);
  const packages = viewOf([...stores, ...largeStores].map(({ source }) => source));
  // Beside its packages, pre-commit keeps the uncommitted edits of every project that it has run in.
  const loose = (path: string): string[] => entriesOf(path).flatMap((entry) => (entry.isFile() ? entry.name : []));
  const onlyPackages = packages.grants.map((grant) => ({ ...grant, except: loose(grant.path) }));
  const inside = process.platform === "linux" ? home.path : home.folder;
  return {
    installed: { grants: [...programs.grants, ...onlyPackages], links: [...programs.links, ...packages.links] },
    downloads,
    variables: {
      ...storeVariables(env, home.path, home.folder, downloads),
      HOME: inside,
      // The queue checks one change after another, and keeps nothing but downloads between them.
      XDG_CACHE_HOME: session.purpose === "queue" ? join(inside, ".cache") : join(downloads, "xdg"),
      // These trust a project by its path.
      MISE_TRUSTED_CONFIG_PATHS: session.workspace.path,
    },
  };
}
