import { adviceOf, type Harness } from "../../contracts/harness.ts";
import { Outage, UsageLimit } from "../../contracts/limits.ts";
import { GigaError } from "../../core/errors.ts";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { joined, say } from "../../core/messages/say.ts";
import { truncate } from "../../core/text.ts";
import { waitNamedIn } from "./limits.ts";

export type Identity = Pick<Harness, "name" | "signInHint">;

const SIGNED_OUT =
  /\b401\b|unauthori[sz]ed|authenticat|not logged in|token (refresh failed|has expired)|api[ _-]?key|missing environment variable/i;
const RATE_LIMITED = /\b429\b|rate.?limit|too many requests|usage.?limit|quota|resource.?exhausted/i;
// These come with status 429 too, and only money mends them. Google's passing limits also speak of billing.
const SPENT = /insufficient.?(quota|credit|balance|funds)|spend.?limit|credit balance|out of credits|billing/i;
const PASSES_AT_GOOGLE = /resource.?exhausted|gemini-api/i;
const NO_CREDIT = /insufficient.?(credit|balance|funds)|credit balance|out of credits|payment required/i;
const DOWN_STATUS = /\b(50[0234]|52\d)\b/;
const DOWN = [
  /(status|error|answered|failed|HTTP)\W{1,3}(50[0234]|52\d)\b/i,
  /overloaded|at capacity|high demand|(service|temporarily).?unavailable|bad gateway|gateway time.?out|internal.?server.?error/i,
  /\bE(CONN(REFUSED|RESET)|NOTFOUND|AI_AGAIN|TIMEDOUT|(HOST|NET)UNREACH)\b|fetch failed|socket hang up/,
  /connection.?(refused|reset|error|failed)|(cannot|unable to) connect|stream.?disconnected|error sending request|request timed out/i,
];

/** Some agents pass on the provider's whole JSON answer as the message. */
function innermostMessage(text: string): string {
  const body = parseJson(text);
  const detail = isRecord(body) && isRecord(body.error) ? body.error : body;
  const inner = isRecord(detail) ? detail.message : undefined;
  return typeof inner === "string" ? innermostMessage(inner) : text;
}

/** Some agents call every failed request a failed connection, so a status below 500 has the last word. */
function isOutage(reported: string, code: string): boolean {
  if (/\b4\d\d\b/.test(code)) return false;
  return DOWN_STATUS.test(code) || DOWN.some((words) => words.test(`${code} ${reported}`));
}

export function signedOut({ name, signInHint }: Identity, cause?: string): GigaError {
  const what = cause ? say("agents.signInFailed", { name, cause }) : say("agents.signedOut", { name });
  return new GigaError("agent_signed_out", joined([what, adviceOf(signInHint)]));
}

/**
 * Sorts what an agent reported into signed out, rate limited, out of credit, an outage, or failed. `hint` is its status
 * or error code, and `resetsAt` the end of a limit, if it has said so apart from the message.
 */
export function agentFailure(agent: Identity, reported: string, hint: unknown = "", resetsAt?: number): GigaError {
  const cause = truncate(innermostMessage(reported).trim(), 2000);
  const code = JSON.stringify(hint);
  const evidence = `${code} ${reported}`;
  if (/\b401\b|unauthorized/i.test(code)) return signedOut(agent, cause);
  const wait = waitNamedIn(reported);
  const limitEnds = resetsAt ?? (wait === undefined ? undefined : Date.now() + wait);
  const mayPass = limitEnds !== undefined || PASSES_AT_GOOGLE.test(evidence);
  const isSpent = NO_CREDIT.test(evidence) || (RATE_LIMITED.test(evidence) && SPENT.test(evidence));
  if (/spend.?limit|\b402\b/i.test(code) || (isSpent && !mayPass)) {
    const spent = say("agents.budgetSpent", { agent: agent.name, cause });
    return new GigaError("rate_limited", joined([spent, say("agents.retryOrHandOver")]));
  }
  if (RATE_LIMITED.test(evidence)) {
    return new UsageLimit(say("agents.rateLimited", { agent: agent.name, cause }), limitEnds);
  }
  if (isOutage(reported, code)) return new Outage(say("limits.providerDown", { agent: agent.name, cause }), limitEnds);
  if (SIGNED_OUT.test(evidence)) return signedOut(agent, cause);
  return new GigaError("agent_failed", say("agents.failed", { agent: agent.name, cause }));
}
