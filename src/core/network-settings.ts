import { type Environment, pickEnvironment } from "./environment.ts";
import { GigaError } from "./errors.ts";
import { say } from "./messages/say.ts";

const NETWORK_VARIABLE =
  /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|NODE_USE_(ENV_PROXY|SYSTEM_CA)|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE)$/i;
const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];
const LOOPBACK = ["localhost", "127.0.0.1"];

export const AUTHORITY_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"];

/** How to reach other machines. An empty proxy means a direct connection. */
export interface NetworkSettings {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
  /** Files of certificate authorities that are trusted besides the usual ones. */
  authorities: string[];
}

const eitherCase = (env: Environment, name: string): string => env[name.toLowerCase()] || env[name] || "";

function directHosts(env: Environment): string {
  const listed = eitherCase(env, "NO_PROXY");
  if (listed === "*") return listed;
  return [...new Set([...listed.split(/[\s,]+/).filter(Boolean), ...LOOPBACK])].join();
}

function proxyIn(env: Environment, name: string): string {
  const value = eitherCase(env, name).trim();
  const url = value === "" || value.includes("://") ? value : `http://${value}`;
  if (url === "" || URL.canParse(url)) return url;
  // The value is left out, since it may hold a password.
  throw new GigaError("invalid_config", say("input.notAddress", { name }));
}

export function networkSettingsOf(env: Environment): NetworkSettings {
  const direct = directHosts(env);
  return {
    httpProxy: proxyIn(env, "HTTP_PROXY"),
    httpsProxy: proxyIn(env, "HTTPS_PROXY"),
    noProxy: direct === "*" ? direct : `${direct},[::1]`,
    authorities: AUTHORITY_VARIABLES.flatMap((name) => env[name] || []),
  };
}

/** The variables that name proxies and certificate authorities, for a program that gets little else. */
export function networkVariables(env: Environment): Environment {
  return pickEnvironment(env, (name) => NETWORK_VARIABLE.test(name));
}

/** Keeps a program's requests to this machine, such as to the gateway or an MCP relay, away from the proxy. */
export function withDirectLoopback(env: Environment): Environment {
  if (!PROXY_VARIABLES.some((name) => eitherCase(env, name))) return env;
  const direct = directHosts(env);
  return { ...env, NO_PROXY: direct, no_proxy: direct };
}
