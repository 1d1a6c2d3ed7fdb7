import { existsSync, lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import picomatch from "picomatch";
import type { AgentHome, SandboxSupport } from "../../../contracts/sandbox.ts";
import type { Environment } from "../../../core/environment.ts";
import { pathsFrom, scriptsIn } from "../../sdk/named-files.ts";
import { foldersOf } from "./folders.ts";
import { opencodeLogin } from "./login.ts";
import { opencodeModelAccess } from "./model-access.ts";
import { type OwnSettings, opencodeSettings, referencesIn } from "./settings.ts";

// It also follows Claude Code's instructions and skills.
const SHARED_FILES = ["~/.opencode", "~/.agents/skills", "~/.claude/skills", "~/.claude/CLAUDE.md"];
const CATALOGS = ["https://models.opencode.ai", "https://models.dev"];
// Programs and git folders, which an OpenCode outside would run or obey.
const CODE_IN_DATA = ["bin", "repos", "snapshot", "worktree"];

function filesNamedIn(settings: OwnSettings, env: Environment): string[] {
  const plugins = settings.plugin.map((plugin) => plugin.replace(/^file:\/\//, ""));
  // Of a pattern, only the last part is matched.
  const instructions = pathsFrom(settings.instructions, env).flatMap((pattern) => {
    const isMatch = picomatch(basename(pattern));
    const names = existsSync(dirname(pattern)) ? readdirSync(dirname(pattern)) : [];
    return names.filter((name) => isMatch(name)).map((name) => join(dirname(pattern), name));
  });
  return [
    ...instructions,
    ...pathsFrom([...settings.skills.paths, ...plugins], env),
    ...pathsFrom(referencesIn(settings, "file"), env, settings.folder),
    ...scriptsIn(settings, env),
  ];
}

/** In a settings folder that it can write, it installs a package at each start. It does not start without a `.gitignore` there. */
const sealed = (path: string): AgentHome => ({ path, private: [], sealedWith: { ".gitignore": ".gitignore\n" } });

function lacksIgnoreFile(folder: string): boolean {
  const isRealFolder = lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return isRealFolder && !existsSync(join(folder, ".gitignore"));
}

export const opencodeSandbox: SandboxSupport = {
  logins: (env) => [foldersOf(env).data, foldersOf(env).config],
  conversations: (env) => foldersOf(env).data,
  modelAccess: opencodeModelAccess,
  needs({ env, cwd }) {
    const otherSettings = [join(cwd, ".opencode"), ...pathsFrom(["~/.opencode", env.OPENCODE_CONFIG_DIR], env)];
    const { config, data, state, cacheRoot } = foldersOf(env);
    const settings = opencodeSettings(env);
    const named = [env.OPENCODE_CONFIG, env.OPENCODE_CONFIG_DIR, env.OPENCODE_MODELS_PATH];
    return {
      homes: [
        sealed(config),
        ...otherSettings.filter(lacksIgnoreFile).map(sealed),
        { path: state, private: ["locks"] },
        { path: join(cacheRoot, "opencode"), private: [] },
        ...CODE_IN_DATA.map((name) => ({ path: join(data, name), private: [""] })),
      ],
      state: [],
      standIns: [opencodeLogin.file(env)],
      keys: ["OPENCODE_CONFIG_CONTENT", "OPENCODE_AUTH_CONTENT"],
      variables: ["OPENCODE_*", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", ...referencesIn(settings, "env")],
      reads: [...pathsFrom([...SHARED_FILES, ...named], env), ...settings.flatMap((one) => filesNamedIn(one, env))],
      endpoints: [],
      housekeeping: [...CATALOGS, "https://registry.npmjs.org", env.npm_config_registry ?? []].flat(),
      env: {
        XDG_CACHE_HOME: cacheRoot,
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        // It could not save a newer list of models, and would ask for one again in the middle of a long turn.
        OPENCODE_DISABLE_MODELS_FETCH: "1",
      },
    };
  },
};
