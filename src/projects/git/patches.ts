import { createLineSplitter } from "../../core/lines.ts";
import { DIFF, type Range, WITHOUT_INDEX } from "./diffs.ts";
import { lineText } from "./paths.ts";
import type { Git } from "./runner.ts";

const MAX_LINE_BYTES = 16 * 1024;
const MAX_FILE_LENGTH = 256 * 1024;
const MAX_DIFF_LENGTH = 16 * 1024 * 1024;

const PATCH = [...DIFF, "-p", "-U3", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];
const PATCH_ENVIRONMENT = { ...WITHOUT_INDEX.env, GIT_LITERAL_PATHSPECS: "1" };
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

export interface FilePatch {
  patch: string;
  /** The patch shown is not all of the file's change. */
  truncated: boolean;
}

/** One capped patch for each change, in the order of `listChanges`. Memory stays bounded for any diff. */
export async function readPatches(git: Git, { from, to }: Range, paths: readonly string[]): Promise<FilePatch[]> {
  const patches: FilePatch[] = [];
  let header = "";
  let total = 0;

  function add(line: string | undefined): void {
    const current = patches.at(-1);
    if (!current || current.truncated) return;
    if (line === undefined || current.patch.length + line.length > MAX_FILE_LENGTH || total > MAX_DIFF_LENGTH) {
      current.truncated = true;
    } else {
      current.patch += `${line}\n`;
      total += line.length;
    }
  }

  const lines = createLineSplitter({
    maxBytes: MAX_LINE_BYTES,
    decode: lineText,
    onOverflow: () => add(undefined),
    onLine(line) {
      // A file that became a link has two sections under one header.
      if (line.startsWith("diff --git ") && line !== header) {
        header = line;
        patches.push({ patch: "", truncated: false });
      }
      add(line);
    },
  });
  const { output, done } = git.with(PATCH_ENVIRONMENT).stream([...PATCH, from, to, "--", ...paths]);
  output.on("data", lines.push);
  await done;
  return patches;
}

/** The whole change, binary files included, as `git apply` takes it. */
export function streamPatch(git: Git, { from, to }: Range, paths: readonly string[]): ReturnType<Git["stream"]> {
  return git.with(PATCH_ENVIRONMENT).stream([...PATCH, "--binary", "--full-index", from, to, "--", ...paths]);
}

/** The `@@ -1,2 +1,3 @@` of each hunk, without the text that git adds after it. */
export function hunkHeaders(patch: string): string[] {
  return patch.split("\n").flatMap((line) => HUNK_HEADER.exec(line)?.[0] ?? []);
}

/** A header's start and count as the index of the first line. With no lines, git names the one before. */
function spanOf(start: string | undefined, count: string | undefined): { first: number; length: number } {
  const length = Number(count ?? 1);
  return { first: Number(start) - (length === 0 ? 0 : 1), length };
}

/** The new content, with the old lines back in the place of these hunks. */
export function withoutHunks(before: Buffer, after: Buffer, headers: readonly string[]): Buffer {
  const linesOf = (content: Buffer): string[] => content.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
  const oldLines = linesOf(before);
  const newLines = linesOf(after);
  const hunks = [...new Set(headers)].map((header) => {
    const [, oldStart, oldCount, newStart, newCount] = HUNK_HEADER.exec(header) ?? [];
    return { old: spanOf(oldStart, oldCount), new: spanOf(newStart, newCount) };
  });
  let content = "";
  let next = 0;
  for (const hunk of hunks.sort((one, other) => one.new.first - other.new.first)) {
    content += newLines.slice(next, hunk.new.first).join("");
    content += oldLines.slice(hunk.old.first, hunk.old.first + hunk.old.length).join("");
    next = hunk.new.first + hunk.new.length;
  }
  return Buffer.from(content + newLines.slice(next).join(""), "latin1");
}
