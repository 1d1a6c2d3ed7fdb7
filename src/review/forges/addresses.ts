import type { ForgeConfig } from "../../contracts/settings.ts";
import type { Environment } from "../../core/environment.ts";

export interface Address {
  hostname: string;
  /** Empty for the usual one. */
  port: string;
  path: string;
  isSsh: boolean;
}

/** Takes `https://host/path`, `ssh://git@host/path` and `git@host:path`. A folder has no address. */
export function addressOf(remote: string): Address | undefined {
  const spelled = remote.replace(/^([^/:]+):(?!\/\/)\/?/, "ssh://$1/");
  if (!URL.canParse(spelled)) return undefined;
  const { protocol, hostname, port, pathname } = new URL(spelled);
  const path = pathname.replace(/^\/+|(\.git)?\/*$/g, "");
  const isSsh = !protocol.startsWith("http");
  return hostname && path.includes("/") ? { hostname: hostname.toLowerCase(), port, path, isSsh } : undefined;
}

const POLL_SECONDS = 60;

/** A name that merely looks like a forge's is sent no token. */
function namedForges(env: Environment): ForgeConfig[] {
  const at = (kind: ForgeConfig["kind"], host: string | undefined): ForgeConfig[] => {
    const url = host?.includes("://") ? host : `https://${host}`;
    return host && URL.canParse(url) ? [{ kind, url, poll_seconds: POLL_SECONDS }] : [];
  };
  return [
    ...at("github", "github.com"),
    ...at("github", env.GH_HOST),
    ...at("gitlab", "gitlab.com"),
    ...at("gitlab", env.GITLAB_HOST),
    ...at("gitea", "codeberg.org").map((forge) => ({ ...forge, token_env: "CODEBERG_TOKEN" })),
  ];
}

/** The repository's path on this forge, if the address leads there. */
export function pathOn({ url }: ForgeConfig, address: Address): string | undefined {
  const { hostname, port, pathname } = new URL(url);
  const hosts = address.isSsh ? [hostname, `ssh.${hostname}`, `altssh.${hostname}`] : [hostname, `www.${hostname}`];
  if (!hosts.includes(address.hostname) || (!address.isSsh && port !== address.port)) return undefined;
  const folder = pathname.replace(/^\/|\/$/g, "");
  if (folder && address.path.startsWith(`${folder}/`)) return address.path.slice(folder.length + 1);
  return !folder || address.isSsh ? address.path : undefined;
}

export function forgeAt(
  address: Address,
  configured: readonly ForgeConfig[],
  env: Environment,
): ForgeConfig | undefined {
  return [...configured, ...namedForges(env)].find((forge) => pathOn(forge, address));
}

export const gitHubAt = (host: string): ForgeConfig => ({
  kind: "github",
  url: `https://${host}`,
  poll_seconds: POLL_SECONDS,
});

/** The caller's variables for one forge's program: with its own token, and with none that belongs to another forge. */
export function environmentFor(forge: ForgeConfig, configured: readonly ForgeConfig[], env: Environment): Environment {
  const own = { ...env };
  for (const { token_env: variable } of configured) if (variable && variable !== forge.token_env) delete own[variable];
  const token = forge.token_env && env[forge.token_env];
  if (!token || forge.kind === "gitea") return own;
  return forge.kind === "gitlab"
    ? { ...own, GITLAB_TOKEN: token }
    : { ...own, GH_TOKEN: token, GH_ENTERPRISE_TOKEN: token };
}
