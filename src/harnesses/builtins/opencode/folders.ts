import { join } from "node:path";
import type { Environment } from "../../../core/environment.ts";

export function foldersOf(env: Environment): Record<"config" | "data" | "state" | "cacheRoot", string> {
  const home = env.HOME ?? "/";
  return {
    config: join(env.XDG_CONFIG_HOME ?? join(home, ".config"), "opencode"),
    data: join(env.XDG_DATA_HOME ?? join(home, ".local", "share"), "opencode"),
    state: join(env.XDG_STATE_HOME ?? join(home, ".local", "state"), "opencode"),
    cacheRoot: env.XDG_CACHE_HOME ?? join(home, ".cache"),
  };
}
