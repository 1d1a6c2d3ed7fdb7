import * as z from "zod";
import { checkLine, findingLine } from "../../contracts/pull-request-words.ts";
import { truncate } from "../../core/text.ts";
import { revisionsOf } from "../../projects/api.ts";
import { type Session, titleFromPrompt, wholeTitleFrom } from "../../sessions/api.ts";
import type { ReviewDeps } from "../models.ts";
import { bodyOf, templateAt } from "../pulls/body.ts";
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

export function draftOf(deps: Pick<ReviewDeps, "sessions">, session: Session, template = ""): Draft {
  const parts = deps.sessions
    .runsOf(session.id)
    .filter(({ id, changedFiles, text }) => !session.rewound.includes(id) && changedFiles.length > 0 && text)
    .map(({ text }) => truncate(text.trim(), MAX_SUMMARY_LENGTH))
    .slice(-MAX_SUMMARIES);
  const checks = latestChecks(deps, session).map(checkLine);
  const findings = findingsOn(deps, session).map(findingLine);
  const body = bodyOf({ summary: parts.join("\n\n"), checks, findings, closes: [] }, template);
  return { title: wholeTitleOf(deps, session), body };
}

/** In the repository's own template, if it has one. */
export async function draftPullRequest(deps: ReviewDeps, session: Session): Promise<Draft> {
  return draftOf(deps, session, await templateAt(deps.projects.trees(session.project), revisionsOf(session).base));
}
