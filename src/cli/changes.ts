import { resolve } from "node:path";
import type { Command } from "commander";
import type { ChangedFile } from "../contracts/execution.ts";
import type { Finding } from "../contracts/findings.ts";
import type { Warning } from "../contracts/warnings.ts";
import { warnOf } from "../contracts/warnings.ts";
import { countOf, listOf } from "../core/text.ts";
import type { Applied, Diff } from "../review/api.ts";
import type { Session } from "../sessions/api.ts";
import type { Cli } from "./context.ts";
import { markSeen } from "./following/attention.ts";
import { ID_HELP } from "./parser.ts";
import { requireConfirmation, targetOf } from "./targets.ts";
import { showFindings } from "./terminal/findings.ts";
import { oneLine, type Paint } from "./terminal/text.ts";
import { showFiles, showPatch, showWarnings } from "./terminal/views.ts";

export const MAX_LISTED_FILES = 40;

export interface DiffChoice {
  scope?: Diff["scope"];
  paths?: string[];
  stat?: boolean | undefined;
}

export interface ApplyChoice {
  paths?: string[];
  expect?: string | undefined;
  yes?: boolean | undefined;
}

export function addTarget(command: Command): Command {
  return command
    .usage("[options] [id] [-- path...]")
    .argument("[id]", ID_HELP)
    .argument("[path...]", "only these files or folders");
}

/** As in git, what follows `--` is a path, so `giga apply -- src` names no id. */
export function splitTarget(cli: Cli, command: Command): { typed: string | undefined; paths: string[] } {
  const dashes = process.argv.indexOf("--");
  const allArePaths = dashes !== -1 && process.argv.length - dashes - 1 === command.args.length;
  const [typed, ...paths] = allArePaths ? [undefined, ...command.args] : command.args;
  return { typed, paths: paths.map((path = "") => resolve(cli.cwd, path)) };
}

/** The session to do git work on. The service's git is given this shell's environment, which filters may need. */
export async function changeTarget(
  cli: Cli,
  typed: string | undefined,
  purpose: "latest" | "changed",
): Promise<string> {
  const id = await targetOf(cli, typed, purpose);
  await cli.call("PUT /api/sessions/{id}/environment", { id, body: { env: cli.runEnvironment() } });
  return id;
}

export function noteWarnings({ out }: Cli, warnings: readonly Warning[]): void {
  if (warnings.length > 0) out.aside(showWarnings(warnings, out.stderr.paint));
}

export function noteFindings({ out }: Cli, findings: readonly Finding[], options?: { withOutput: boolean }): void {
  if (findings.length > 0) out.aside(showFindings(findings, out.stderr.paint, options).join("\n"));
}

const cutFilesOf = ({ files }: Diff): string[] => files.filter(({ truncated }) => truncated).map(({ path }) => path);

/** Tells the service that a person has seen a diff, or these paths of it. */
export async function markShown(cli: Cli, diff: Diff, paths: string[] = []): Promise<void> {
  const { sessionId: id, from, to, current } = diff;
  if (current)
    await cli.call("POST /api/sessions/{id}/review", { id, body: { from, to, paths, cut: cutFilesOf(diff) } });
}

function summaryOf({ files, scope, sessionId, digest }: Diff): string {
  if (files.length > 0) return `${countOf(files.length, "file")} in ${sessionId}, digest ${digest.slice(0, 12)}`;
  return scope === "pending" ? "No changes to apply. --all also shows any that were applied." : "No changes.";
}

export async function printDiff(cli: Cli, id: string, { scope, paths, stat }: DiffChoice): Promise<Diff> {
  const { out } = cli;
  const query = { scope, path: paths, patches: String(!stat) };
  const diff = await cli.call("GET /api/sessions/{id}/diff", { id, query });
  out.result(diff, ({ files }, paint) => {
    if (stat) return files.length > 0 ? showFiles(files, paint) : "";
    const patch = files
      .map((file) => file.patch)
      .join("")
      .replace(/\n$/, "");
    // A file or a pipe gets the patch as it is.
    return out.stdout.isTerminal ? showPatch(patch, paint) : patch;
  });
  if (!stat) await markShown(cli, diff, paths);
  if (out.json) return diff;
  const { paint } = out.stderr;
  const cut = cutFilesOf(diff).map(oneLine);
  if (cut.length > 0) {
    out.note(
      `${paint.yellow("note:")} Too long to show whole, so not reviewed: ${listOf(cut)}. --patch prints everything.`,
    );
  }
  noteFindings(cli, diff.findings, { withOutput: true });
  noteWarnings(cli, diff.warnings);
  out.note(paint.dim(summaryOf(diff)));
  await markSeen(cli, diff.sessionId);
  return diff;
}

/** A person is told of the files that they have not seen, and asked. What they then confirm is what lands. */
export async function confirmUnseen(
  cli: Cli,
  id: string,
  { paths }: ApplyChoice,
  question: (session: Session) => string,
): Promise<string | undefined> {
  const diff = await cli.call("GET /api/sessions/{id}/diff", { id, query: { path: paths, patches: "false" } });
  const session = await cli.call("GET /api/sessions/{id}", { id });
  const { workspace } = session;
  const unseen = diff.files.filter(({ review }) => review !== "reviewed");
  // The service refuses a review that has gone stale, and no answer here may overrule that.
  const isStale =
    (workspace.reviewedDigest ?? diff.digest) !== diff.digest || unseen.some(({ review }) => review === "changed");
  if (unseen.length === 0 || isStale || workspace.kind === "in-place") return undefined;

  cli.out.note(showFiles(diff.files, cli.out.stderr.paint, MAX_LISTED_FILES));
  const isAllUnseen = unseen.length === diff.files.length;
  const names = isAllUnseen ? [] : unseen.map(({ path }) => path);
  noteFindings(cli, diff.findings);
  noteWarnings(cli, [...warnOf("not_reviewed", names), ...diff.warnings]);
  const seen = isAllUnseen ? "this diff" : "all of this diff";
  await requireConfirmation(cli, false, `You have not seen ${seen}. ${question(session)}`);
  return diff.digest;
}

/** The files, and then what was done to them. */
export function showChanged(files: readonly ChangedFile[], paint: Paint, ...lines: string[]): string {
  return [...(files.length > 0 ? [showFiles(files, paint, MAX_LISTED_FILES)] : []), ...lines].join("\n");
}

function showApplied({ applied, files, project, sessionId, warnings }: Applied, paint: Paint): string {
  if (!applied) {
    const isLeftOut = warnings.some(({ code }) => code === "submodule_moved");
    if (isLeftOut) return "Nothing was applied.";
    return "Nothing to apply. The session changed nothing, or your checkout already has its change.";
  }
  return [
    showFiles(files, paint, MAX_LISTED_FILES),
    `Applied ${countOf(files.length, "file")} to ${oneLine(project)} as unstaged edits.`,
    paint.dim(`To take it back: giga apply ${sessionId} --undo`),
  ].join("\n");
}

export async function applyChange(cli: Cli, id: string, choice: ApplyChoice): Promise<Applied> {
  const mayAsk = choice.expect === undefined && !choice.yes && cli.isInteractive();
  const question = ({ project }: Session): string => `Apply it to ${oneLine(project)}?`;
  const agreed = mayAsk ? await confirmUnseen(cli, id, choice, question) : undefined;
  const body = { expect: choice.expect ?? agreed, confirmed: choice.yes, paths: choice.paths };
  const result = await cli.call("POST /api/sessions/{id}/apply", { id, body });
  if (agreed === undefined) {
    noteFindings(cli, result.findings);
    noteWarnings(cli, result.warnings);
  }
  cli.out.result(result, showApplied);
  return result;
}
