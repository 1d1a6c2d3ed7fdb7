import type { Dispatcher } from "undici";
import type { Environment } from "./environment.ts";
import { messageOf } from "./errors.ts";

const LOOPBACK = "localhost,127.0.0.1,[::1]";

/** A dispatcher that goes through the proxy which the environment names, and straight to this machine. */
export async function dispatcherFor(env: Environment, silenceMs: number): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import("undici");
  const variable = (name: string): string => env[name] ?? env[name.toUpperCase()] ?? "";
  const direct = variable("no_proxy");
  return new EnvHttpProxyAgent({
    httpProxy: variable("http_proxy"),
    httpsProxy: variable("https_proxy"),
    noProxy: direct === "*" ? direct : `${direct},${LOOPBACK}`,
    headersTimeout: silenceMs,
    bodyTimeout: silenceMs,
  });
}

/** `fetch` says only "fetch failed", and keeps the reason in the cause. */
export function reasonOf(error: unknown): string {
  return messageOf((error instanceof Error && error.cause) || error);
}
