import type { PullRequest } from "./pull-requests.ts";

/** Having no checks is not passing them: CI may not have begun. */
export function verdictOf({ checks }: Pick<PullRequest, "checks">): "none" | "pending" | "failed" | "passed" {
  if (checks.length === 0) return "none";
  return (["failed", "pending"] as const).find((status) => checks.some((check) => check.status === status)) ?? "passed";
}
