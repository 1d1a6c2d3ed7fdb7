import { join } from "node:path";
import * as z from "zod";
import type { LoginSupport, Outside, SavedLogin } from "../../../contracts/logins.ts";
import type { Environment } from "../../../core/environment.ts";
import { parseJson } from "../../../core/json-codec.ts";
import type { RpcPeer } from "../../sdk/json-rpc.ts";
import { readOwnSettings } from "../../sdk/own-settings.ts";
import { AuthStatus, type LentLogin } from "./app-server/protocol.ts";
import { openServer } from "./app-server/server.ts";
import { codexHome } from "./install-target.ts";
import { codexSettings } from "./settings.ts";

const Saved = z.object({
  auth_mode: z.literal("chatgpt").nullish(),
  OPENAI_API_KEY: z.string().nullish(),
  tokens: z.object({ access_token: z.string(), account_id: z.string().nullish() }),
});
const Claims = z.object({
  exp: z.number().optional(),
  "https://api.openai.com/auth": z.object({ chatgpt_account_id: z.string().optional() }).optional(),
});

const fileOf = (env: Environment): string => join(codexHome(env), "auth.json");

const usesKeyring = (env: Environment): boolean =>
  ["keyring", "auto"].includes(codexSettings(env).cli_auth_credentials_store ?? "file");

/** A file without a mode is from an older Codex, in which a key wins. */
function tokensInFile(env: Environment): z.infer<typeof Saved>["tokens"] | undefined {
  const saved = readOwnSettings(fileOf(env), JSON.parse, Saved);
  return saved?.auth_mode || !saved?.OPENAI_API_KEY ? saved?.tokens : undefined;
}

/** Whether its runs borrow the login. A key in a file is never renewed, so they read that themselves. */
export const isLent = (env: Environment): boolean => usesKeyring(env) || tokensInFile(env) !== undefined;

const savedAs = (login: LentLogin, expiresAt = Infinity): SavedLogin => ({ lent: JSON.stringify(login), expiresAt });

function chatgptLogin(accessToken: string, account?: string | null): SavedLogin {
  const payload = Buffer.from(accessToken.split(".")[1] ?? "", "base64url").toString();
  const claims = Claims.safeParse(parseJson(payload)).data;
  const chatgptAccountId = account ?? claims?.["https://api.openai.com/auth"]?.chatgpt_account_id ?? "";
  return savedAs({ type: "chatgptAuthTokens", accessToken, chatgptAccountId }, claims?.exp && claims.exp * 1000);
}

/** A Codex that only looks after the saved login. It renews one that is about to expire without being told to. */
async function startOwnCodex(outside: Outside): Promise<RpcPeer> {
  const { peer } = await openServer({
    agent: { name: "Codex", signInHint: "" },
    launch: { ...outside, model: null, effort: null, projectTrusted: false, scratch: outside.cwd, record() {} },
    // With another provider it would say that it needs no login.
    command: ["codex", "-c", 'model_provider="openai"'],
    onNotification() {},
    onRequest: () => undefined,
  });
  return peer;
}

const askFor = (codex: RpcPeer, refreshToken: boolean): Promise<z.infer<typeof AuthStatus>> =>
  codex.request("getAuthStatus", { includeToken: true, refreshToken }, AuthStatus);

async function fromKeyring(outside: Outside): Promise<SavedLogin | undefined> {
  const { authMethod, authToken } = await askFor(await startOwnCodex(outside), false);
  if (authToken && authMethod === "apikey") return savedAs({ type: "apiKey", apiKey: authToken });
  return authToken && authMethod === "chatgpt" ? chatgptLogin(authToken) : undefined;
}

export const codexLogin: LoginSupport = {
  asks: true,
  file: fileOf,
  async read(outside) {
    if (usesKeyring(outside.env)) return fromKeyring(outside);
    const tokens = tokensInFile(outside.env);
    return tokens && chatgptLogin(tokens.access_token, tokens.account_id);
  },
  async renew(outside, stale) {
    const codex = await startOwnCodex(outside);
    const { authToken } = await askFor(codex, false);
    const latest = authToken && stale.lent.includes(authToken) ? (await askFor(codex, true)).authToken : authToken;
    // It withholds a token whose renewal has failed for good.
    return latest ? undefined : "refused";
  },
};
