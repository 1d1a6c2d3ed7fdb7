import * as z from "zod";
import { describeFinding } from "../../contracts/finding-words.ts";
import { asMarkdownText } from "../../core/markdown-text.ts";
import { truncate } from "../../core/text.ts";
import { type Session, titleFromPrompt, wholeTitleFrom } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";
import { findingsOn, latestChecks } from "../warnings.ts";

const MAX_SUMMARY_LENGTH = 4000;
const MAX_SUMMARIES = 5;

export const Draft = z.object({ title: z.string(), body: z.string() });
export type Draft = z.infer<typeof Draft>;

/** A title that was made from the prompt is cut to fit a list. A commit has room for all of it. */
export function wholeTitleOf({ sessions }: Pick<ReviewDeps, "sessions">, { id, title }: Session): string {
  const prompt = title.endsWith("…") ? sessions.runsOf(id)[0]?.prompt : undefined;
  // Git takes no NUL in a commit message.
  return prompt && titleFromPrompt(prompt) === title ? wholeTitleFrom(prompt) : title.replaceAll("\0", "");
}

export function draftPullRequest(deps: Pick<ReviewDeps, "sessions">, session: Session): Draft {
  const parts = deps.sessions
    .runsOf(session.id)
    .filter(({ id, changedFiles, text }) => !session.rewound.includes(id) && changedFiles.length > 0 && text)
    .map(({ text }) => truncate(text.trim(), MAX_SUMMARY_LENGTH))
    .slice(-MAX_SUMMARIES);
  const checks = latestChecks(deps, session).map(
    ({ command, passed }) => `- \`${command}\` ${passed ? "passed" : "**failed**"}`,
  );
  if (checks.length > 0) parts.push(`Checks:\n${checks.join("\n")}`);
  const findings = findingsOn(deps, session).map((finding) => `- ${asMarkdownText(describeFinding(finding))}`);
  if (findings.length > 0) parts.push(`Findings:\n${findings.join("\n")}`);
  return { title: wholeTitleOf(deps, session), body: parts.join("\n\n") };
}
