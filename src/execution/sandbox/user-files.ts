import { join } from "node:path";
import type { Environment } from "../../core/environment.ts";
import { readTextIfPresent } from "../../core/files.ts";

const CREDENTIALS_IN_HOME = [
  ".ssh",
  ".gnupg",
  ".password-store",
  ".netrc",
  ".git-credentials",
  ".git-credential-cache",
  ".aws",
  ".azure",
  ".oci",
  ".kube",
  ".docker",
  ".terraform.d",
  ".terraformrc",
  ".vault-token",
  ".pgpass",
  ".my.cnf",
  ".npmrc",
  ".yarnrc",
  ".yarnrc.yml",
  ".bunfig.toml",
  ".pypirc",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".gem/credentials",
  ".bundle/config",
  ".m2/settings.xml",
  ".gradle/gradle.properties",
  ".composer/auth.json",
  ".cache/huggingface/token",
  ".local/share/keyrings",
  ".bash_history",
  ".zsh_history",
  ".mozilla",
  ".gigaloom",
];
const CREDENTIALS_IN_CONFIG = [
  "gh",
  "hub",
  "glab-cli",
  "git/credentials",
  "github-copilot",
  "gcloud",
  "doctl",
  "op",
  "rclone",
  "containers/auth.json",
  "composer/auth.json",
  "pypoetry/auth.toml",
  "google-chrome",
  "chromium",
];
/** Each of these moves one of the files above. */
const CREDENTIAL_VARIABLES = [
  "AWS_SHARED_CREDENTIALS_FILE",
  "AZURE_CONFIG_DIR",
  "CLOUDSDK_CONFIG",
  "DOCKER_CONFIG",
  "GH_CONFIG_DIR",
  "GNUPGHOME",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "KUBECONFIG",
  "NETRC",
];
const START_UP_FILES = [
  ".profile",
  ".bashrc",
  ".bash_profile",
  ".bash_login",
  ".zshrc",
  ".zshenv",
  ".zprofile",
  ".gitconfig",
];
const START_UP_IN_CONFIG = ["fish", "git", "systemd", "autostart"];

function inHome(env: Environment, names: readonly string[], configNames: readonly string[]): string[] {
  const home = env.HOME ?? "/";
  const configs = new Set([join(home, ".config"), env.XDG_CONFIG_HOME ?? join(home, ".config")]);
  const inConfig = [...configs].flatMap((config) => configNames.map((name) => join(config, name)));
  return [...names.map((name) => join(home, name)), ...inConfig];
}

/** The usual places of keys and logins. */
export function credentialFiles(env: Environment): string[] {
  const moved = CREDENTIAL_VARIABLES.flatMap((name) => env[name]?.split(":") ?? []).filter((path) =>
    path.startsWith("/"),
  );
  return [...inHome(env, CREDENTIALS_IN_HOME, CREDENTIALS_IN_CONFIG), ...moved];
}

/** What a shell, git or the desktop runs or obeys later, outside. */
export function startUpFiles(env: Environment): string[] {
  return inHome(env, START_UP_FILES, START_UP_IN_CONFIG);
}

/** The lines of an `.npmrc` that say which registry to use, without any that sign in to it. */
export function registriesIn(npmrc: string): string {
  const lines = (readTextIfPresent(npmrc) ?? "").split(/\r?\n/);
  return lines.filter((line) => /^\s*(@[\w.-]+:)?registry\s*=[^@]*$/.test(line)).join("\n");
}
