import type { Description } from "../../contracts/pull-requests.ts";
import { truncate } from "../../core/text.ts";
import type { Trees } from "../../projects/api.ts";

/** GitHub takes 65,536 characters. */
const MAX_BODY_LENGTH = 60_000;

const TEMPLATES = [
  ...[".github/", ".gitea/", ".forgejo/", "", "docs/"].flatMap((folder) => [
    `${folder}pull_request_template.md`,
    `${folder}PULL_REQUEST_TEMPLATE.md`,
  ]),
  ".gitlab/merge_request_templates/Default.md",
  ".gitlab/merge_request_templates/default.md",
];

const HEADINGS = {
  summary: /summary|descri|overview|what|change|описан|измен/i,
  checks: /test|verif|провер|тест/i,
};

/** It is read from the base branch, so a change cannot choose its own. */
export async function templateAt(trees: Trees, commit: string): Promise<string> {
  const texts = await Promise.all(TEMPLATES.map((path) => trees.text(`${commit}:${path}`)));
  return texts.find((text) => text.trim()) ?? "";
}

/**
 * An agent's words go out under the user's name. They keep their layout, but mention nobody, close no issue, load no
 * image and are no command: to GitLab a line such as `/merge` is one, and to many bots too.
 */
export function defused(text: string): string {
  const inProse = (prose: string): string => prose.replace(/(?<!\w)@(?=\w)|<(?=[!/a-z])|!(?=\[)/gi, "$&\u200b");
  return text
    .split(/((?<![`\\])`[^`\n]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? part : inProse(part)))
    .join("")
    .replace(/(?<=^|[\r\n])([ \t]*)\//g, "$1\u200b/")
    .replace(
      /\b(clos|fix|resolv|implement)(?=\w*:?\s+(issues?\s+)?\S*(#|\/issues\/)\d)/gi,
      (word) => `${word[0]}\u200b${word.slice(1)}`,
    );
}

/** Puts the text at the end of the first section that has such a heading. Gives whether there is one. */
function fill(sections: string[], heading: RegExp, text: string): boolean {
  const index = sections.findIndex((section) => heading.test(/^#{1,6} .*/.exec(section)?.[0] ?? ""));
  if (index !== -1) sections[index] = `${sections[index]?.trimEnd()}\n\n${text}`;
  return index !== -1;
}

/** A template's boxes stay unticked, since only a person can vouch for them. */
export function bodyOf({ summary, checks, findings, closes }: Description, template = ""): string {
  const listing = (name: string, lines: string[]): string =>
    lines.length > 0 ? `${name}:\n${lines.map((line) => `- ${line}`).join("\n")}` : "";
  const plain = template
    .replace(/^\ufeff/, "")
    .replaceAll("\r\n", "\n")
    .replace(/^---\n[\s\S]*?\n---\n/, "");
  const sections = plain.split(/^(?=#{1,6} )/m);
  const [words, results] = [defused(summary), listing("Checks", checks)];
  const parts = [
    words && !fill(sections, HEADINGS.summary, words) ? words : "",
    results && !fill(sections, HEADINGS.checks, results) ? results : "",
    listing("Findings", findings),
  ];
  const [lead = "", ...rest] = parts;
  const whole = [lead, ...sections.map((section) => section.trim()), ...rest].filter(Boolean).join("\n\n");
  const closing = closes.map((number) => `Closes #${number}`).join("\n");
  return [truncate(whole, Math.max(1, MAX_BODY_LENGTH - closing.length)), closing].filter(Boolean).join("\n\n");
}
