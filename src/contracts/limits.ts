import * as z from "zod";
import { GigaError } from "../core/errors.ts";
import { joined, type Message, say } from "../core/messages/say.ts";

/** A period for which an account has an allowance, as its agent reports it. */
export const UsageWindow = z.object({
  name: z.string().describe("Its length, such as `5 h` or `7 d`, else the agent's own name for it"),
  usedPercent: z.number(),
  resetsAt: z.string().nullable(),
});
export type UsageWindow = z.infer<typeof UsageWindow>;

export const AccountLimits = z.object({
  name: z.string().describe("A provider, an agent with its own login, or `AGENT (ACCOUNT)`"),
  windows: z.array(UsageWindow),
  pausedUntil: z.string().nullable().describe("Until then, runs that can wait do not start on it"),
  reportedAt: z.string(),
});
export type AccountLimits = z.infer<typeof AccountLimits>;

/** A failure that passes with time, unlike a spent budget or a bad key. */
export class UsageLimit extends GigaError {
  /** In milliseconds since 1970, where the provider said when. */
  readonly resetsAt: number | undefined;

  constructor(limit: Message, resetsAt: number | undefined) {
    super("rate_limited", joined([limit, say("agents.waitOrHandOver")]));
    this.resetsAt = resetsAt;
  }
}
