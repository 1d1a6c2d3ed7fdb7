import type { Harness } from "../../contracts/harness.ts";
import { GigaError } from "../../core/errors.ts";
import { isRecord, parseJson } from "../../core/json-codec.ts";
import { truncate } from "../../core/text.ts";

export type Identity = Pick<Harness, "name" | "signInHint">;

const SIGNED_OUT = /\b401\b|unauthori[sz]ed|authenticat|not logged in|api[ _-]?key|missing environment variable/i;
const RATE_LIMITED = /\b429\b|rate.?limit|too many requests|usage.?limit|quota|resource.?exhausted/i;

/** Some agents pass on the provider's whole JSON answer as the message. */
function innermostMessage(text: string): string {
  const body = parseJson(text);
  const detail = isRecord(body) && isRecord(body.error) ? body.error : body;
  const inner = isRecord(detail) ? detail.message : undefined;
  return typeof inner === "string" ? innermostMessage(inner) : text;
}

export function signedOut({ name, signInHint }: Identity, cause?: string): GigaError {
  return new GigaError("agent_signed_out", {
    message: cause ? `${name} could not sign in to its provider: ${cause}` : `${name} is not signed in.`,
    remedy: signInHint,
  });
}

/** Sorts what an agent reported into signed out, rate limited, or failed. `hint` is its status or error code. */
export function agentFailure(agent: Identity, reported: string, hint: unknown = ""): GigaError {
  const cause = truncate(innermostMessage(reported).trim(), 2000);
  const evidence = `${JSON.stringify(hint)} ${reported}`;
  if (RATE_LIMITED.test(evidence)) {
    return new GigaError("rate_limited", {
      message: `${agent.name} hit its provider's rate limit: ${cause}`,
      remedy: "Wait and `giga retry`, or let another agent go on: `giga handoff --agent ID`.",
    });
  }
  if (SIGNED_OUT.test(evidence)) return signedOut(agent, cause);
  return new GigaError("agent_failed", {
    message: `${agent.name} failed: ${cause}`,
    remedy: "`giga logs --raw` shows what it sent. `giga retry` tries again in the same worktree.",
  });
}
