import type { LaunchSnapshot, TerminalHandover } from "../contracts/native.ts";
import { GigaError } from "../core/errors.ts";
import { joined, type Message, say } from "../core/messages/say.ts";
import type { TerminalRequest } from "./models.ts";

/** How a launch differs from the last one in ways that could damage the conversation, or continue another. */
export function contradictions(recorded: LaunchSnapshot, planned: LaunchSnapshot): Message[] {
  const { version: before } = recorded;
  const { version: now } = planned;
  const isRisky =
    before &&
    now &&
    (now.localeCompare(before, "en", { numeric: true }) < 0 ||
      Number.parseInt(now, 10) !== Number.parseInt(before, 10));
  const changed = (["model", "account", "folder"] as const).filter(
    (field) => recorded[field] && planned[field] && recorded[field] !== planned[field],
  );
  return [...(isRisky ? (["version"] as const) : []), ...changed].map((field) =>
    say("native.launchDiffers", { field, before: recorded[field], now: planned[field] }),
  );
}

export function requireSameLaunch({ recorded, planned }: TerminalHandover, { agent, force }: TerminalRequest): void {
  if (typeof agent === "string" && agent !== planned.agent) {
    throw new GigaError("conflict", say("native.otherAgent", { owner: planned.agent, agent }));
  }
  const found = recorded && !force ? contradictions(recorded, planned) : [];
  if (found.length > 0) {
    throw new GigaError("conflict", say("native.notResumed", { found: joined(found, "; ") }));
  }
}
