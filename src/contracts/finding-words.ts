import type { Message } from "../core/messages/say.ts";
import type { Finding, FindingLevel } from "./findings.ts";

// Kept apart from the schema, so that the Cockpit can load it alone.

export const wordsOf = ({ text, id, params }: Finding): Message => ({ message: text, id, params });

export const atLevel = (findings: readonly Finding[], ...levels: FindingLevel[]): Finding[] =>
  findings.filter(({ level }) => levels.includes(level));

export const gravestFirst = (findings: readonly Finding[]): Finding[] =>
  (["hold", "look", "note"] as const).flatMap((level) => atLevel(findings, level));

export const placeOf = ({ path = "", line }: Finding): string => (line ? `${path}:${line}` : path);

/** On one line, for a report or a pull request. */
export function describeFinding(finding: Finding): string {
  return `${finding.kind}${finding.path ? ` at ${placeOf(finding)}` : ""}: ${finding.text}`;
}

/** Within a diff, the files with findings come first. */
export function flaggedFirst<File extends { path: string }>(files: readonly File[], findings: readonly Finding[]) {
  const paths = [...new Set(gravestFirst(findings).map(({ path }) => path))];
  const rankOf = ({ path }: File): number => (paths.includes(path) ? paths.indexOf(path) : paths.length);
  return files.toSorted((one, other) => rankOf(one) - rankOf(other));
}
