import { join } from "node:path";
import type { Environment } from "../../core/environment.ts";
import { createRedactor } from "../../core/redaction.ts";

const SECRET_NAME =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?($|_)|(^|_)(PASS|PAT|AUTH|COOKIE|DSN)($|_)|.PWD$/i;
const HARMLESS_NAME = /^GIT_CONFIG_KEY_|MAX_\w*TOKENS$/i;
const SECRET_IN_VALUE = /:\/\/[^\s/@]*:[^\s/@]+@|"api_?key"\s*:|authorization:/i;
/** These lead to programs outside that act for the user. */
const SOCKET_NAME =
  /SOCK(ET)?$|ASKPASS|_IPC_|^(GPG_AGENT_INFO|DBUS_\w+|DOCKER_HOST|(WAYLAND_)?DISPLAY|XAUTHORITY|TMUX|XDG_RUNTIME_DIR)$/;

/** Where each package manager is told to keep its downloads. */
const CACHE_VARIABLES = {
  XDG_CACHE_HOME: "xdg",
  npm_config_cache: "npm",
  npm_package_config_node_gyp_devdir: "node-gyp",
  PNPM_HOME: "pnpm",
  YARN_CACHE_FOLDER: "yarn",
  YARN_GLOBAL_FOLDER: "yarn-global",
  BUN_INSTALL_CACHE_DIR: "bun",
  COREPACK_HOME: "corepack",
  DENO_DIR: "deno",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  POETRY_CACHE_DIR: "poetry",
  CARGO_HOME: "cargo",
  GOPATH: "go",
  GOMODCACHE: "go-modules",
  GOCACHE: "go-build",
  GRADLE_USER_HOME: "gradle",
  COMPOSER_CACHE_DIR: "composer",
  NUGET_PACKAGES: "nuget",
};

/** The caller's variables that stay outside. `passed` are the agent's own key and those in `sandbox.env`. */
export function withheldVariables(env: Environment, passed: readonly string[]): string[] {
  const keyShapes = createRedactor([]);
  const isSecret = (name: string, value: string): boolean =>
    (SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)) ||
    SECRET_IN_VALUE.test(value) ||
    keyShapes.text(value) !== value;
  return Object.entries(env)
    .filter(([name, value]) => !passed.includes(name) && (isSecret(name, value) || SOCKET_NAME.test(name)))
    .map(([name]) => name);
}

/** Points package managers at the project's own cache, since the user's is read-only and is run outside. */
export function cacheVariables(cache: string, env: Environment): Environment {
  const moved = Object.entries(CACHE_VARIABLES).map(([name, folder]) => [name, join(cache, folder)]);
  const userCache = env.XDG_CACHE_HOME ?? join(env.HOME ?? "/", ".cache");
  // Browsers are large and already there, and reading them is enough.
  const browsers = process.platform === "linux" && {
    PLAYWRIGHT_BROWSERS_PATH: env.PLAYWRIGHT_BROWSERS_PATH ?? join(userCache, "ms-playwright"),
  };
  // With a new cache npm looks for its own update, so even `npm test` would ask for the registry.
  return { ...Object.fromEntries(moved), ...browsers, npm_config_update_notifier: "false" };
}
