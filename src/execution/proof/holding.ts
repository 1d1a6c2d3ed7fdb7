import { atLevel, describeFinding, wordsOf } from "../../contracts/finding-words.ts";
import type { Finding, FindingKind } from "../../contracts/findings.ts";
import type { Proof } from "../../contracts/proof.ts";
import { GigaError } from "../../core/errors.ts";
import { listed, say } from "../../core/messages/say.ts";
import { quoteLines, truncate } from "../../core/text.ts";
import type { Trees } from "../../projects/api.ts";
import { WAY_OUT } from "./reading/giving-up.ts";
import { reviewersFiles } from "./reviewer/claims.ts";

const MAX_SHOWN_FILES = 5;
const MAX_FILE_LENGTH = 8000;

const WHAT_TO_DO: Partial<Record<FindingKind, string>> = {
  secret: "Take the value out, and have the code read it from the environment.",
  "stray-file": "Remove the file.",
  "weakened-tests": "Put the tests and the checks back as they were, and make the code pass them.",
  flaky: "Make the tests give the same result every time.",
  reproduced: "Mend the fault, so that the command passes. Do not add the reviewer's files.",
};

function reportOf(finding: Finding): string {
  const { kind, command, output } = finding;
  const evidence = command ? `\n\nThe command:\n${command}\n\nIts output ends:\n${output}` : "";
  return `${quoteLines(describeFinding(finding) + evidence)}\n\n${WHAT_TO_DO[kind] ?? ""}`.trim();
}

/** What an agent is told of the findings that hold its change. */
export function holdRequest(findings: readonly Finding[], enclosed: readonly string[] = []): string {
  const reports = atLevel(findings, "hold").map(reportOf);
  return ["Your change cannot land as it is.", ...reports, ...enclosed, WAY_OUT].join("\n\n");
}

/** The author cannot see the reviewer's copy, so it is shown the files that the commands run. */
export async function filesBehindHolds(trees: Trees, { findings, review }: Proof): Promise<string[]> {
  if (!review || !findings.some(({ kind }) => kind === "reproduced")) return [];
  const files = (await reviewersFiles(trees, review)).slice(0, MAX_SHOWN_FILES);
  return Promise.all(
    files.map(async ({ path, object }) => {
      const content = truncate(await trees.text(object), MAX_FILE_LENGTH);
      return `The reviewer wrote this file:\n\n${quoteLines(`${path}\n\n${content}`)}`;
    }),
  );
}

export function heldError(findings: readonly Finding[]): GigaError {
  const holds = atLevel(findings, "hold");
  const [first] = holds;
  const kinds = listed([...new Set(holds.map(({ kind }) => kind))]);
  return new GigaError("held", say("findings.held", { kinds, first: first && wordsOf(first) }));
}
