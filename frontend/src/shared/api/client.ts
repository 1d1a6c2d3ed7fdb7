import type { ErrorBody } from "../../../../src/core/errors.ts";
import type { RouteInput, RouteName, RouteReply } from "../../../../src/ui/api.ts";
import { t } from "../lib/preferences.ts";
import { createStore, savedStore } from "../lib/store.ts";

const csrf = savedStore("csrf", "");

export const signedOut = createStore(false);

/** The sign-in link leaves a token in the address, which is taken out before anything else sees it. */
export function acceptSignIn(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("csrf");
  if (token) csrf.set(token);
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  // A sign-in from another tab replaces the cookie that all tabs share.
  addEventListener("storage", ({ key, newValue }) => {
    if (key === "gigaloom.csrf" && newValue) csrf.set(JSON.parse(newValue));
  });
}

export class ApiError extends Error implements ErrorBody {
  readonly code: string;
  readonly remedy: string;

  constructor({ code, message, remedy }: ErrorBody) {
    super(message);
    this.code = code;
    this.remedy = remedy;
  }
}

export type Input<Name extends RouteName> =
  unknown extends RouteInput<Name> ? [] : [input: RouteInput<Name> & { signal?: AbortSignal }];

interface AnyInput {
  id?: string;
  query?: Record<string, unknown>;
  body?: unknown;
  signal?: AbortSignal;
}

export function urlOf<Name extends RouteName>(route: Name, ...[input]: Input<Name>): string {
  const { id = "", query = {} } = (input ?? {}) as AnyInput;
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  const path = route.slice(route.indexOf("/")).replace("{id}", () => encodeURIComponent(id));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export async function call<Name extends RouteName>(route: Name, ...input: Input<Name>): Promise<RouteReply<Name>> {
  const { body, signal } = (input[0] ?? {}) as AnyInput;
  const response = await fetch(urlOf(route, ...input), {
    method: route.split(" ")[0],
    headers: { "content-type": "application/json", "x-gigaloom-csrf": csrf.get() },
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new ApiError({ code: "offline", message: t("offline.message"), remedy: t("offline.remedy") });
  });
  const reply = await response.json();
  if (response.status === 401) signedOut.set(true);
  if (!response.ok) throw new ApiError(reply.error);
  return reply;
}
