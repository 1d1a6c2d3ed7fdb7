import type { IncomingHttpHeaders } from "node:http";
import { parse, serialize } from "cookie";
import * as oidc from "openid-client";
import type { TeamConfig } from "../../contracts/settings.ts";
import type { Environment } from "../../core/environment.ts";
import { GigaError, messageOf } from "../../core/errors.ts";
import { html, reportPage } from "../../core/html.ts";
import { render } from "../../core/messages/render.ts";
import { type Said, say } from "../../core/messages/say.ts";
import { fetchWith, reasonOf } from "../../core/network.ts";
import { resolveSecret } from "../../core/secrets.ts";
import { isPrivate, sha256 } from "../../core/security.ts";
import type { Service } from "../routers/route.ts";
import { sendText, type Writer } from "../routers/writer.ts";
import { redirect } from "../web/pages.ts";
import { bearerOf, type Gate } from "./access.ts";
import { requireCockpit } from "./browsers.ts";
import { SIGN_IN_SECONDS } from "./sign-ins.ts";

const SIGNED_IN = "__Host-gigaloom";
const SIGNING_IN = "__Host-gigaloom-attempt";
const COOKIE = { httpOnly: true, secure: true, path: "/" } as const;

const csrfTokenOf = (secret: string): string => sha256(`csrf ${secret}`);

function discover(
  issuer: string,
  clientId: string,
  secret: string | undefined,
  env: Environment,
): Promise<oidc.Configuration> {
  const url = new URL(issuer);
  if (!isPrivate(url)) {
    throw new GigaError("invalid_config", say("team.issuerNotHttps"));
  }
  const fetch = fetchWith(env, 0);
  const options: oidc.DiscoveryRequestOptions = {
    execute: url.protocol === "http:" ? [oidc.allowInsecureRequests] : [],
    [oidc.customFetch]: (address, init) => fetch(address, init as RequestInit),
  };
  return oidc
    .discovery(url, clientId, undefined, secret ? oidc.ClientSecretBasic(secret) : oidc.None(), options)
    .catch((error) => {
      throw new GigaError("invalid_config", say("team.issuerSilent", { issuer, reason: reasonOf(error) }));
    });
}

/** No script runs here to read the Cockpit's language, so the browser's first choice counts. */
function refusalPage({ "accept-language": wanted }: IncomingHttpHeaders, problem: Said): Writer {
  const language = wanted?.startsWith("ru") ? "ru" : "en";
  const words = (said: Said): string => render(said, language).message;
  const body = html`<p>${words(problem)}</p><p><a href="/sign-in">${words(say("team.signInAgain"))}</a></p>`;
  return sendText("text/html; charset=utf-8", reportPage(words(say("team.refusalTitle")), body, language), 403);
}

/** Lets in people who signed in with OpenID Connect, and workers. The owner's token and cookies do not work here. */
export async function teamGate(
  { signIns, execution, environment }: Service,
  team: TeamConfig & Record<"origin" | "issuer" | "client_id", string>,
): Promise<Gate> {
  const env = await environment.get();
  const provider = await discover(
    team.issuer,
    team.client_id,
    team.client_secret && (await resolveSecret(team.client_secret, env)),
    env,
  );
  const { origin, host } = new URL(team.origin);

  async function begin(): Promise<Writer> {
    const verifier = oidc.randomPKCECodeVerifier();
    const state = oidc.randomState();
    const challenge = {
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    };
    const url = oidc.buildAuthorizationUrl(provider, {
      redirect_uri: `${origin}/sign-in`,
      scope: "openid email",
      state,
      ...challenge,
    });
    // Lax, because the browser comes back from the provider's site.
    return redirect(
      url.href,
      serialize(SIGNING_IN, `${verifier}.${state}`, { ...COOKIE, sameSite: "lax", maxAge: 600 }),
    );
  }

  async function complete(url: URL, headers: IncomingHttpHeaders): Promise<Writer> {
    const [pkceCodeVerifier, expectedState] = parse(headers.cookie ?? "")[SIGNING_IN]?.split(".") ?? [];
    if (!pkceCodeVerifier || !expectedState) return refusalPage(headers, say("team.signInNotBegun"));
    const tokens = await oidc.authorizationCodeGrant(provider, url, {
      pkceCodeVerifier,
      expectedState,
      idTokenExpected: true,
    });
    const claims = tokens.claims();
    const subject = claims?.sub ?? "";
    const { email, email_verified } = claims?.email
      ? claims
      : await oidc.fetchUserInfo(provider, tokens.access_token, subject);
    const names = [...(email_verified === true && typeof email === "string" ? [email.toLowerCase()] : []), subject];
    const secret = signIns.admit(names);
    if (!secret) return refusalPage(headers, say("team.notMember", { name: names[0] }));
    return redirect(
      `/#csrf=${csrfTokenOf(secret)}`,
      serialize(SIGNED_IN, secret, { ...COOKIE, sameSite: "strict", maxAge: SIGN_IN_SECONDS }),
    );
  }

  return {
    foreignHeader: (headers) => {
      if (headers.host?.toLowerCase() !== host) return "Host";
      return (headers.origin ?? origin) !== origin ? "Origin" : undefined;
    },
    identify(request) {
      const name = request.headers.authorization && execution.remote.cluster.workers.withToken(bearerOf(request));
      if (name) return { kind: "worker", name };
      const secret = parse(request.headers.cookie ?? "")[SIGNED_IN] ?? "";
      const user = signIns.recognize(secret);
      if (user && requireCockpit(request, csrfTokenOf(secret))) return user;
      throw new GigaError("unauthorized", say("team.noSignIn", { origin }));
    },
    signIn({ url = "", headers }) {
      const address = new URL(url, origin);
      if (!address.search) return begin();
      return complete(address, headers).catch((error) =>
        refusalPage(headers, say("team.signInFailed", { reason: messageOf(error) })),
      );
    },
  };
}
