import type { Harness, Launch, ProviderRefusal, UsageReport } from "../../contracts/harness.ts";
import type { Environment } from "../../core/environment.ts";

/** All that differs between two agents that speak ACP. */
export interface AcpDescriptor extends Omit<Harness, "connect"> {
  /** What to add to the command and its environment. */
  prepare?(launch: Launch): { args?: string[]; env?: Environment };
  /** Matches the line with which it asks its user to sign in, and then waits. */
  signInPrompt?: RegExp;
  /** For an agent whose errors leave out the provider's status. */
  refusalSince?(launch: Launch, conversationId: string, time: number): ProviderRefusal | undefined;
  /** `prepare` already passes the model. */
  takesModelAtLaunch?: boolean;
  /** A second prompt joins the running one. Otherwise steering cancels that first. */
  joinsPrompts?: boolean;
  /** It announces a tool call before it knows the arguments. */
  announcesCallsEarly?: boolean;
  /** Matches the ids of calls that go to the network although their kind says otherwise. */
  networkCalls?: RegExp;
  /** It ends a turn as usual when the model's reply was blocked or malformed. */
  hidesBadReplies?: boolean;
  /** Neither its output count nor its total includes reasoning. */
  countsThoughtsApart?: boolean;
  /** The tokens of all requests since a time, for an agent that reports only the last. */
  usageSince?(launch: Launch, conversationId: string, time: number): UsageReport | undefined;
}
