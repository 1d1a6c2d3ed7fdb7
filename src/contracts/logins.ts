import type { Environment } from "../core/environment.ts";
import type { Spawn } from "./processes.ts";

/** A login is renewed this long before it expires. Codex and Claude Code agree to it in the last five minutes. */
export const RENEW_AHEAD_MS = 4 * 60 * 1000;

export interface SavedLogin {
  /** What a run gets of it. This holds no refresh token, and changes with each renewal. */
  lent: string;
  expiresAt: number;
}

/** Where a login is read and renewed: outside the sandbox, and apart from any run. */
export interface Outside {
  cwd: string;
  env: Environment;
  spawn: Spawn;
  /** Whether the run that wants the login is in the sandbox. */
  sandboxed?: boolean | undefined;
}

/**
 * A refresh token works once. Runs that each renewed a login would sign each other out, and so would one that was
 * stopped, or confined, before it could save the new token. So the service renews, and runs borrow the access token.
 */
export interface LoginSupport {
  /** Where the agent saves it. Runs with the same file share their renewals. */
  file(env: Environment): string;
  read(outside: Outside): Promise<SavedLogin | undefined>;
  /** Replaces the saved login with a newer one. It is `refused` when only a new sign-in can help. */
  renew(outside: Outside, stale: SavedLogin): Promise<"refused" | undefined>;
  /** The agent asks for a token when it needs one. Any other must reread its file as it works. */
  asks?: boolean;
}

export interface Loan {
  /** The lent form of the login. It is renewed first if it is about to expire, or is still the one that was refused. */
  current(refused?: string): Promise<string | undefined>;
  /** In the sandbox, a read-only file that holds the same, under the name of the agent's own. */
  copy: string | undefined;
}
