import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { LoginSupport, Outside, SavedLogin } from "../../../contracts/logins.ts";
import type { Environment } from "../../../core/environment.ts";
import { readTextIfPresent } from "../../../core/files.ts";
import { claudeHome } from "./install-target.ts";
import { usesSavedLogin } from "./settings.ts";

const Saved = z.object({ claudeAiOauth: z.object({ expiresAt: z.number().nullish() }).nullish() });

/** A start that runs none of the user's hooks or servers, and leaves no conversation. */
const IDLE_START = [
  ["claude", "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
  ["--setting-sources", "user", "--settings", '{"disableAllHooks":true}'],
  ["--strict-mcp-config", "--no-session-persistence"],
].flat();
const GREETING = { type: "control_request", request_id: "1", request: { subtype: "initialize" } };
const BEGINS_WITHIN_MS = 1000;
const LOOK_EVERY_MS = 50;

const fileOf = (env: Environment): string =>
  join(env.CLAUDE_SECURESTORAGE_CONFIG_DIR || claudeHome(env), ".credentials.json");

/** On macOS the login is in the keychain, under a name that tells its folder. The file is only a fallback there. */
async function fromKeychain({ cwd, env, spawn }: Outside): Promise<string> {
  const folder = env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? env.CLAUDE_CONFIG_DIR;
  const suffix = folder ? `-${createHash("sha256").update(folder.normalize()).digest("hex").slice(0, 8)}` : "";
  const find = ["/usr/bin/security", "find-generic-password", "-w", "-s", `Claude Code-credentials${suffix}`];
  return text(spawn(find, { cwd, env }).stdout);
}

async function read(outside: Outside): Promise<SavedLogin> {
  const { env, sandboxed } = outside;
  const inKeychain = sandboxed && process.platform === "darwin" && (await fromKeychain(outside));
  const saved: unknown = JSON.parse(inKeychain || (readTextIfPresent(fileOf(env)) ?? "{}"));
  const expiresAt = Saved.parse(saved).claudeAiOauth?.expiresAt;
  return {
    // The file also has the logins of its MCP servers.
    lent: JSON.stringify(saved, (name, value: unknown) => (name === "refreshToken" ? undefined : value)),
    expiresAt: expiresAt && usesSavedLogin(env) ? expiresAt : Infinity,
  };
}

/** It renews as it starts, under the same lock as the user's own Claude Code. It empties a login that is refused. */
async function renew(outside: Outside, stale: SavedLogin): Promise<undefined> {
  const { cwd, env, spawn } = outside;
  const claude = spawn(IDLE_START, { cwd, env });
  claude.stdin.write(`${JSON.stringify(GREETING)}\n`);
  await Promise.race([once(claude.stdout, "data"), claude.exited]);

  // At its exit it would wait only a few seconds for a slow answer, and then lose the new token.
  const begunBy = Date.now() + BEGINS_WITHIN_MS;
  const lock = join(dirname(fileOf(env)), ".oauth_refresh.lock");
  let isRunning = true;
  void claude.exited.then(() => {
    isRunning = false;
  });
  while (isRunning && (Date.now() < begunBy || existsSync(lock)) && (await read(outside)).lent === stale.lent) {
    await sleep(LOOK_EVERY_MS);
  }
}

export const claudeLogin: LoginSupport = { file: fileOf, read, renew };
