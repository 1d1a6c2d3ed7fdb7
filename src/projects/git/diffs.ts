import type { ChangedFile } from "../../contracts/execution.ts";
import { createLineSplitter } from "../../core/lines.ts";
import { type Git, nulFields } from "./runner.ts";

const MAX_LINE_BYTES = 16 * 1024;
const MAX_FILE_LENGTH = 256 * 1024;
const MAX_DIFF_LENGTH = 16 * 1024 * 1024;

// Plumbing, with every choice that a user's settings could make for us spelled out.
const DIFF = ["diff-tree", "-r", "-M", "-l2000", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];
const PATCH = [...DIFF, "-p", "-U3", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];
const STATUS: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

export const GITLINK_MODE = "160000";

export interface Range {
  from: string;
  to: string;
}

export interface Change {
  file: ChangedFile;
  /** The file's mode and object after the change; zeros when it was deleted. */
  mode: string;
  object: string;
  /** Its object before; zeros when it is new. */
  previous: string;
}

export interface FilePatch {
  patch: string;
  /** The patch shown is not all of the file's change. */
  truncated: boolean;
}

export function pathsOf({ path, oldPath }: ChangedFile): string[] {
  return oldPath ? [oldPath, path] : [path];
}

export async function listChanges(git: Git, { from, to }: Range): Promise<Change[]> {
  if (from === to) return [];
  const fields = nulFields((await git.run([...DIFF, "-z", "--raw", "--numstat", from, to])).stdout);
  const changes: Change[] = [];
  let position = 0;
  const take = (): string => fields[position++] ?? "";

  while (fields[position]?.startsWith(":")) {
    const [, mode = "", previous = "", object = "", letters = ""] = take().split(" ");
    const status = STATUS[letters.charAt(0)] ?? "modified";
    const names = status === "renamed" ? { oldPath: take(), path: take() } : { path: take() };
    changes.push({ file: { ...names, status, added: 0, removed: 0 }, mode, object, previous });
  }
  // The counts follow, in the same order.
  for (const { file } of changes) {
    const [added, removed] = take().split("\t");
    if (file.status === "renamed") position += 2;
    Object.assign(file, added === "-" ? { binary: true } : { added: Number(added), removed: Number(removed) });
  }
  return changes;
}

/** One capped patch for each change, in the order of `listChanges`. Memory stays bounded for any diff. */
export async function readPatches(git: Git, { from, to }: Range, paths: readonly string[] = []): Promise<FilePatch[]> {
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
  const { output, done } = git.with({ GIT_LITERAL_PATHSPECS: "1" }).stream([...PATCH, from, to, "--", ...paths]);
  output.on("data", lines.push);
  await done;
  return patches;
}

/** The whole change, binary files included, as `git apply` takes it. */
export function streamPatch(git: Git, { from, to }: Range, paths: readonly string[]): ReturnType<Git["stream"]> {
  return git
    .with({ GIT_LITERAL_PATHSPECS: "1" })
    .stream([...PATCH, "--binary", "--full-index", from, to, "--", ...paths]);
}
