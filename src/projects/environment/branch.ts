import { existsSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createLineSplitter } from "../../core/lines.ts";
import { listChanges } from "../git/diffs.ts";
import { type MergeResult, mergeTrees } from "../git/merge.ts";
import type { Git, GitAt } from "../git/runner.ts";
import { saveToRef, sessionRef } from "../git/snapshots.ts";
import { revisionsOf, type WorkspaceOwner } from "../workspace/lifecycle.ts";

const MAX_SCANNED_LENGTH = 32 * 1024 * 1024;

export interface BranchState {
  tip: string;
  tipTree: string;
  /** The tree that a commit of the session's content has. */
  tree: string;
  /** Files that were in the worktree before the agent began, and that the commit leaves out. */
  leftOut: string[];
  /** The session was updated from its base branch, and the next commit records that merge. */
  mergesBase: boolean;
}

export interface Remote {
  name: string;
  url: string;
}

/** The git work behind commit, push and update. It runs no hook and reaches no network. */
export interface Branches {
  state(owner: WorkspaceOwner, content: string): Promise<BranchState>;
  /** Makes the worktree's index hold exactly the state's tree. */
  stage(owner: WorkspaceOwner, state: BranchState): Promise<void>;
  /** Moves the branch, and leaves the files as they are. */
  moveTo(owner: WorkspaceOwner, commit: string): Promise<void>;
  /** The object that a name stands for, or "" when there is none. */
  lookUp(root: string, name: string): Promise<string>;
  remote(owner: WorkspaceOwner): Promise<Remote | undefined>;
  /** The lines added, by file, in each commit from the base to the tip and then on to `tree`. */
  addedLines(owner: WorkspaceOwner, state: BranchState): Promise<Map<string, string>>;
  merge(root: string, trees: { base: string; ours: string; theirs: string }): Promise<MergeResult>;
  save(owner: WorkspaceOwner, name: string, tree: string, parents: readonly string[]): Promise<string>;
}

async function readAddedLines(git: Git, commands: string[][]): Promise<Map<string, string>> {
  const added = new Map<string, string>();
  let [path, inHunk, length] = ["", false, 0];
  const lines = createLineSplitter({
    maxBytes: MAX_SCANNED_LENGTH,
    onOverflow(bytes) {
      length += bytes;
    },
    onLine(line) {
      if (line.startsWith("diff --git ")) inHunk = false;
      else if (!inHunk && line.startsWith("+++ ")) path = line.slice(4).replace(/\t$/, "");
      else if (line.startsWith("@@")) inHunk = true;
      else if (inHunk && line.startsWith("+")) {
        length += line.length;
        if (length <= MAX_SCANNED_LENGTH) added.set(path, `${added.get(path) ?? ""}${line.slice(1)}\n`);
      }
    },
  });
  for (const command of commands) {
    const { output, done } = git.stream(command);
    output.on("data", lines.push);
    await done;
  }
  // Named as a finding, so that what was not scanned is not taken to be clean.
  if (length > MAX_SCANNED_LENGTH) added.set("", "");
  return added;
}

export function createBranches(gitAt: GitAt): Branches {
  const lookUp: Branches["lookUp"] = (root, name) =>
    gitAt(root).read(["rev-parse", "--verify", "--quiet", "--end-of-options", name], { allow: [1, 128] });

  return {
    lookUp,
    merge: (root, trees) => mergeTrees(gitAt(root), trees),
    save: ({ id, project }, name, tree, parents) => saveToRef(gitAt(project), sessionRef(id, name), tree, parents),
    async state(owner, content) {
      const [git, { base, start }] = [gitAt(owner.project), revisionsOf(owner)];
      const tip = (await lookUp(owner.project, `refs/heads/${owner.workspace.branch}`)) || base;
      // What the agent did is the step from the start, which can hold uncommitted work and set-up's files.
      const own = start === base ? undefined : await mergeTrees(git, { base: start, ours: base, theirs: content });
      const tree = own && "changes" in own ? own.tree : content;
      const leftOut = (await listChanges(git, { from: tree, to: content })).map(({ file }) => file.path);
      const mergesBase = (await git.run(["merge-base", "--is-ancestor", base, tip], { allow: [1] })).code === 1;
      return { tip, tipTree: await lookUp(owner.project, `${tip}^{tree}`), tree, leftOut, mergesBase };
    },
    async stage(owner, { tree, mergesBase }) {
      const git = gitAt(owner.workspace.path);
      // The agent may have checked out another branch, and the commit belongs on the session's.
      await git.run(["symbolic-ref", "HEAD", `refs/heads/${owner.workspace.branch}`]);
      await git.run(["read-tree", "--reset", tree]);
      const mergeHead = resolve(owner.workspace.path, await git.read(["rev-parse", "--git-path", "MERGE_HEAD"]));
      if (mergesBase) writeFileSync(mergeHead, `${revisionsOf(owner).base}\n`);
      else rmSync(mergeHead, { force: true });
    },
    async moveTo({ project, workspace }, commit) {
      await gitAt(project).run(["update-ref", `refs/heads/${workspace.branch}`, commit]);
      if (existsSync(workspace.path)) await gitAt(workspace.path).run(["reset", "--quiet"]);
    },
    async remote({ project, workspace }) {
      const git = gitAt(project);
      const setting = (name: string): Promise<string> => git.read(["config", "--get", name], { allow: [1] });
      const all = (await git.read(["remote"])).split("\n").filter(Boolean);
      const preferred = [
        await setting("remote.pushDefault"),
        await setting(`branch.${workspace.baseBranch}.remote`),
        "origin",
      ];
      const name = preferred.find((candidate) => all.includes(candidate)) ?? all[0];
      return name ? { name, url: await git.read(["remote", "get-url", "--push", "--", name]) } : undefined;
    },
    addedLines(owner, { tip, tree }) {
      const plain = ["-p", "-U0", "--no-color", "--no-prefix", "--no-ext-diff", "--no-textconv"];
      const commits = ["log", "--format=", "--no-show-signature", ...plain, `${revisionsOf(owner).base}..${tip}`];
      return readAddedLines(gitAt(owner.project), [commits, ["diff-tree", "-r", ...plain, tip, tree]]);
    },
  };
}
