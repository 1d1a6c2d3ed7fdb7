import * as z from "zod";
import { type Said, say } from "../core/messages/say.ts";

const MAX_NAMES = 200;
const SHOWN_NAMES = 20;

/** Each kind of thing that a person should know before a change lands. */
const WarningCode = z.enum([
  "ignored_files",
  "empty_folders",
  "special_files",
  "local_files",
  "nested_repository",
  "submodule_edits",
  "submodule_moved",
  "unresolved_conflicts",
  "check_failed",
  "check_stale",
  "findings_stale",
  "operation_in_progress",
  "no_longer_applied",
  "not_reviewed",
  "not_committed",
  "uncommitted_carried",
  "hand_edits",
  "hook_edits",
  "rolled_back",
  "finished",
  "edited_meanwhile",
]);
export type WarningCode = z.infer<typeof WarningCode>;

export const Warning = z.object({
  code: WarningCode,
  message: z.string(),
  names: z.array(z.string()).describe(`The first ${MAX_NAMES} files or commands that it is about`),
  count: z.int(),
});
export type Warning = z.infer<typeof Warning>;

export function sayWarning({ code, names, count }: Omit<Warning, "message">): Said {
  const shown = names.slice(0, SHOWN_NAMES).join(", ");
  const all = count > SHOWN_NAMES ? say("general.andMore", { shown, count: count - SHOWN_NAMES }) : shown;
  return say("warnings.about", { lead: say(`warnings.${code}`), names: all });
}

/** No warning when there is nothing to name. */
export function warnOf(code: WarningCode, names: readonly string[]): Warning[] {
  if (names.length === 0) return [];
  const about = { code, names: names.slice(0, MAX_NAMES), count: names.length };
  return [{ ...about, message: sayWarning(about).message }];
}
