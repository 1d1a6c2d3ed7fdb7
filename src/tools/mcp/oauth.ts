import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { auth, type OAuthClientProvider, type OAuthDiscoveryState } from "@modelcontextprotocol/client";
import type { McpServer } from "../../contracts/extensions.ts";
import { abortable, deferred } from "../../core/concurrency.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, Reason } from "../../core/errors.ts";
import { reportPage } from "../../core/html.ts";
import { joined, say } from "../../core/messages/say.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import { newToken, tokensMatch } from "../../core/security.ts";
import type { Login, Logins } from "./logins.ts";

const PATIENCE_MS = 5 * 60 * 1000;

function providerFor(login: Login, save: () => void, onRedirect: (url: URL) => void = () => {}): OAuthClientProvider {
  let verifier = "";
  let discovered: OAuthDiscoveryState | undefined;
  return {
    redirectUrl: login.redirectUrl,
    clientMetadata: {
      client_name: "GigaLoom",
      redirect_uris: [login.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => login.client,
    saveClientInformation: (client) => void Object.assign(login, { client }),
    tokens: () => login.tokens,
    saveTokens(tokens) {
      login.tokens = tokens;
      save();
    },
    // A refused refresh then ends as "sign in again".
    invalidateCredentials: () => void Object.assign(login, { tokens: undefined }),
    redirectToAuthorization: onRedirect,
    saveCodeVerifier(given) {
      verifier = given;
    },
    codeVerifier: () => verifier,
    // The code then goes only to the authority that the user was sent to.
    saveDiscoveryState(given) {
      discovered = given;
    },
    discoveryState: () => discovered,
  };
}

/** Sends the saved token, and renews it when the server refuses it. */
export function savedLogin(server: McpServer, logins: Logins): OAuthClientProvider | undefined {
  const login = logins.read(server);
  return login && providerFor(login, () => logins.write(server.name, login));
}

export async function beginSignIn(
  { name, url: serverUrl }: McpServer,
  logins: Logins,
  env: Environment,
  clientId?: string,
): Promise<string> {
  const failure = (cause: unknown): GigaError =>
    new GigaError("mcp_signed_out", say("mcp.signInFailed", { name, reason: reasonOf(cause) }));
  if (!serverUrl) {
    throw new GigaError("invalid_input", say("mcp.hasNoSignIn", { name }));
  }
  const fetchFn = fetchWith(env, PATIENCE_MS);
  const state = newToken();
  const done = deferred();
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const timer = setTimeout(() => done.reject(failure(new Reason(say("mcp.nobodySignedIn")))), PATIENCE_MS).unref();
  done.promise.catch(() => {}).finally(() => clearTimeout(timer) ?? listener.close());
  const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
  const login: Login = { url: serverUrl, redirectUrl, client: clientId ? { client_id: clientId } : undefined };
  let address: URL | undefined;
  const provider = {
    ...providerFor(
      login,
      () => logins.write(name, login),
      (url) => {
        address = url;
      },
    ),
    state: () => state,
  };

  listener.on("request", async (request, response) => {
    const query = new URLSearchParams(request.url?.split("?")[1]);
    if (!tokensMatch(query.get("state") ?? "", state)) return void response.writeHead(404).end();
    const authorizationCode = query.get("code");
    const iss = query.get("iss");
    const exchange = authorizationCode
      ? auth(provider, { serverUrl, authorizationCode, fetchFn, ...(iss && { iss }) })
      : Promise.reject(new Reason(joined([query.get("error") ?? say("mcp.noCodeCameBack")])));
    const problem = await exchange.then(() => undefined, failure);
    response
      .writeHead(200, { "content-type": "text/html; charset=utf-8", connection: "close" })
      .end(reportPage(problem?.message ?? `Signed in to ${name}`, "You can close this tab."));
    if (problem) done.reject(problem);
    else done.resolve();
  });

  try {
    await abortable(auth(provider, { serverUrl, fetchFn }), AbortSignal.timeout(30_000));
    // It goes to a browser, where another scheme could run a script or a program.
    if (!address || !/^https?:$/.test(address.protocol)) throw new Reason(say("mcp.noSignInPage"));
  } catch (error) {
    done.resolve();
    throw failure(error);
  }
  logins.track(name, done.promise);
  return address.href;
}
