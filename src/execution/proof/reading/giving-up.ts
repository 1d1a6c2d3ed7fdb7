import { type Finding, findingOf } from "../../../contracts/findings.ts";
import { say } from "../../../core/messages/say.ts";
import { truncate } from "../../../core/text.ts";

const MAX_REASON_LENGTH = 500;

/** The word stands in the middle of its line, so that an agent which repeats its prompt has not given up. */
export const WAY_OUT =
  "If you cannot do this properly, do not fake it or weaken a test. Stop, and write a line that begins with BLOCKED: and says why.";

// Agents like to set the word in bold, or as a heading.
const BLOCKED = /^[ \t*_#]*BLOCKED[*_]*:[*_\s]*(.*)/m;

export function unfinishedIn(answer: string): Finding[] {
  const reason = BLOCKED.exec(answer)?.[1]?.trim();
  if (reason === undefined) return [];
  return [findingOf("unfinished", say("findings.unfinished", { reason: truncate(reason, MAX_REASON_LENGTH) }))];
}
