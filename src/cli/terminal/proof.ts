import type { Proof, TestsVerdict, TouchedFile } from "../../contracts/proof.ts";
import { countOf, listOf } from "../../core/text.ts";
import { oneLine, type Paint } from "./text.ts";

const MAX_TOUCHED_LINES = 20;

const VERDICTS: Record<TestsVerdict, { color: "green" | "yellow" | "dim"; meaning: string }> = {
  proven: { color: "green", meaning: "the checks fail without the rest of the change" },
  unproven: { color: "yellow", meaning: "nothing shows that these tests need the change" },
  none: { color: "dim", meaning: "the change adds or edits no test file" },
};

export function describeTouched({ path, kind, change, removed }: TouchedFile): string {
  const what = kind === "test" ? "an existing test" : "the definition of a check";
  const loss = change === "edited" && removed > 0 ? ` (${countOf(removed, "line")} removed)` : "";
  return `${change} ${what}: ${oneLine(path)}${loss}`;
}

export function showProof({ tests, testFiles = [], touched = [] }: Partial<Proof>, paint: Paint): string[] {
  if (!tests) return [];
  const { color, meaning } = VERDICTS[tests];
  const names = testFiles.length > 0 ? ` (${oneLine(listOf(testFiles, 3))})` : "";
  const lines = touched.slice(0, MAX_TOUCHED_LINES).map((file) => paint.yellow(describeTouched(file)));
  const more = touched.length - lines.length;
  if (more > 0) lines.push(paint.dim(`and ${more} more, in \`giga show --json\``));
  return [`${paint[color](`tests: ${tests}`)}, ${meaning}${names}`, ...lines];
}
