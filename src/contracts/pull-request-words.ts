import { asMarkdownText } from "../core/markdown-text.ts";
import { describeFinding } from "./finding-words.ts";
import type { Finding } from "./findings.ts";
import { verdictOf } from "./pull-request-checks.ts";
import type { PullRequest } from "./pull-requests.ts";

export const checkLine = ({ command, passed }: { command: string; passed: boolean }): string =>
  `\`${command.replace(/\s*[\r\n`]\s*/g, " ")}\` ${passed ? "passed" : "**failed**"}`;

export const findingLine = (finding: Finding): string => asMarkdownText(describeFinding(finding));

export function describePullRequest(pullRequest: PullRequest): string {
  const { state, isFollowed } = pullRequest;
  if (state !== "OPEN") return state.toLowerCase();
  const verdict = verdictOf(pullRequest);
  return ["open", verdict === "none" ? "no checks" : `checks ${verdict}`, ...(isFollowed ? ["followed"] : [])].join(
    ", ",
  );
}
