import type { Harness, Launch } from "../../contracts/harness.ts";
import type { Environment } from "../../core/environment.ts";

/** All that differs between two agents that speak ACP. */
export interface AcpDescriptor extends Omit<Harness, "connect"> {
  /** What to add to the command and its environment. */
  prepare?(launch: Launch): { args?: string[]; env?: Environment };
  /** `prepare` already passes the model. */
  takesModelAtLaunch?: boolean;
  /** A second prompt joins the running one. Otherwise steering cancels that first. */
  joinsPrompts?: boolean;
  /** It announces a tool call before it knows the arguments. */
  announcesCallsEarly?: boolean;
  /** Matches the ids of calls that go to the network although their kind says otherwise. */
  networkCalls?: RegExp;
}
