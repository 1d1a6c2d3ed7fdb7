import type { Readable } from "node:stream";
import type * as z from "zod";
import { type Environment, portableEnvironment } from "../../core/environment.ts";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { Application } from "../container.ts";
import type { Caller } from "../security/access.ts";
import type { Browsers } from "../security/browsers.ts";
import type { SignIns } from "../security/sign-ins.ts";
import type { Lifetime } from "../services/lifetime.ts";
import type { Replies } from "../services/replies.ts";
import type { Writer } from "./writer.ts";

export interface Service extends Application {
  lifetime: Lifetime;
  replies: Replies;
  browsers: Browsers;
  signIns: SignIns;
  /** Starts to serve the team at HOST:PORT, and gives its public address. */
  listenForTeam(address: string): Promise<string>;
}

export interface RouteRequest<Query, Body> {
  /** The `{id}` in the path, if it has one. */
  id: string;
  query: Query;
  body: Body;
  caller: Caller;
  /** The request itself, for a route that takes no JSON body. */
  upload: Readable;
  /** Aborts when the client goes away. */
  readonly signal: AbortSignal;
  header(name: string): string | undefined;
}

export interface Route<Query extends z.ZodType = z.ZodType, Body extends z.ZodType = z.ZodType, Reply = unknown> {
  summary: string;
  /** Only the Cockpit needs it, so it can change in any release. */
  internal?: true;
  query?: Query;
  body?: Body;
  reply: z.ZodType<Reply>;
  /** The media type that a `Writer` sends. */
  streams?: string;
  status?: 202;
  maxBodyBytes?: number;
  /** Its handler stores the Idempotency-Key with the work, so that the key also outlives a restart. */
  storesKey?: true;
  /** An agent may call it with its run's token, about its own session unless the handler decides that. */
  openToRuns?: boolean | "any-session";
  handle(
    request: RouteRequest<z.output<Query>, z.output<Body>>,
    service: Service,
  ): NoInfer<Reply | Writer | Promise<Reply | Writer>>;
}

/** One definition gives validation, the OpenAPI document and the client's types. */
export function route<Reply, Query extends z.ZodType = z.ZodUndefined, Body extends z.ZodType = z.ZodUndefined>(
  definition: Route<Query, Body, Reply>,
): Route<Query, Body, Reply> {
  return definition;
}

/** The environment that the request brought, else the service's own. */
export async function callerEnvironment(
  { environment }: Service,
  { env }: { env?: Environment | undefined },
): Promise<Environment> {
  return portableEnvironment(env ?? (await environment.get()));
}

export async function rootOf({ execution }: Service, { cwd }: { cwd: string }): Promise<string> {
  return (await execution.sessions.locate(cwd)).project.root;
}

/** Where a request comes from, and on which workers it wants its runs. */
export async function placeOf(
  service: Service,
  body: { cwd: string; env?: Environment | undefined; on?: string | undefined },
) {
  return { project: await rootOf(service, body), env: await callerEnvironment(service, body), on: body.on };
}

export async function backlogOf(service: Service, place: { cwd: string }) {
  return service.automation.backlog(await rootOf(service, place));
}

/** The project that a list is narrowed to, if any. */
export async function projectIn(
  service: Service,
  { cwd, project }: { cwd?: string | undefined; project?: string | undefined },
) {
  return cwd ? rootOf(service, { cwd }) : project;
}

/** With `If-None-Match: *`, a route that adds or replaces only adds. */
export function refuseReplacing(
  header: (name: string) => string | undefined,
  name: string,
  known: readonly ({ id: string } | { name: string })[],
): void {
  const isTaken = known.some((one) => ("id" in one ? one.id : one.name) === name);
  if (header("if-none-match") !== "*" || !isTaken) return;
  throw new GigaError("conflict", say("input.nameTaken", { name }));
}
