import { type Finding, findingOf } from "../../../contracts/findings.ts";
import { say } from "../../../core/messages/say.ts";
import { createRedactor } from "../../../core/redaction.ts";
import { scanForSecrets } from "../../../core/secret-scan.ts";
import type { Trees } from "../../../projects/api.ts";
import type { ReadFile } from "./change.ts";

/**
 * The keys that a change adds, by their shape or as one of the `known` values. One that the project had at `start`
 * is no news, such as a sample that has moved, or the password of a database for development.
 */
export async function secretsAmong(
  trees: Trees,
  start: string,
  files: readonly ReadFile[],
  known: readonly string[],
): Promise<Finding[]> {
  const moved = new Set(files.flatMap(({ removed }) => removed.map(({ text }) => text.trim())));
  const lines = files.flatMap(({ path, added }) => added.map((line) => ({ ...line, path })));
  const text = lines.map((line) => (moved.has(line.text.trim()) ? "" : line.text)).join("\n");
  const leaked: string[] = [];
  for (const value of new Set(known)) {
    if (text.includes(value) && !(await trees.contains(start, value))) leaked.push(value);
  }

  const firsts = new Map<string, Finding>();
  for (const { line: index, what } of text.trim() ? await scanForSecrets(text, createRedactor(leaked)) : []) {
    const { path = "", number: line, text: content = "" } = lines[index - 1] ?? {};
    const isKnown = leaked.some((value) => content.includes(value));
    const words = isKnown ? say("findings.ownSecret") : say("findings.secret", { what });
    if (!firsts.has(path)) firsts.set(path, findingOf("secret", words, { path, line }));
  }
  const unread = files.find(({ isCut }) => isCut);
  return [
    ...firsts.values(),
    ...(unread ? [findingOf("secret", say("findings.unscanned"), { path: unread.path })] : []),
  ];
}
