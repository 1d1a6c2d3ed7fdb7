import { createLineSplitter } from "../../core/lines.ts";
import { DIFF, type Range, WITHOUT_INDEX } from "./diffs.ts";
import type { Git } from "./runner.ts";

const MAX_LENGTH = 32 * 1024 * 1024;

// A change can mark its own files as binary in .gitattributes, so all are read as text.
const BARE_PATCH = [...DIFF, "-p", "-U0", "--text", "--no-color"];
const HUNK_HEADER = /^@@ -\S+ \+(\d+)/;

export interface Line {
  /** In the new file. A removed line has that of the line which now stands in its place. */
  number: number;
  text: string;
}

export interface EditedLines {
  added: Line[];
  removed: Line[];
  /** The change has more text than is read, so these are not all. */
  isCut: boolean;
}

/** For each change, in the order of `listChanges`. */
export async function readEditedLines(git: Git, { from, to }: Range, paths: readonly string[]): Promise<EditedLines[]> {
  const files: EditedLines[] = [];
  let header = "";
  let next: number | undefined;
  let length = 0;

  function readLine(line: string, file: EditedLines): void {
    const hunk = HUNK_HEADER.exec(line);
    if (hunk) next = Math.max(1, Number(hunk[1]));
    if (hunk || next === undefined) return;
    length += line.length;
    if (length > MAX_LENGTH) file.isCut = true;
    else if (line.startsWith("+")) file.added.push({ number: next++, text: line.slice(1) });
    else if (line.startsWith("-")) file.removed.push({ number: next, text: line.slice(1) });
  }

  const lines = createLineSplitter({
    maxBytes: MAX_LENGTH,
    onOverflow: () => Object.assign(files.at(-1) ?? {}, { isCut: true }),
    onLine(line) {
      if (line.startsWith("diff --git ")) {
        // A file that became a link has two sections under one header.
        if (line !== header) files.push({ added: [], removed: [], isCut: false });
        header = line;
        next = undefined;
      }
      const file = files.at(-1);
      if (file) readLine(line, file);
    },
  });
  const env = { ...WITHOUT_INDEX.env, GIT_LITERAL_PATHSPECS: "1" };
  const { output, done } = git.with(env).stream([...BARE_PATCH, from, to, "--", ...paths]);
  output.on("data", lines.push);
  await done;
  return files;
}
