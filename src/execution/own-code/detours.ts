import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, symlink } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import type { Environment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { isInside } from "../../core/paths.ts";
import { sha256 } from "../../core/security.ts";
import { type Projects, privateFolderOf } from "../../projects/api.ts";
import type { Session } from "../../sessions/api.ts";
import { linkedPrograms, relinkPackages } from "./links.ts";
import { counterpartOf, type Places, withWorktreePaths } from "./paths.ts";
import { activeVirtualenvBin, writeLayer, writeStartUpHook } from "./python.ts";

// The caller's environment was made for the checkout, and many roads lead from it back there. A check that took one
// would judge the checkout's code, and pass a broken change. So each road gets a detour to the worktree.

export interface Detours {
  /** Outside the worktree. They are the session's own, and its processes may write them. */
  folders: string[];
  /** Also turns paths in variables, and so may put the session's own programs on PATH. */
  all(env: Environment): Environment;
  /** Only what is out of an unconfined agent's reach. */
  safe(env: Environment): Environment;
}

const NONE: Detours = { folders: [], all: (env) => env, safe: (env) => env };

/** Built beside its place and then moved there, so that no process meets half of it. */
async function makeOnce(folder: string, fill: (staged: string) => Promise<unknown>): Promise<string> {
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true });
  const staged = await mkdtemp(`${folder}.staged-`);
  await fill(staged);
  await rename(staged, folder).catch(() => rm(staged, { recursive: true }));
  return folder;
}

const joined = (...entries: (string | undefined)[]): string => entries.filter(Boolean).join(delimiter);

/** Cargo tells projects apart by their relative paths, so in a shared folder it would run another's build. */
function sharesCargoBuilds(env: Environment): boolean {
  const settings = readTextIfPresent(join(env.CARGO_HOME ?? join(env.HOME ?? "/", ".cargo"), "config.toml")) ?? "";
  const isInVariable = Object.keys(env).some((name) => /^CARGO_(BUILD_)?(TARGET|BUILD)_DIR$/.test(name));
  return isInVariable || /^\s*(build\.)?(target|build)-dir\s*=/m.test(settings);
}

async function virtualenvDetour(bin: string, places: Places) {
  const virtualenv = dirname(bin);
  const folder = join(privateFolderOf(places.worktree), `venv-${sha256(virtualenv).slice(0, 8)}`);
  await makeOnce(folder, (staged) => writeLayer(virtualenv, staged, folder, places));
  return { folder, own: counterpartOf(virtualenv, places) ?? join(places.worktree, ".venv") };
}

/** For set-up, no virtualenv is named, so that a tool such as uv fills the one that the set-up makes. */
export async function makeDetours(
  projects: Projects,
  session: Session,
  env: Environment,
  isSetUp = false,
): Promise<Detours> {
  const places = { checkout: session.project, worktree: session.workspace.path };
  if (session.workspace.kind !== "worktree" || isInside(places.checkout, env.HOME ?? "/")) return NONE;
  const at = (name: string): string => join(privateFolderOf(places.worktree), name);
  const manifests = await projects.manifests(session.project);
  const has = (name: RegExp): boolean => manifests.some((path) => name.test(path));

  const bin = activeVirtualenvBin(env);
  const layer = bin && !isInside(places.worktree, bin) ? await virtualenvDetour(bin, places) : undefined;
  const hook = has(/(pyproject\.toml|setup\.py)$/)
    ? await makeOnce(at("python"), (staged) => writeStartUpHook(staged, places))
    : undefined;
  const linked = [...linkedPrograms(env.PATH ?? "", places)];
  const linkAll = (staged: string) => Promise.all(linked.map(([name, own]) => symlink(own, join(staged, name))));
  const programs =
    linked.length > 0 ? await makeOnce(at(`bin-${sha256(linked.join()).slice(0, 8)}`), linkAll) : undefined;
  const builds =
    has(/Cargo\.toml$/) && sharesCargoBuilds(env) ? await makeOnce(at("cargo"), async () => {}) : undefined;

  function safe({ VIRTUAL_ENV, ...given }: Environment): Environment {
    const active = layer && (existsSync(join(layer.own, "pyvenv.cfg")) ? layer.own : layer.folder);
    const named = isSetUp ? undefined : (active ?? VIRTUAL_ENV);
    return {
      ...given,
      ...(named && { VIRTUAL_ENV: named }),
      ...(layer && { PATH: joined(join(layer.folder, "bin"), given.PATH) }),
      ...(hook && { PYTHONPATH: joined(hook, given.PYTHONPATH) }),
      ...(builds && { CARGO_TARGET_DIR: builds, CARGO_BUILD_BUILD_DIR: builds }),
    };
  }

  function all(given: Environment): Environment {
    const turned = safe(withWorktreePaths(given, places));
    return { ...turned, PATH: joined(programs, layer && join(layer.own, "bin"), turned.PATH) };
  }

  return { folders: [layer?.folder, hook, programs, builds].filter((folder) => folder !== undefined), safe, all };
}

/** Outside the sandbox, nothing hides the checkout from a `node_modules` that was linked or copied from there. */
export async function relinkWorktree(projects: Projects, { project, workspace }: Session): Promise<void> {
  if (workspace.kind !== "worktree") return;
  await relinkPackages(await projects.manifests(project), { checkout: project, worktree: workspace.path });
}

/** A copied build folder has the checkout's paths all through it, and no detour would hold. */
export function refuseCopiedBuilds({ project, workspace }: Session): void {
  const copied = workspace.localFiles.filter((path) => /(^|\/)(CMakeCache\.txt|go\.work|build\.ninja)$/.test(path));
  const stale = copied.find((path) => readTextIfPresent(join(workspace.path, path))?.includes(`${project}/`));
  if (!stale) return;
  throw new GigaError("invalid_config", say("commands.copyNamesCheckout", { path: stale }));
}
