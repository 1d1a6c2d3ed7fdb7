import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { makeCertificates } from "./company-network.ts";

const HOSTS = [
  "auth.openai.com",
  "chatgpt.com",
  "api.anthropic.com",
  "platform.claude.com",
  "oauth2.googleapis.com",
  "cloudcode-pa.googleapis.com",
];
const HOUR_S = 3600;
// A refusal then overtakes the grant, which is the order in which agents that race sign each other out.
const GRANT_MS = 300;

export const ACCOUNT = "made-up-account";

function jwt(claims: object): string {
  const about = { chatgpt_account_id: ACCOUNT, chatgpt_plan_type: "plus", chatgpt_user_id: "made-up-user" };
  const parts = [{ alg: "none" }, { ...claims, email: "user@example.com", "https://api.openai.com/auth": about }, "-"];
  return parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
}

function certificateFor(root: string, hosts: string[]) {
  const { authority } = makeCertificates(root);
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "hosts.key"];
  const issuer = ["-CA", "authority.pem", "-CAkey", "authority.key", "-subj", "/CN=hosts", "-out", "hosts.pem"];
  const names = ["-addext", "basicConstraints=CA:FALSE", "-addext", `subjectAltName=DNS:${hosts.join(",DNS:")}`];
  execFileSync("openssl", ["req", "-x509", ...key, ...issuer, ...names], { cwd: dirname(authority), stdio: "pipe" });
  const read = (name: string) => readFileSync(join(dirname(authority), name));
  return { authority, tls: { cert: read("hosts.pem"), key: read("hosts.key") } };
}

/**
 * The vendors' sign-in and model hosts, on loopback, behind a proxy that leads nowhere else. It knows one login.
 * A refresh token works once, except at Google. At Anthropic a renewal also ends the access token before it.
 */
export async function startSignIn(root: string, modelUrl: string, otherHosts: string[] = []) {
  const hosts = [...HOSTS, ...otherHosts];
  const { authority, tls } = certificateFor(root, hosts);
  const events = new EventEmitter();
  const accepted = new Map<string, number>();
  // `seen` has each request's host and authorization.
  const state = { renewals: 0, refusedRenewals: 0, isDown: false, seen: [] as string[], tokens: [] as string[] };
  let refreshToken = "";
  let held: Promise<unknown> | undefined;

  function issue(seconds: number, { rotates = true } = {}) {
    const expiresAt = Date.now() + seconds * 1000;
    const access = jwt({ exp: Math.floor(expiresAt / 1000), jti: state.tokens.length });
    if (rotates) refreshToken = `made-up-refresh-${state.tokens.length}`;
    accepted.set(access, expiresAt);
    state.tokens.push(access, refreshToken);
    return { access, refresh: refreshToken, expiresAt };
  }

  async function renew(host: string, body: string): Promise<[number, object]> {
    if (state.isDown) return [503, { error: "temporarily_unavailable" }];
    const given = body.startsWith("{")
      ? JSON.parse(body).refresh_token
      : new URLSearchParams(body).get("refresh_token");
    if (given !== refreshToken) {
      state.refusedRenewals++;
      return [400, { error: host === "auth.openai.com" ? { code: "refresh_token_reused" } : "invalid_grant" }];
    }
    if (host === "platform.claude.com") accepted.clear();
    const { access, refresh } = issue(HOUR_S, { rotates: host !== "oauth2.googleapis.com" });
    state.renewals++;
    events.emit("renewal");
    await (held ?? sleep(GRANT_MS));
    const scope = "user:inference user:profile";
    return [200, { access_token: access, id_token: access, refresh_token: refresh, expires_in: HOUR_S, scope }];
  }

  /** Google's Code Assist wraps Gemini's own requests and answers. */
  async function codeAssist(method: string, body: string, response) {
    if (method !== "streamGenerateContent") {
      return response.end(JSON.stringify({ currentTier: { id: "standard-tier" }, cloudaicompanionProject: "made-up" }));
    }
    const { model, request: inner } = JSON.parse(body);
    const answer = await fetch(`${modelUrl}/v1beta/models/${model}:${method}`, {
      method: "POST",
      body: JSON.stringify(inner),
    });
    response.end((await answer.text()).replace(/^data: (.*)$/gm, 'data: {"response":$1}'));
  }

  const front = createSecureServer(tls, async (incoming, response) => {
    const { url, method, headers } = incoming;
    const path = url.split("?")[0];
    const send = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const body = await text(incoming).catch(() => "");
    state.seen.push(`${headers.host} ${headers.authorization}`);
    if (path.endsWith("/token")) return send(...(await renew(headers.host, body)));
    if (!(accepted.get(headers.authorization?.replace("Bearer ", "")) > Date.now())) {
      return send(401, { type: "error", error: { type: "authentication_error", message: "OAuth token has expired" } });
    }
    if (path.endsWith("/accounts/check")) {
      const account = {
        id: ACCOUNT,
        workspace_backend_origin: "https://chatgpt.com",
        account_routing_override: "NO_CONSTRAINT",
      };
      return send(200, { accounts: [account] });
    }
    if (path === "/api/oauth/profile") {
      const account = { uuid: ACCOUNT, email: "user@example.com", created_at: "2026-01-01T00:00:00Z" };
      return send(200, {
        account,
        organization: { uuid: ACCOUNT, organization_type: "claude_max", billing_type: "none" },
      });
    }
    if (path === "/tokeninfo") return send(200, { expires_in: HOUR_S, scope: "made-up" });
    if (path.startsWith("/v1internal:")) return codeAssist(path.split(":")[1], body, response);
    if (method !== "POST" || !/\/(responses|messages)$/.test(path)) return send(404, {});
    const outgoing = request(new URL(url, modelUrl), { method }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    outgoing.on("error", () => response.destroy()).end(body);
  });
  front.on("upgrade", (_, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\nContent-Length: 0\r\n\r\n"));

  const proxy = createServer((_, response) => response.writeHead(403).end());
  proxy.on("connect", ({ url }, socket) => {
    socket.on("error", () => {});
    if (!hosts.includes(url.replace(/:443$/, ""))) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 Connected\r\n\r\n");
    front.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());

  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return Object.assign(state, {
    env: { HTTPS_PROXY: address, NODE_EXTRA_CA_CERTS: authority, SSL_CERT_FILE: authority },
    /** A new login, whose access token lasts this long. */
    issue,
    /** Ends the access tokens so far, as time would. */
    expire(except?: string) {
      for (const token of accepted.keys()) if (token !== except) accepted.delete(token);
    },
    /** Resolves when a refresh token has been spent, and before the answer is sent. */
    nextRenewal: () => once(events, "renewal"),
    /** Keeps back the answers to renewals, until the function that it gives is called. */
    holdGrants() {
      held = once(events, "release");
      return () => void events.emit("release");
    },
    refreshToken: () => refreshToken,
    accessToken: () => [...accepted.keys()].at(-1),
  });
}
