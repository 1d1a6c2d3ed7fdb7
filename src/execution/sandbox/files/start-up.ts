import { join } from "node:path";
import type { Environment } from "../../../core/environment.ts";

const IN_HOME = [
  ".ssh",
  ".gnupg",
  ".profile",
  ".bashrc",
  ".bash_profile",
  ".bash_login",
  ".zshrc",
  ".zshenv",
  ".zprofile",
  ".gitconfig",
];
const IN_CONFIG = ["fish", "git", "systemd", "autostart"];

/** What a shell, ssh, git or the desktop runs or obeys later, outside. No rule makes these writable. */
export function startUpFiles(env: Environment): string[] {
  const home = env.HOME ?? "/";
  const configs = [join(home, ".config"), env.XDG_CONFIG_HOME ?? []].flat();
  const inConfig = configs.flatMap((config) => IN_CONFIG.map((name) => join(config, name)));
  return [...IN_HOME.map((name) => join(home, name)), ...inConfig];
}
