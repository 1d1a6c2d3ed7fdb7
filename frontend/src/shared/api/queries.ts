import {
  keepPreviousData,
  type Query,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useId, useMemo } from "react";
import type { Page } from "../../../../src/contracts/serialization.ts";
import type { RouteInput, RouteName, RouteReply } from "../../../../src/ui/api.ts";
import { dismiss, showFailure } from "../ui/toasts.tsx";
import { call, type Input } from "./client.ts";

export const queryClient = new QueryClient({
  defaultOptions: {
    // The service is on this machine, so being "offline" means nothing, and its stream says when data is stale.
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

interface QueryOptions {
  enabled?: boolean;
  /** Go on showing the last answer while the input changes. */
  keep?: boolean;
  /** The answer never changes. */
  fixed?: boolean;
  /** For what changes without an event: ask again after this many milliseconds. */
  every?: number | undefined;
}

export function useApi<Name extends RouteName>(
  route: Name,
  input?: RouteInput<Name>,
  { enabled = true, keep, fixed, every }: QueryOptions = {},
): UseQueryResult<RouteReply<Name>> {
  return useQuery({
    queryKey: [route, input],
    queryFn: () => call(route, ...([input] as Input<Name>)),
    enabled,
    refetchInterval: every,
    staleTime: fixed ? "static" : 0,
    ...(keep && { placeholderData: keepPreviousData }),
  });
}

/** A list that the service gives a page at a time. */
export function usePages<Item>(route: RouteName, key: unknown, load: (cursor?: string) => Promise<Page<Item>>) {
  const query = useInfiniteQuery({
    queryKey: [route, key, "pages"],
    queryFn: ({ pageParam }) => load(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    placeholderData: keepPreviousData,
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items), [query.data]);
  return { items, error: query.error, more: query.hasNextPage ? () => void query.fetchNextPage() : undefined };
}

/**
 * An answer on its way may be older than the change, so it is awaited and asked for again. Invalidating at once would
 * lose a change during a first load, and cancel every answer that is slower than the changes come.
 */
async function renew(query: Query): Promise<void> {
  if (query.state.fetchStatus === "fetching") await query.fetch().catch(() => {});
  query.invalidate();
  if (query.isActive() && !query.isStatic()) await query.fetch().catch(() => {});
}

export function refreshAll(): void {
  for (const query of queryClient.getQueryCache().getAll()) void renew(query);
}

/** Files and settings change in an editor or a terminal without an event, so they are read again on the user's return. */
export function refreshOnReturn(): void {
  for (const query of queryClient.getQueryCache().getAll()) {
    if (String(query.queryKey[0]).startsWith("GET ")) void renew(query);
  }
}

export async function refresh(...routes: RouteName[]): Promise<void> {
  const queries = queryClient.getQueryCache().getAll();
  await Promise.all(queries.filter(({ queryKey }) => routes.some((route) => route === queryKey[0])).map(renew));
}

/** Something that a person does. A failure goes to a toast, unless the caller shows it `inline`. */
export function useAction<Value = void, Result = unknown>(
  act: (value: Value) => Promise<Result>,
  { inline = false, refreshes = [] }: { inline?: boolean; refreshes?: RouteName[] } = {},
): UseMutationResult<Result, Error, Value> {
  // Another try takes away the toast of the one before it.
  const toastId = useId();
  return useMutation({
    mutationFn: act,
    onMutate: () => dismiss(toastId),
    onError: (error: Error) => inline || showFailure(error, toastId),
    onSettled: () => void refresh(...refreshes),
  });
}
