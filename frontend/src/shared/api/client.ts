import type { ErrorBody } from "../../../../src/core/errors.ts";
import type { RouteInput, RouteName, RouteReply } from "../../../../src/ui/api.ts";
import { t } from "../lib/preferences.ts";
import { createStore, savedStore } from "../lib/store.ts";
import { withKey } from "./repeats.ts";

const csrf = savedStore("csrf", "");

export const signedOut = createStore(false);

/** The sign-in link leaves a token in the address, which is taken out before anything else sees it. */
export function acceptSignIn(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("csrf");
  if (token) csrf.set(token);
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  // A sign-in from another tab replaces the cookie that all tabs share.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== "gigaloom.csrf" || !newValue) return;
    csrf.set(JSON.parse(newValue));
    signedOut.set(false);
  });
}

export class ApiError extends Error implements ErrorBody {
  readonly code: string;
  readonly remedy: string;
  readonly id: ErrorBody["id"];
  readonly params: ErrorBody["params"];

  constructor({ code, message, remedy, id, params }: ErrorBody) {
    super(message);
    this.code = code;
    this.remedy = remedy;
    this.id = id;
    this.params = params;
  }
}

export type Input<Name extends RouteName> = unknown extends RouteInput<Name> ? [] : [input: RouteInput<Name> & Sending];

interface Sending {
  signal?: AbortSignal;
  /** For a route that adds or replaces: refuse a name that is taken. */
  onlyNew?: boolean;
}

interface AnyInput extends Sending {
  id?: string;
  query?: Record<string, unknown>;
  body?: unknown;
}

function pathOf<Name extends RouteName>(route: Name, ...[input]: Input<Name>): string {
  const { id = "", query = {} } = (input ?? {}) as AnyInput;
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  const path = route.slice(route.indexOf("/")).replace("{id}", () => encodeURIComponent(id));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** For a stream or a download, which can send no header and so carries the token in its address. */
export function urlOf<Name extends RouteName>(route: Name, ...input: Input<Name>): string {
  const path = pathOf(route, ...input);
  return location.protocol === "https:" ? path : `${path}${path.includes("?") ? "&" : "?"}csrf=${csrf.get()}`;
}

export async function call<Name extends RouteName>(route: Name, ...input: Input<Name>): Promise<RouteReply<Name>> {
  const { body: value, signal, onlyNew } = (input[0] ?? {}) as AnyInput;
  const [method] = route.split(" ");
  const path = pathOf(route, ...input);
  const body = JSON.stringify(value);

  async function send(key?: string) {
    const headers = new Headers({ "content-type": "application/json", "x-gigaloom-csrf": csrf.get() });
    if (key) headers.set("idempotency-key", key);
    if (onlyNew) headers.set("if-none-match", "*");
    const response = await fetch(path, { method, headers, body, signal });
    return { status: response.status, reply: await response.json() };
  }

  const { status, reply } = await (method === "POST" ? withKey(path, body ?? "", send) : send()).catch(() => {
    throw new ApiError({ code: "offline", message: t("offline.message"), remedy: t("offline.remedy") });
  });
  if (status === 401) signedOut.set(true);
  if (status >= 400) throw new ApiError(reply.error);
  return reply;
}
