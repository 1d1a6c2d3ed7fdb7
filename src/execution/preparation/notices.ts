import { listed, say } from "../../core/messages/say.ts";
import { listOf } from "../../core/text.ts";
import type { JobContext, RunContext } from "../context.ts";

export function reportUntrusted({ policy: { trust }, recorder }: JobContext): void {
  if (trust.trusted || trust.settings.length === 0) return;
  recorder.notice("project_not_trusted", say("runs.untrustedLeftOut", { settings: listed(trust.settingMessages, 5) }));
}

/** Says, before a turn, which of its settings will not hold as the user might expect. */
export function reportLimits({ harness, settings, recorder }: RunContext): void {
  if (settings.routingMessage) recorder.notice("routed", say("general.same", { words: settings.routingMessage }));
  for (const { name, ignored } of settings.givenSkills ?? []) {
    if (ignored.length === 0) continue;
    recorder.notice("skill_fields_ignored", say("runs.skillFieldsIgnored", { name, fields: listOf(ignored) }));
  }
  const limitsEdits = settings.mode !== "edit" || settings.permissions === "ask";
  if (limitsEdits && !harness.capabilities.enforces.includes("edit")) {
    recorder.notice("not_enforced", say("runs.notEnforced", { mode: settings.mode, harness: harness.name }));
  }
  if (settings.mode === "read" && settings.checks.length > 0) {
    recorder.notice("checks_skipped", say("runs.checksSkipped"));
  }
}

export function reportRepeatedRemarks({ recorder }: RunContext): void {
  recorder.notice("remarks_repeated", say("runs.steeringSentAgain"));
}
