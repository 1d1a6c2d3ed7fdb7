import { expect, test } from "vitest";
import { NO_USAGE } from "../../../src/contracts/execution.ts";
import { UsageLimit } from "../../../src/contracts/limits.ts";
import { sumOf } from "../../../src/execution/invocation/usage.ts";
import { nextTry } from "../../../src/execution/limits/accounts.ts";
import { agentFailure } from "../../../src/harnesses/sdk/failures.ts";
import { waitNamedIn } from "../../../src/harnesses/sdk/limits.ts";

const MINUTE = 60_000;

test.for([
  ["Your quota will reset after 2h0m0s.", 120 * MINUTE],
  ["Please retry in 12.5s.", 12_500],
  ["Please try again in 350ms.", 350],
  ["Try again in 3 days, 4 hours and 5 minutes", (3 * 1440 + 245) * MINUTE],
  ["Try again in a while", undefined],
])("%s", ([message, wait]) => {
  expect(waitNamedIn(message)).toBe(wait);
});

test.for([
  ["slow down", 429, "limit"],
  ["You've hit your usage limit.", "usageLimitExceeded", "limit"],
  ["You exceeded your current quota, check your billing details. Please retry in 30s.", 429, "limit"],
  ["You exceeded your current quota, check your billing details.", [429, "RESOURCE_EXHAUSTED"], "limit"],
  ['{"error":{"code":"insufficient_quota","message":"No quota is left."}}', 429, "rate_limited"],
  ["Quota exceeded. Check your plan and billing details.", "usageLimitExceeded", "rate_limited"],
  ["The project is over its budget.", "projectSpendLimitExceeded", "rate_limited"],
  ["Credit balance is too low", 400, "rate_limited"],
  ["Pay first", 402, "rate_limited"],
  ["unexpected status 529 <unknown status code>", { httpConnectionFailed: { httpStatusCode: 529 } }, "outage"],
  ["unexpected status 404 Not Found", { httpConnectionFailed: { httpStatusCode: 404 } }, "agent_failed"],
  ["API Error: Connection refused — a firewall or proxy may be blocking it (ECONNREFUSED)", null, "outage"],
  ["exception TypeError: fetch failed sending request", [500, undefined], "outage"],
  ["Internal error: Token refresh failed: 503", [-32603], "outage"],
  ["Internal error: Token refresh failed: 400", [-32603], "agent_signed_out"],
  ["The prompt has 503 images", [-32603], "agent_failed"],
  ["This key has no quota", 401, "agent_signed_out"],
])("%s, with %j, is sorted as %s", ([message, hint, sorted]) => {
  const failure = agentFailure({ name: "Agent", signInHint: "Sign in." }, message, hint);
  const passing = failure.code === "provider_unavailable" ? "outage" : "limit";

  expect(failure instanceof UsageLimit ? passing : failure.code).toBe(sorted);
});

test("with no usable reset time the wait doubles, up to half an hour", () => {
  const now = 1_000_000_000;
  const waits = (resetsAt) => [0, 1, 2, 9].map((inARow) => (nextTry(resetsAt, inARow, now) - now) / MINUTE);

  for (const unusable of [undefined, now - 1, now * 1000]) expect(waits(unusable)).toEqual([0.5, 1, 2, 30]);
  expect(nextTry(now + MINUTE, 9, now)).toBe(now + MINUTE + 1000);
});

test("usage adds up across a pause, and one unknown price makes the cost unknown", () => {
  const used = (inputTokens, costUsd) => ({ ...NO_USAGE, inputTokens, costUsd });

  expect(sumOf(used(10, 0.1), used(5, 0.2))).toEqual(used(15, 0.3));
  expect(sumOf(used(0, null), used(5, 0.2))).toEqual(used(5, 0.2));
  expect(sumOf(used(10, null), used(5, 0.2))).toEqual(used(15, null));
});
