import * as z from "zod";
import { listOf } from "../core/text.ts";

const MAX_NAMES = 200;

/** Each kind of thing that a person should know before a change lands, with the words that introduce its names. */
const WORDING = {
  ignored_files: "Will not land, because git ignores them",
  empty_folders: "Will not land, because git does not record an empty folder",
  special_files: "Will not land, because git cannot record them",
  local_files: "Will not land, because they are local copies that stay out of every diff",
  nested_repository: "Will not land, because each is a git repository of its own",
  submodule_edits: "Will not land, because the work is inside a submodule",
  submodule_moved: "Apply cannot move a submodule, so these are left out; a commit takes them",
  unresolved_conflicts: "Conflicts are not resolved in",
  check_failed: "These checks failed the last time",
  check_stale: "The files changed after these checks ran",
  findings_stale: "The files changed after these were found, so look for findings again",
  operation_in_progress: "Your checkout is in the middle of something, and aborting it would remove what is applied",
  no_longer_applied: "Applied earlier, but no longer in your checkout; applying again brings them back",
  not_reviewed: "Not shown for review",
  not_committed: "Not committed, so they stay behind",
  uncommitted_carried: "The change builds on what these files held before the agent began, so that goes in too",
  hand_edits: "Edited by hand since the agent's last turn",
  hook_edits: "A hook edited these and did not stage them, so its edits are not in the commit",
  rolled_back: "GigaLoom was stopped in the middle of this step, and took it back",
  finished: "GigaLoom was stopped at the end of this step, and finished it",
  edited_meanwhile: "Edited after that step was cut short, and so left as they are",
};

export type WarningCode = keyof typeof WORDING;

export const Warning = z.object({
  code: z.enum(Object.keys(WORDING) as WarningCode[]),
  message: z.string(),
  names: z.array(z.string()).describe(`The first ${MAX_NAMES} files or commands that it is about`),
  count: z.int(),
});
export type Warning = z.infer<typeof Warning>;

/** No warning when there is nothing to name. */
export function warnOf(code: WarningCode, names: readonly string[]): Warning[] {
  if (names.length === 0) return [];
  const message = `${WORDING[code]}: ${listOf(names, 20)}.`;
  return [{ code, message, names: names.slice(0, MAX_NAMES), count: names.length }];
}
