import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { DataFolder } from "../../core/data-folder.ts";
import { GigaError } from "../../core/errors.ts";
import { readTextIfPresent, writeAtomically } from "../../core/files.ts";
import { say } from "../../core/messages/say.ts";
import { newToken, tokensMatch } from "../../core/security.ts";
import type { Execution } from "../../execution/api.ts";
import type { Writer } from "../routers/writer.ts";
import type { Browsers } from "./browsers.ts";

/** Where a token or a cookie is looked up. */
interface Identities {
  execution: Pick<Execution, "runs" | "remote">;
  browsers: Browsers;
}

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export interface User {
  kind: "user";
  /** Aborts when this sign-in ends. */
  signedOut?: AbortSignal;
  /** Set for a member of a team. Without it, this is the service's owner. */
  person?: { name: string; role: "operator" | "viewer" };
}

export type Caller = User | { kind: "run"; runId: string; sessionId: string } | { kind: "worker"; name: string };

/** Who is let in at one listener, and how they sign in. */
export interface Gate {
  /** Stops other sites from reaching the service through a browser. */
  foreignHeader(headers: IncomingHttpHeaders): "Host" | "Origin" | undefined;
  identify(request: IncomingMessage): Caller;
  signIn(request: IncomingMessage): Promise<Writer>;
}

export const bearerOf = ({ headers }: IncomingMessage): string =>
  /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";

export const personOf = (caller: Caller): User["person"] => (caller.kind === "user" ? caller.person : undefined);

/** Whether what the caller is shown counts as reviewed. */
export const reviews = (caller: Caller): boolean => caller.kind === "user" && caller.person?.role !== "viewer";

export function loadToken(folder: DataFolder): string {
  const saved = readTextIfPresent(folder.token)?.trim();
  if (saved) return saved;
  const token = newToken();
  writeAtomically(folder.token, `${token}\n`);
  return token;
}

/** The Host check is against DNS rebinding, and the Origin check against a cross-site request. */
export function foreignHeader({ host = "", origin }: IncomingHttpHeaders): "Host" | "Origin" | undefined {
  if (!LOOPBACK_HOST.test(host)) return "Host";
  return origin !== undefined && origin !== `http://${host}` ? "Origin" : undefined;
}

export function checkOrigin(gate: Gate, headers: IncomingHttpHeaders): void {
  const foreign = gate.foreignHeader(headers);
  if (!foreign) return;
  throw new GigaError("forbidden", say("api.foreignHeader", { header: foreign }));
}

function identify(request: IncomingMessage, token: string, { execution, browsers }: Identities): Caller {
  const { authorization = "" } = request.headers;
  if (!authorization && browsers.recognize(request)) return { kind: "user", signedOut: browsers.signedOut() };
  const offered = bearerOf(request);
  if (tokensMatch(offered, token)) return { kind: "user" };
  const runId = execution.runs.withToken(offered);
  if (runId) return { kind: "run", runId, sessionId: execution.runs.get(runId).sessionId };
  const name = execution.remote.cluster.workers.withToken(offered);
  if (name) return { kind: "worker", name };
  throw new GigaError("unauthorized", say("api.noToken"));
}

export function loopbackGate(token: string, service: Identities): Gate {
  return {
    foreignHeader,
    identify: (request) => identify(request, token, service),
    signIn: async ({ url }) =>
      (await import("../web/pages.ts")).signIn(
        service.browsers,
        new URLSearchParams(url?.split("?")[1]).get("code") ?? "",
      ),
  };
}

export function refuseAgent(): GigaError {
  return new GigaError("forbidden", say("api.insideRun"));
}
