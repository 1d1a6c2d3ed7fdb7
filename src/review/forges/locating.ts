import type { Caller } from "../../contracts/pull-requests.ts";
import type { ForgeConfig } from "../../contracts/settings.ts";
import { pickEnvironment } from "../../core/environment.ts";
import { findExecutable } from "../../core/paths.ts";
import type { Remotes } from "../../projects/api.ts";
import type { ReviewDeps } from "../models.ts";
import { type Address, addressOf, environmentFor, forgeAt, gitHubAt, pathOn } from "./addresses.ts";
import { createClient } from "./client.ts";
import { gitea } from "./gitea.ts";
import { gitHub } from "./github.ts";
import { gitLab } from "./gitlab.ts";
import type { Forge, Repositories } from "./models.ts";
import { type Place, QUIET, throughProgram, withToken } from "./transports.ts";

export interface Located {
  forge: Forge;
  pollMs: number;
}

export function connectForge(config: ForgeConfig, repositories: Repositories, place: Place): Forge {
  const { kind, url, token_env: variable = "GITEA_TOKEN" } = config;
  const { host, hostname, protocol, pathname } = new URL(url);
  if (kind === "github") return gitHub(createClient(throughProgram("gh", host, place)), repositories);
  if (kind === "gitea") {
    return gitea(createClient(withToken(`${url.replace(/\/$/, "")}/api/v1`, variable, place)), repositories);
  }
  // Its --hostname takes no port or folder.
  const isPlain = url.replace(/\/$/, "") === `https://${hostname}`;
  const api = { GITLAB_API_HOST: `${host}${pathname}`.replace(/\/$/, ""), API_PROTOCOL: protocol.slice(0, -1) };
  const env = { ...place.env, ...(!isPlain && api) };
  return gitLab(createClient(throughProgram("glab", hostname, { ...place, env })), repositories);
}

/** What a program prints, if it is installed and succeeds. */
async function outputOf(command: string[], { runProgram, ...place }: Place): Promise<string> {
  if (!findExecutable(command[0] ?? "", place.env.PATH)) return "";
  const { exitCode, stdout } = await runProgram(command, place);
  return exitCode === 0 ? stdout : "";
}

async function identify(url: string, configured: readonly ForgeConfig[], place: Place) {
  let address: Address | undefined = addressOf(url);
  if (address?.isSsh && !forgeAt(address, configured, place.env)) {
    const settings = await outputOf(["ssh", "-G", "--", address.hostname], place);
    address = { ...address, hostname: /^hostname (\S+)$/m.exec(settings)?.[1] ?? address.hostname };
  }
  if (!address) return undefined;
  const known = forgeAt(address, configured, place.env);
  if (known) return { config: known, address };
  // A host that `gh` has a sign-in for is a GitHub Enterprise. A token in a variable would vouch for any host.
  const env = { ...pickEnvironment(place.env, (name) => !/^(GH|GITHUB)_\w*TOKEN$/.test(name)), ...QUIET };
  const isSignedIn = await outputOf(["gh", "auth", "token", `--hostname=${address.hostname}`], { ...place, env });
  return isSignedIn ? { config: gitHubAt(address.hostname), address } : undefined;
}

/** The forge that these remotes lead to, if they lead to one. It asks no host. */
export async function locateForge(
  { execution, userConfig }: ReviewDeps,
  project: string,
  { push, base }: Remotes,
  caller: Caller,
): Promise<Located | undefined> {
  const { forges } = userConfig();
  const place = { ...caller, cwd: project, runProgram: execution.processes.runProgram };
  async function firstKnown(urls: readonly string[]) {
    for (const url of new Set(urls)) {
      const found = await identify(url, forges, place);
      if (found) return found;
    }
    return undefined;
  }
  const from = await firstKnown(push.addresses);
  if (!from) return undefined;
  const { config } = from;
  const to = await firstKnown(base.addresses);
  const head = pathOn(config, from.address) ?? "";
  const repositories = { head, base: base.repository ?? (to && pathOn(config, to.address)) ?? head };
  const forge = connectForge(config, repositories, { ...place, env: environmentFor(config, forges, caller.env) });
  return { forge, pollMs: config.poll_seconds * 1000 };
}
