import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "../../../core/environment.ts";
import { entriesOf } from "../../../core/files.ts";
import { makeFolderIn } from "../files/folders.ts";
import { removeFolder } from "../scratch.ts";
import { passedVariables } from "./variables.ts";

// What the user's tools have downloaded is shown read-only, but a tool wants to write in its store. So it is given
// a store of its own, which begins as links to the user's packages.

/** In the private home. At their usual places are the user's own packages. */
export const CARGO_HOME = ".sandbox/cargo";
export const GRADLE_HOME = ".sandbox/gradle";

/** Toolchains and packages in the home folder that no entry of PATH leads to, and that are only read. */
const INSTALLED = [".rustup", ".volta", ".nvm", ".jdks", ".sdkman/candidates", ".local/lib", ".local/include"];

/** Where each package manager is told to keep its downloads. */
const DOWNLOADS = {
  npm_config_cache: "npm",
  npm_package_config_node_gyp_devdir: "node-gyp",
  PNPM_HOME: "pnpm",
  pnpm_config_store_dir: "pnpm/store",
  YARN_CACHE_FOLDER: "yarn",
  YARN_GLOBAL_FOLDER: "yarn-global",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  POETRY_CACHE_DIR: "poetry",
  GOMODCACHE: "go-modules",
  GOCACHE: "go-build",
  COMPOSER_CACHE_DIR: "composer",
  NUGET_PACKAGES: "nuget",
};

export interface Store {
  /** The user's own. */
  source: string;
  /** In the private home, or among the project's downloads. */
  path: string;
  /** Paths in the store. A folder that is linked is not looked into. */
  linked?: RegExp;
  copied?: RegExp;
}

const atDepth = (depth: number): RegExp => new RegExp(`^[^./][^/]*(/[^/]+){${depth - 1}}$`);

const cacheOf = (env: Environment, home: string): string =>
  process.platform === "darwin" ? join(home, "Library", "Caches") : (env.XDG_CACHE_HOME ?? join(home, ".cache"));

/** Programs that a tool has fetched: hooks, browsers, interpreters. They are few, so each worktree links them anew. */
function fetchedPrograms(env: Environment, home: string): Record<string, Omit<Store, "path">> {
  const cache = cacheOf(env, home);
  const unixCache = env.XDG_CACHE_HOME ?? join(home, ".cache");
  const data = env.XDG_DATA_HOME ?? join(home, ".local", "share");
  return {
    PRE_COMMIT_HOME: { source: join(unixCache, "pre-commit"), copied: /^db\.db$/, linked: /^repo[^/]*$/ },
    COREPACK_HOME: { source: join(unixCache, "node", "corepack"), copied: /^\w+\.json$/, linked: atDepth(3) },
    PLAYWRIGHT_BROWSERS_PATH: { source: join(cache, "ms-playwright"), linked: atDepth(1) },
    PUPPETEER_CACHE_DIR: { source: join(home, ".cache", "puppeteer"), linked: atDepth(2) },
    CYPRESS_CACHE_FOLDER: { source: join(cache, "Cypress"), linked: atDepth(1) },
    UV_PYTHON_INSTALL_DIR: { source: join(data, "uv", "python"), linked: atDepth(1) },
  };
}

/** Each store that the worktree's private home gets. */
export function homeStores(env: Environment, home: string): Store[] {
  const wrappers = join(env.GRADLE_USER_HOME ?? join(home, ".gradle"), "wrapper", "dists");
  return [
    ...Object.entries(fetchedPrograms(env, home)).map(([variable, store]) => ({
      ...store,
      source: env[variable]?.startsWith("/") ? env[variable] : store.source,
      path: join(".sandbox", variable.toLowerCase()),
    })),
    {
      source: wrappers,
      path: join(GRADLE_HOME, "wrapper", "dists"),
      copied: /\.ok$/,
      linked: /^([^/]+\/){2}[^/]+(?<!\.lck)$/,
    },
  ];
}

/** The large stores. Each is linked once, and only for a project that has its manifest. */
export function projectStores(env: Environment, home: string, manifests: ReadonlySet<string>): Store[] {
  const registry = join(env.CARGO_HOME ?? join(home, ".cargo"), "registry");
  const modules = env.GOMODCACHE ?? join(env.GOPATH?.split(":")[0] || join(home, "go"), "pkg", "mod");
  const stores: Record<string, Store> = {
    "Cargo.toml": {
      source: registry,
      path: "cargo-registry",
      linked: /^cache\/.*\.crate$/,
      copied: /^index\/(?!.*\.git\/)/,
    },
    "go.mod": {
      source: join(modules, "cache", "download"),
      path: "go-modules/cache/download",
      linked: /\.(zip|mod|info|ziphash)$/,
    },
    // A build installs its own snapshots, which must neither be the checkout's nor be read-only.
    "pom.xml": {
      source: join(home, ".m2", "repository"),
      path: "maven",
      linked: /^(?!.*-SNAPSHOT).*\.(jar|pom|zip|exe)$/,
      copied: /\/maven-metadata-(?!local)[^/]*\.xml$/,
    },
  };
  return Object.entries(stores).flatMap(([manifest, store]) => (manifests.has(manifest) ? store : []));
}

/** Gradle and NuGet read a second store by themselves. */
function fallbackStores(env: Environment, home: string): Record<string, string> {
  const gradle = join(env.GRADLE_USER_HOME ?? join(home, ".gradle"), "caches");
  const nuget = env.NUGET_PACKAGES ?? join(home, ".nuget", "packages");
  return {
    ...(existsSync(join(gradle, "modules-2")) && { GRADLE_RO_DEP_CACHE: gradle }),
    ...(existsSync(nuget) && { NUGET_FALLBACK_PACKAGES: nuget }),
  };
}

export function installedFolders(env: Environment, home: string): string[] {
  const { GRADLE_RO_DEP_CACHE: gradle, NUGET_FALLBACK_PACKAGES: nuget } = fallbackStores(env, home);
  return [INSTALLED.map((path) => join(home, path)), gradle ? join(gradle, "modules-2") : [], nuget ?? []].flat();
}

/** Adds the user's packages to the store under `root`. No sandbox that can write there may be running. */
export async function fillStore(store: Store, root: string, folder = ""): Promise<void> {
  let target: string | undefined;
  for (const entry of entriesOf(join(store.source, folder))) {
    const path = join(folder, entry.name);
    const isCopied = entry.isFile() && store.copied?.test(path);
    if (isCopied || store.linked?.test(path)) {
      target ??= await makeFolderIn(root, join(store.path, folder));
      const place = join(target, entry.name);
      if (isCopied) await removeFolder(place).then(() => copyFile(join(store.source, path), place));
      // The sandbox may have fetched the same package itself.
      else await symlink(join(store.source, path), place).catch(() => {});
    } else if (entry.isDirectory() && path !== "src") await fillStore(store, root, path);
  }
}

/** Makes a store among the downloads, unless it is there. Other sandboxes write there, so it is built in `staging`. */
export async function linkStore(store: Store, downloads: string, staging: string): Promise<void> {
  const [name = ""] = store.path.split("/");
  if (entriesOf(join(downloads, name)).length > 0 || !existsSync(store.source)) return;
  const built = await mkdtemp(join(staging, "store-"));
  try {
    await makeFolderIn(built, store.path);
    await fillStore(store, built);
    // Another session may have been quicker.
    await rename(join(built, name), join(downloads, name)).catch(() => {});
  } finally {
    await removeFolder(built);
  }
}

/** Links for the private home, since Cargo has no variable for its downloads alone. */
export async function downloadLinks(downloads: string): Promise<Map<string, string>> {
  const folders = { registry: join(downloads, "cargo-registry"), git: join(downloads, "cargo-git") };
  await Promise.all(Object.values(folders).map((folder) => mkdir(folder).catch(() => {})));
  const links = Object.entries({ ...folders, ".package-cache": join(downloads, "cargo.lock") });
  return new Map(links.map(([name, target]) => [join(CARGO_HOME, name), target]));
}

/** Points each tool at its store. `folder` is the private home's own path, which also holds outside the sandbox. */
export function storeVariables(env: Environment, home: string, folder: string, downloads: string): Environment {
  const shared = Object.entries(DOWNLOADS).map(([name, path]) => [name, join(downloads, path)]);
  const own = Object.keys(fetchedPrograms(env, home)).map((name) => [
    name,
    join(folder, ".sandbox", name.toLowerCase()),
  ]);
  const { MAVEN_OPTS: maven = "" } = passedVariables(env, { named: [] });
  return {
    ...Object.fromEntries([...shared, ...own]),
    ...fallbackStores(env, home),
    CARGO_HOME: join(folder, CARGO_HOME),
    GRADLE_USER_HOME: join(folder, GRADLE_HOME),
    MAVEN_OPTS: `${maven} -Dmaven.repo.local=${join(downloads, "maven")}`.trim(),
    POETRY_VIRTUALENVS_PATH: join(folder, ".sandbox", "poetry"),
    // With a new cache npm looks for its own update, so even `npm test` would ask for the registry.
    npm_config_update_notifier: "false",
  };
}
