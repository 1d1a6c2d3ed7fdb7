import { join } from "node:path";
import * as z from "zod";
import { type LoginSupport, RENEW_AHEAD_MS } from "../../../contracts/logins.ts";
import type { Environment } from "../../../core/environment.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { fetchWith } from "../../../core/network.ts";
import { overwriteJson } from "../../sdk/logins.ts";
import { foldersOf } from "./folders.ts";

/**
 * OpenCode renews only inside a model request, after the token has expired, and with no lock. So these logins are
 * renewed here, as OpenCode would do it and a little earlier. It rereads its file for every request.
 */
const ISSUERS = new Map([
  ["openai", { url: "https://auth.openai.com/oauth/token", client: "app_EMoamEEZ73f0CkXaXp7hrann" }],
  ["xai", { url: "https://auth.x.ai/oauth2/token", client: "b1a00492-073a-47ea-816f-4c329264a828" }],
]);
const SILENCE_MS = 40_000;

const Logins = z.record(z.string(), z.unknown());
// A login that never expires, such as Copilot's, can have its only token in `refresh`.
const Expiring = z
  .looseObject({ type: z.literal("oauth"), access: z.string(), refresh: z.string(), expires: z.number().positive() })
  .refine(({ access, refresh }) => access !== refresh);
type Expiring = z.infer<typeof Expiring>;
const Grant = z.object({
  access_token: z.string(),
  refresh_token: z.string().optional(),
  expires_in: z.number().default(3600),
});

const fileOf = (env: Environment): string => join(foldersOf(env).data, "auth.json");

const loginsOf = (env: Environment): Record<string, unknown> =>
  Logins.parse(JSON.parse(readTextIfPresent(fileOf(env)) ?? "{}"));

function expiringIn(logins: Record<string, unknown>): [string, Expiring][] {
  return Object.entries(logins).flatMap(([provider, saved]) => {
    const login = Expiring.safeParse(saved).data;
    return login ? [[provider, login]] : [];
  });
}

async function renewOne(env: Environment, provider: string, login: Expiring): Promise<"refused" | undefined> {
  const issuer = ISSUERS.get(provider);
  if (!issuer || login.expires > Date.now() + RENEW_AHEAD_MS) return undefined;
  const body = new URLSearchParams({
    grant_type: "refresh_token",
    refresh_token: login.refresh,
    client_id: issuer.client,
  });
  const answer = await fetchWith(env, SILENCE_MS)(issuer.url, { method: "POST", body });
  if ([400, 401, 403].includes(answer.status)) return "refused";
  const { access_token: access, refresh_token: refresh = login.refresh, expires_in } = Grant.parse(await answer.json());
  const logins = loginsOf(env);
  // The user may have signed out, or in anew, meanwhile.
  if (Expiring.safeParse(logins[provider]).data?.refresh !== login.refresh) return undefined;
  logins[provider] = { ...login, access, refresh, expires: Date.now() + expires_in * 1000 };
  overwriteJson(fileOf(env), JSON.stringify(logins, null, 2));
  return undefined;
}

export const opencodeLogin: LoginSupport = {
  file: fileOf,
  async read({ env }) {
    const logins = loginsOf(env);
    const expiring = expiringIn(logins);
    const stripped = expiring.map(([provider, login]) => [provider, { ...login, refresh: "" }]);
    return {
      lent: JSON.stringify({ ...logins, ...Object.fromEntries(stripped) }),
      expiresAt: Math.min(...expiring.flatMap(([provider, { expires }]) => (ISSUERS.has(provider) ? expires : []))),
    };
  },
  async renew({ env }) {
    const renewals = expiringIn(loginsOf(env)).map(([provider, login]) => renewOne(env, provider, login));
    const endings = await Promise.all(renewals.map((renewal) => renewal.catch(() => undefined)));
    return endings.find(Boolean);
  },
};
