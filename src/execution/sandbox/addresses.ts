import type { Environment } from "../../core/environment.ts";
import type { Address, Passage } from "./models.ts";

const DEFAULT_PORTS: Record<string, number> = { "http:": 80, "https:": 443 };

export const isLoopback = (host: string): boolean => ["localhost", "127.0.0.1", "::1"].includes(host);

/** Where a URL leads. Its host is in the one spelling that a connection and a rule both use. */
export function addressOf(text: string): Address | undefined {
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  const port = Number(url.port) || DEFAULT_PORTS[url.protocol];
  // Only for a scheme that it knows does the parser fold letter case and odd forms of an IP address.
  const asHttp = `http://${url.hostname}`;
  if (!port || !URL.canParse(asHttp)) return undefined;
  const host = new URL(asHttp).hostname.replace(/^\[|\]$|\.$/g, "");
  return /^[\w.:-]+$/.test(host) ? { host, port } : undefined;
}

/** `HOST:PORT`, as an approval shows it. Loopback has one name, so that one answer covers all its spellings. */
export function nameOf({ host, port }: Address): string {
  if (isLoopback(host)) return `127.0.0.1:${port}`;
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

function isExempt({ host, port }: Address, exemptions: string): boolean {
  return exemptions.split(/[\s,]+/).some((entry) => {
    const name = entry.toLowerCase().replace(/^\*?\./, "");
    return entry === "*" || name === host || name === `${host}:${port}` || (name !== "" && host.endsWith(`.${name}`));
  });
}

/** The user's own proxy for an address. A tunnel does not say what it carries, so there the port decides. */
export function upstreamProxy(env: Environment, address: Address, passage: Passage): URL | undefined {
  if (isLoopback(address.host) || isExempt(address, env.no_proxy ?? env.NO_PROXY ?? "")) return undefined;
  const plain = env.http_proxy || env.HTTP_PROXY;
  const proxy = passage === "http" || address.port === 80 ? plain : env.https_proxy || env.HTTPS_PROXY || plain;
  if (!proxy) return undefined;
  return new URL(proxy.includes("://") ? proxy : `http://${proxy}`);
}
