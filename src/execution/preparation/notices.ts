import { listOf } from "../../core/text.ts";
import type { JobContext, RunContext } from "../context.ts";

export function reportUntrusted({ policy: { trust }, recorder }: JobContext): void {
  if (trust.trusted || trust.settings.length === 0) return;
  recorder.notice("project_not_trusted", `Left out because the project is not trusted: ${listOf(trust.settings, 5)}.`);
}

/** Says, before a turn, which of its settings will not hold as the user might expect. */
export function reportLimits({ harness, settings, recorder }: RunContext): void {
  if (settings.routing) recorder.notice("routed", settings.routing);
  for (const { name, ignored } of settings.givenSkills ?? []) {
    if (ignored.length === 0) continue;
    recorder.notice("skill_fields_ignored", `These fields of the skill ${name} have no effect: ${listOf(ignored)}.`);
  }
  const limitsEdits = settings.mode !== "edit" || settings.permissions === "ask";
  if (limitsEdits && !harness.capabilities.enforces.includes("edit")) {
    const limit = settings.mode === "edit" ? "--permissions ask" : `--mode ${settings.mode}`;
    recorder.notice("not_enforced", `${limit} holds only for what ${harness.name} chooses to ask about.`);
  }
  if (settings.mode === "read" && settings.checks.length > 0) {
    recorder.notice("checks_skipped", "Checks run only in edit mode.");
  }
}

export function reportRepeatedRemarks({ recorder }: RunContext): void {
  recorder.notice(
    "remarks_repeated",
    "The agent had not answered what you added to its last turn, so that is sent again.",
  );
}
