import { quoteLines } from "../../core/text.ts";
import type { Diff, DropRequest } from "../../review/api.ts";
import { markShown } from "../changes.ts";
import type { Cli } from "../context.ts";
import { askChoice, askLine, declined } from "../terminal/prompts.ts";
import { oneLine } from "../terminal/text.ts";
import { showPatch } from "../terminal/views.ts";

type File = Diff["files"][number];

/** What a person decides on at one time: a hunk, or a whole file that cannot be taken apart. */
interface Piece {
  text: string;
  header?: string;
}

export interface Verdicts extends Pick<DropRequest, "paths" | "hunks"> {
  comments: string[];
  /** The person stopped before the last piece. */
  isCutShort: boolean;
}

const CHOICES = { k: "keep", d: "drop", c: "comment", f: "keep the rest of this file", q: "quit" };

function piecesOf({ patch = "", status, mode, oldMode, truncated }: File): Piece[] {
  const [heading = "", ...hunks] = patch.trimEnd().split(/\n(?=@@ )/);
  const isDivisible = status === "modified" && mode === oldMode && mode.startsWith("100") && !truncated;
  if (!isDivisible || hunks.length === 0) return [{ text: patch.trimEnd() }];
  return hunks.map((hunk, index) => ({
    text: index === 0 ? `${heading}\n${hunk}` : hunk,
    header: hunk.slice(0, hunk.indexOf(" @@") + 3),
  }));
}

/** Asks until the piece is kept or dropped, taking any comments on the way. */
async function decideOn(
  file: File,
  piece: Piece,
  position: string,
  comments: string[],
): Promise<"k" | "d" | "f" | "q"> {
  for (;;) {
    const answer = await askChoice(`${oneLine(file.path)} (${position})`, CHOICES);
    if (!answer) throw declined();
    if (answer !== "c") return answer;
    const comment = await askLine("Comment: ");
    const lines = piece.text.slice(Math.max(0, piece.text.indexOf("@@ "))).split("\n");
    if (comment) comments.push(`In ${file.path}:\n\n${quoteLines(lines.slice(0, 40).join("\n"))}\n\n${comment}`);
  }
}

/** Shows each piece of these files and asks about it. A file counts as reviewed once all of it was on the screen. */
export async function reviewHunks(cli: Cli, diff: Diff, files: readonly File[]): Promise<Verdicts> {
  const { paint } = cli.out.stderr;
  const verdicts: Verdicts = { paths: [], hunks: [], comments: [], isCutShort: false };
  for (const [fileIndex, file] of files.entries()) {
    const { path, object } = file;
    const pieces = piecesOf(file);
    let keepsRest = false;
    for (const [index, piece] of pieces.entries()) {
      cli.out.note(`\n${showPatch(piece.text, paint)}`);
      if (file.truncated) cli.out.note(paint.yellow("The rest is too long to show. `giga diff --patch` prints it."));
      if (keepsRest) continue;
      const position = `file ${fileIndex + 1} of ${files.length}, hunk ${index + 1} of ${pieces.length}`;
      const answer = await decideOn(file, piece, position, verdicts.comments);
      if (answer === "q") return { ...verdicts, isCutShort: true };
      keepsRest = answer === "f";
      if (answer !== "d") continue;
      if (piece.header) verdicts.hunks.push({ path, object, header: piece.header });
      else verdicts.paths.push(path);
    }
    await markShown(cli, { ...diff, files: [file] }, [path]);
  }
  return verdicts;
}

export function feedbackOf({ comments, paths, hunks }: Verdicts): string {
  const dropped = [...new Set([...paths, ...hunks.map(({ path }) => path)])];
  const parts = ["I reviewed your change. Please deal with these comments.", ...comments];
  if (dropped.length > 0) parts.push(`I also took some of your edits out of ${dropped.join(", ")}. Leave them out.`);
  return parts.join("\n\n");
}
