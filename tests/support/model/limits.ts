export interface Limit {
  /** In seconds since 1970. */
  resetsAt: number;
  applies?(request: { url: string; body: Record<string, unknown> }): boolean;
}

const WEEK_SECONDS = 7 * 86_400;

/** One answer that says "usage limit" in the way of each provider at once. */
export function refusalFor({ resetsAt }: Limit, path: string) {
  const seconds = Math.max(0, Math.ceil(resetsAt - Date.now() / 1000));
  const headers = {
    "content-type": "application/json",
    "retry-after": seconds,
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-reset": resetsAt,
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
    "anthropic-ratelimit-unified-5h-utilization": 1,
    "anthropic-ratelimit-unified-5h-reset": resetsAt,
    "anthropic-ratelimit-unified-7d-utilization": 0.4,
    "anthropic-ratelimit-unified-7d-reset": resetsAt + WEEK_SECONDS,
    "x-codex-primary-used-percent": 100,
    "x-codex-primary-window-minutes": 300,
    "x-codex-primary-reset-at": resetsAt,
    "x-codex-secondary-used-percent": 40,
    "x-codex-secondary-window-minutes": 10_080,
    "x-codex-secondary-reset-at": resetsAt + WEEK_SECONDS,
  };
  const error = {
    type: "usage_limit_reached",
    // Codex does not read an error whose code is a number.
    code: path.endsWith("/responses") ? undefined : 429,
    status: "RESOURCE_EXHAUSTED",
    message: `The allowance is used up. Your quota will reset after ${Math.floor(seconds / 60)}m${seconds % 60}s.`,
    resets_at: resetsAt,
    details: [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${seconds}s` }],
  };
  return { headers, body: { type: "error", error } };
}
