import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Harness } from "../../contracts/harness.ts";
import type { Environment } from "../../core/environment.ts";
import { whyOf } from "../../core/errors.ts";
import { joined, say } from "../../core/messages/say.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import { AUTHORITY_VARIABLES, networkSettingsOf } from "../../core/network-settings.ts";
import { findExecutable } from "../../core/paths.ts";
import { type Diagnosis, examine, failed, fine, type Verdict } from "./findings.ts";

const PATIENCE_MS = 10_000;

function checkAuthority(path: string): Verdict {
  try {
    return fine(new X509Certificate(readFileSync(path, "utf8")).subject.replaceAll("\n", ", "));
  } catch (error) {
    return {
      level: "error",
      ...say("doctor.noCertificate", { path, cause: whyOf(error) }),
    };
  }
}

/** Any answer will do, since the request carries no key. */
async function checkReach(origin: string, env: Environment): Promise<Verdict> {
  const { httpProxy, httpsProxy } = networkSettingsOf(env);
  const proxy = httpsProxy || httpProxy;
  try {
    const options = { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) } as const;
    await fetchWith(env, PATIENCE_MS)(origin, options);
    return fine(say("doctor.answers", { origin }));
  } catch (error) {
    const advice = proxy ? say("doctor.checkProxy", { host: new URL(proxy).host }) : say("doctor.checkConnection");
    return { level: "warning", ...joined([say("doctor.unreachable", { origin, reason: reasonOf(error) }), advice]) };
  }
}

/** A list of agents that cannot be read is a finding of its own, and no fault of the network. */
function readable(harnesses: () => Harness[]): Harness[] {
  try {
    return harnesses();
  } catch {
    return [];
  }
}

/** A way of signing in that the sandbox cannot follow names no address. */
function modelEndpointOf({ sandbox }: Harness, env: Environment): string[] {
  try {
    return (sandbox?.modelAccess?.(env, null) ?? []).flatMap(({ endpoints = [] }) => endpoints).slice(0, 1);
  } catch {
    return [];
  }
}

function modelOrigins(harnesses: readonly Harness[], env: Environment): string[] {
  const installed = harnesses.filter(({ command: [program] }) => program && findExecutable(program, env.PATH));
  const endpoints = installed.flatMap((harness) => modelEndpointOf(harness, env));
  return [...new Set(endpoints.filter((url) => URL.canParse(url)).map((url) => new URL(url).origin))];
}

/** Where a proxy or an authority is set, tries it on the way to each installed agent's model. */
export async function examineNetwork(harnesses: () => Harness[], env: Environment): Promise<Diagnosis[]> {
  try {
    const { httpProxy, httpsProxy, authorities } = networkSettingsOf(env);
    if (!httpProxy && !httpsProxy && authorities.length === 0) return [];
    const named = AUTHORITY_VARIABLES.filter((name) => env[name]);
    return await Promise.all([
      ...named.map((name) => examine(name, () => checkAuthority(env[name] ?? ""))),
      ...modelOrigins(readable(harnesses), env).map((origin) => examine("network", () => checkReach(origin, env))),
    ]);
  } catch (error) {
    return [failed("network", error)];
  }
}
