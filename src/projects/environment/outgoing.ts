import { createLineSplitter } from "../../core/lines.ts";
import type { Git } from "../git/runner.ts";

const MAX_SCANNED_LENGTH = 32 * 1024 * 1024;
const MAX_LISTED_COMMITS = 1000;

const LOG = ["log", "--no-show-signature", "--no-color"];
const PLAIN_PATCH = ["-p", "-U0", "--no-color", "--no-prefix", "--no-ext-diff", "--no-textconv"];

export interface Push {
  remote: string | undefined;
  base: string;
  tip: string;
  /** What the remote is known to have from an earlier push. */
  pushed: string | null;
}

/** All that a push would send. */
export interface Outgoing {
  commits: { commit: string; subject: string; own: boolean }[];
  commitCount: number;
  /** Every file that one of those commits touches, also if a later one takes that back. */
  files: string[];
}

/** What the remote has, as far as this repository knows. */
function knownTo({ remote, pushed }: Push): string[] {
  return [...(remote ? [`--remotes=${remote}`] : []), ...(pushed ? [pushed] : [])];
}

/** The files that these commits touch. A merge counts for what it holds beyond its parents. */
export async function filesTouchedBy(git: Git, commits: readonly string[]): Promise<string[]> {
  const names = await git.fields([...LOG, "-z", "--format=", "--name-only", "--no-renames", "-c", ...commits, "--"]);
  return [...new Set(names.filter(Boolean))].sort();
}

export async function listOutgoing(git: Git, push: Push): Promise<Outgoing> {
  const range = ["--ignore-missing", push.tip, "--not", ...knownTo(push)];
  const newest = [`--max-count=${MAX_LISTED_COMMITS}`, ...range];
  const [log, count, own, files] = await Promise.all([
    git.read([...LOG, "--format=%H %s", ...newest, "--"]),
    git.read(["rev-list", "--count", ...range, "--"]),
    git.read(["rev-list", `${push.base}..${push.tip}`, "--"]),
    filesTouchedBy(git, newest),
  ]);
  const ownCommits = new Set(own.split("\n"));
  const lines = log.split("\n").filter(Boolean);
  const commits = lines.map((line) => {
    const [commit = ""] = line.split(" ", 1);
    return { commit, subject: line.slice(commit.length + 1), own: ownCommits.has(commit) };
  });
  return { commits, commitCount: Number(count), files };
}

/** The lines added, by file, in each commit that a push would send, and then on to `tree`. */
export async function readAddedLines(git: Git, push: Push, tree: string): Promise<Map<string, string>> {
  const added = new Map<string, string>();
  let path = "";
  let inHunk = false;
  let length = 0;
  const lines = createLineSplitter({
    maxBytes: MAX_SCANNED_LENGTH,
    onOverflow(bytes) {
      length += bytes;
    },
    onLine(line) {
      if (line.startsWith("diff --")) inHunk = false;
      else if (!inHunk && line.startsWith("+++ ")) path = line.slice(4).replace(/\t$/, "");
      else if (line.startsWith("@@")) inHunk = true;
      else if (inHunk && line.startsWith("+")) {
        length += line.length;
        if (length <= MAX_SCANNED_LENGTH) added.set(path, `${added.get(path) ?? ""}${line.slice(1)}\n`);
      }
    },
  });
  // Where nothing was ever fetched, the whole history would look new.
  const isTracked = push.remote && (await git.read(["for-each-ref", "--count=1", `refs/remotes/${push.remote}/`]));
  const range = ["--ignore-missing", push.tip, "--not", ...knownTo(push), ...(isTracked ? [] : [push.base]), "--"];
  const commands = [
    [...LOG, "--format=", "--cc", ...PLAIN_PATCH, ...range],
    ["diff-tree", "-r", ...PLAIN_PATCH, push.tip, tree],
  ];
  for (const command of commands) {
    const { output, done } = git.stream(command);
    output.on("data", lines.push);
    await done;
  }
  // Named as a finding, so that what was not scanned is not taken to be clean.
  if (length > MAX_SCANNED_LENGTH) added.set("", "");
  return added;
}
