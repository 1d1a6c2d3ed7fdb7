import { countOf, listOf } from "../core/text.ts";
import type { RouteReply } from "../ui/api.ts";
import { markSeen } from "./attention.ts";
import type { Cli } from "./context.ts";
import { requireConfirmation } from "./targets.ts";
import { oneLine } from "./terminal/text.ts";
import { showFiles, showPatch } from "./terminal/views.ts";

const MAX_LISTED_FILES = 40;

export interface DiffChoice {
  scope?: "pending" | "session" | "turn";
  paths?: string[];
  stat?: boolean | undefined;
}

export interface ApplyChoice {
  paths?: string[];
  expect?: string | undefined;
  yes?: boolean | undefined;
}

export async function printDiff(
  cli: Cli,
  id: string,
  { scope, paths, stat }: DiffChoice,
): Promise<RouteReply<"GET /api/sessions/{id}/diff">> {
  const { out } = cli;
  const diff = await cli.call("GET /api/sessions/{id}/diff", {
    id,
    query: { scope, path: paths, patches: String(!stat) },
  });
  out.result(diff, ({ files }, paint) => {
    if (stat) return files.length > 0 ? showFiles(files, paint) : "";
    const patch = files
      .map((file) => file.patch)
      .join("")
      .replace(/\n$/, "");
    // A file or a pipe gets the patch as it is.
    return out.stdout.isTerminal ? showPatch(patch, paint) : patch;
  });
  if (out.json) return diff;
  const { paint } = out.stderr;
  const cut = diff.files.filter((file) => file.truncated).map((file) => oneLine(file.path));
  if (cut.length > 0)
    out.note(`${paint.yellow("note:")} Too long to show whole: ${listOf(cut)}. --patch prints everything.`);
  const nothing =
    diff.scope === "pending" ? "No changes to apply. --all also shows any that were applied." : "No changes.";
  out.note(
    paint.dim(
      diff.files.length > 0
        ? `${countOf(diff.files.length, "file")} in ${diff.sessionId}, digest ${diff.digest.slice(0, 12)}`
        : nothing,
    ),
  );
  await markSeen(cli, diff.sessionId);
  return diff;
}

/** A person who has not seen the change is shown its files and asked. What they then confirm is what lands. */
async function previewIfUnseen(cli: Cli, id: string, { paths, expect, yes }: ApplyChoice): Promise<string | undefined> {
  if (expect !== undefined || yes || !cli.isInteractive()) return expect;
  const { workspace, project } = await cli.call("GET /api/sessions/{id}", { id });
  if (workspace.reviewedDigest !== null || workspace.kind === "in-place") return undefined;
  const { files, digest } = await cli.call("GET /api/sessions/{id}/diff", {
    id,
    query: { path: paths, patches: "false" },
  });
  if (files.length === 0) return digest;
  cli.out.note(showFiles(files, cli.out.stderr.paint, MAX_LISTED_FILES));
  await requireConfirmation(cli, false, `You have not seen this diff. Apply it to ${oneLine(project)}?`);
  return digest;
}

export async function applyChange(
  cli: Cli,
  id: string,
  choice: ApplyChoice,
): Promise<RouteReply<"POST /api/sessions/{id}/apply">> {
  const expect = await previewIfUnseen(cli, id, choice);
  const result = await cli.call("POST /api/sessions/{id}/apply", { id, body: { expect, paths: choice.paths } });
  cli.out.result(result, ({ applied, files, project, sessionId }, paint) =>
    applied
      ? `${showFiles(files, paint, MAX_LISTED_FILES)}\nApplied ${countOf(files.length, "file")} to ${oneLine(project)} as unstaged edits.\n${paint.dim(`To take it back: giga apply ${sessionId} --undo`)}`
      : "Nothing to apply: your checkout already has this change.",
  );
  return result;
}
