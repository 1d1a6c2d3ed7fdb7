import { readFileSync, statSync } from "node:fs";
import type { Dispatcher } from "undici";
import type { Environment } from "./environment.ts";
import { messageOf, Reason, systemCodeOf } from "./errors.ts";
import { type Message, say } from "./messages/say.ts";
import { type NetworkSettings, networkSettingsOf } from "./network-settings.ts";

const MAX_DISPATCHERS = 50;
const UNTRUSTED_CERTIFICATE = /SELF_SIGNED_CERT|UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)|^CERT_UNTRUSTED$/;
const PROXY_REFUSAL = /^Proxy (?:response \((\d+)\)|Authentication Required \((\d+)\))/;

const dispatchers = new Map<string, Promise<Dispatcher>>();

async function createDispatcher({ authorities, ...proxies }: NetworkSettings, silenceMs: number): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import("undici");
  const { createSecureContext, rootCertificates } = await import("node:tls");
  const own = authorities.map((path) => readFileSync(path, "utf8"));
  const tls = own.length > 0 ? { secureContext: createSecureContext({ ca: [...rootCertificates, ...own] }) } : {};
  return new EnvHttpProxyAgent({
    ...proxies,
    connect: tls,
    proxyTls: tls,
    // Most proxies open a tunnel to port 443 only.
    proxyTunnel: false,
    headersTimeout: silenceMs,
    bodyTimeout: silenceMs,
  });
}

/** Requests with the same settings share their connections. As in Node, an authority's file that is missing is passed over. */
export function dispatcherFor(settings: NetworkSettings, silenceMs: number): Promise<Dispatcher> {
  const changed = settings.authorities.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs);
  const key = JSON.stringify([settings, changed, silenceMs]);
  const known = dispatchers.get(key);
  if (known) return known;
  if (dispatchers.size >= MAX_DISPATCHERS) dispatchers.clear();
  const authorities = settings.authorities.filter((_, index) => changed[index] !== undefined);
  const created = createDispatcher({ ...settings, authorities }, silenceMs);
  dispatchers.set(key, created);
  created.catch(() => dispatchers.delete(key));
  return created;
}

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** A `fetch` that uses the environment's proxy and certificate authorities. A `silenceMs` of 0 waits for ever. */
export function fetchWith(env: Environment, silenceMs: number): Fetch {
  return async (url, init) => {
    const dispatcher = await dispatcherFor(networkSettingsOf(env), silenceMs);
    // Libraries test an answer with `instanceof Response`, so this is Node's own `fetch`, whose types are older.
    return fetch(url, Object.assign({}, init, { dispatcher }) as RequestInit);
  };
}

/** `fetch` says only "fetch failed", and keeps the reason in the cause. */
function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** Why a request failed, as the end of a sentence. A proxy's or a certificate's fault names the variable to mend. */
export function reasonOf(error: unknown): Message {
  if (error instanceof Reason) return error.why;
  const cause = rootCause(error);
  const code = systemCodeOf(cause) ?? "";
  const message = messageOf(cause) || code;
  if (UNTRUSTED_CERTIFICATE.test(code)) {
    return say("system.untrustedCertificate");
  }
  const status = PROXY_REFUSAL.exec(message)?.slice(1).find(Boolean);
  if (status === "407") return say("system.proxyWantsLogin");
  return status ? say("system.proxyRefused", { status }) : { message };
}
