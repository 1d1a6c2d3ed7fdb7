import * as z from "zod";
import type { Harness, Launch } from "../../../../contracts/harness.ts";
import { signedOut } from "../../../sdk/failures.ts";
import type { Handler } from "../../../sdk/handlers.ts";
import type { RpcPeer } from "../../../sdk/json-rpc.ts";
import { isLent } from "../login.ts";
import { Account, LentLogin } from "./protocol.ts";

export interface SignIn {
  /** Arguments that keep the server from the saved login, which it would otherwise renew by itself. */
  args: string[];
  /** Keeps the raw log, without the tokens that we send. */
  record: Launch["record"];
  requests: Record<string, Handler<Promise<unknown>>>;
  /** Hands a started server its login, and fails if it needs one and there is none. */
  complete(peer: RpcPeer): Promise<void>;
}

const withoutTokens = (message: unknown): unknown =>
  JSON.parse(JSON.stringify(message, (name, value: unknown) => (/^(accessToken|apiKey)$/.test(name) ? "…" : value)));

export function prepareSignIn(harness: Harness, { env, loan, route, record }: Launch): SignIn {
  const isWithheld = Boolean(loan || route) && isLent(env);
  let lent: string | undefined;

  /** Fails unless there is a login, and another than the one that Codex has. */
  async function borrow(): Promise<LentLogin> {
    const refused = lent;
    const next = await loan?.current(refused);
    if (!next || next === refused) throw signedOut(harness);
    lent = next;
    return LentLogin.parse(JSON.parse(next));
  }

  return {
    args: isWithheld ? ["-c", 'cli_auth_credentials_store="ephemeral"'] : [],
    record: (direction, message) => record(direction, lent && direction === "sent" ? withoutTokens(message) : message),
    requests: { "account/chatgptAuthTokens/refresh": borrow },
    async complete(peer) {
      const { account, requiresOpenaiAuth } = await peer.request("account/read", {}, Account);
      if (account) return;
      const login = borrow().then((params) => peer.request("account/login/start", params, z.unknown()));
      // On another provider the login serves only Codex's apps.
      await (requiresOpenaiAuth ? login : login.catch(() => {}));
    },
  };
}
