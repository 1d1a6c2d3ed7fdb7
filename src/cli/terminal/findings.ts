import { placeOf } from "../../contracts/finding-words.ts";
import type { Finding, FindingLevel } from "../../contracts/findings.ts";
import type { Proof, TestsVerdict } from "../../contracts/proof.ts";
import { listOf } from "../../core/text.ts";
import { oneLine, type Paint, plain } from "./text.ts";

const MAX_FINDINGS = 20;
const OUTPUT_LINES = 15;

const COLORS = { hold: "red", look: "yellow", note: "dim" } as const satisfies Record<FindingLevel, keyof Paint>;

const VERDICTS: Record<TestsVerdict, { color: "green" | "yellow" | "dim"; meaning: string }> = {
  proven: { color: "green", meaning: "the checks fail without the rest of the change" },
  unproven: { color: "yellow", meaning: "nothing shows that these tests need the change" },
  unknown: { color: "dim", meaning: "they lie inside source files" },
  none: { color: "dim", meaning: "the change adds or edits no test file" },
};

function showFinding(finding: Finding, paint: Paint, withOutput: boolean): string[] {
  const { level, kind, path, text, command = "", output } = finding;
  const head = `${paint[COLORS[level]](`${level}:`)} ${kind}${path ? ` at ${oneLine(placeOf(finding))}` : ""}`;
  const lines =
    withOutput && output ? [`$ ${oneLine(command)}`, ...plain(output).split("\n").slice(-OUTPUT_LINES)] : [];
  return [`${head}. ${oneLine(text)}`, ...lines.map((line) => paint.dim(`  │ ${line}`))];
}

/** With `withOutput`, each is followed by the end of the output that supports it. */
export function showFindings(findings: readonly Finding[], paint: Paint, { withOutput = false } = {}): string[] {
  const lines = findings.slice(0, MAX_FINDINGS).flatMap((finding) => showFinding(finding, paint, withOutput));
  const more = findings.length - MAX_FINDINGS;
  return more > 0 ? [...lines, paint.dim(`and ${more} more, with --json`)] : lines;
}

export function showProof({ tests, testFiles = [], findings = [] }: Partial<Proof>, paint: Paint): string[] {
  if (!tests) return [];
  const { color, meaning } = VERDICTS[tests];
  const names = testFiles.length > 0 ? ` (${oneLine(listOf(testFiles, 3))})` : "";
  return [`${paint[color](`tests: ${tests}`)}, ${meaning}${names}`, ...showFindings(findings, paint)];
}
