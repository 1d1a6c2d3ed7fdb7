import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { DataFolder } from "../../core/data-folder.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { newToken, tokensMatch } from "../../core/security.ts";
import type { Execution } from "../../execution/api.ts";
import type { Browsers } from "./browsers.ts";

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export type Caller =
  | { kind: "user" /** Aborts when this sign-in ends. */; signedOut?: AbortSignal }
  | { kind: "run"; runId: string; sessionId: string };

export function loadToken(folder: DataFolder): string {
  const saved = readTextIfPresent(folder.token)?.trim();
  if (saved) return saved;
  const token = newToken();
  writeAtomically(folder.token, `${token}\n`);
  return token;
}

/** Stops other sites from reaching the service through a browser, by DNS rebinding or by a cross-site request. */
export function foreignHeader({ host = "", origin }: IncomingHttpHeaders): "Host" | "Origin" | undefined {
  if (!LOOPBACK_HOST.test(host)) return "Host";
  return origin !== undefined && origin !== `http://${host}` ? "Origin" : undefined;
}

export function checkOrigin(headers: IncomingHttpHeaders): void {
  const foreign = foreignHeader(headers);
  if (!foreign) return;
  throw new GigaError("forbidden", {
    message: `The request's ${foreign} is not this service.`,
    remedy: "Use the address that `giga service status` shows.",
  });
}

export function identify(
  request: IncomingMessage,
  token: string,
  { execution, browsers }: { execution: Execution; browsers: Browsers },
): Caller {
  const { authorization = "" } = request.headers;
  if (!authorization && browsers.recognize(request)) return { kind: "user", signedOut: browsers.signedOut() };
  const offered = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? "";
  if (tokensMatch(offered, token)) return { kind: "user" };
  const runId = execution.runWithToken(offered);
  if (runId) return { kind: "run", runId, sessionId: execution.run(runId).sessionId };
  throw new GigaError("unauthorized", {
    message: "The request has no valid token.",
    remedy: "Send `Authorization: Bearer TOKEN` with the token that `giga service token` prints.",
  });
}

export function refuseAgent(): GigaError {
  return new GigaError("forbidden", {
    message: "From inside a run, GigaLoom only shows that run's own session.",
    remedy: "Ask the user to do this from their own terminal.",
  });
}
