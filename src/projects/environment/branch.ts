import { rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { entriesOf } from "../../core/files.ts";
import { isExecutable } from "../../core/paths.ts";
import { commonDirOf, gitDirOf } from "../git/layout.ts";
import { isAncestor, lookUp, updateRefs } from "../git/refs.ts";
import type { GitAt } from "../git/runner.ts";
import type { Snapshots } from "../git/snapshots.ts";
import type { Trees } from "../git/trees.ts";
import { branchNamedBy } from "../workspace/base.ts";
import { configuredHooksPath } from "../workspace/local-files.ts";
import { folderOf, hasFiles, revisionsOf, type WorkspaceOwner } from "../workspace/owner.ts";
import { filesTouchedBy, listOutgoing, type Outgoing, type Push, readAddedLines } from "./outgoing.ts";
import { baseNameOf, pushRemote, type Remote, type Remotes, remotesFor } from "./remotes.ts";

const MAX_MESSAGES = 100;

export interface BranchState {
  tip: string;
  tipTree: string;
  /** The tree that a commit of the session's content has. */
  tree: string;
  /** Files that were in the worktree before the agent began, and that the commit leaves out, whole or in part. */
  leftOut: string[];
  /** Files whose earlier, uncommitted content goes in, because the agent's change cannot be told apart from it. */
  carried: string[];
  /** The session was updated from its base branch, and the next commit records that merge. */
  mergesBase: boolean;
}

/** The git work behind commit, push and update. It runs no hook and reaches no network. */
export interface Branches {
  state(owner: WorkspaceOwner, content: string): Promise<BranchState>;
  /** The messages of the commits that were made on the session's branch, oldest first. */
  ownMessages(owner: WorkspaceOwner): Promise<string[]>;
  /** Makes the worktree's index hold exactly this tree. */
  stage(owner: WorkspaceOwner, commit: { tree: string; mergesBase: boolean }): Promise<void>;
  /** Moves the branch, and leaves the files as they are. */
  moveTo(owner: WorkspaceOwner, commit: string): Promise<void>;
  /** The object that a name stands for, or "" when there is none. */
  lookUp(root: string, name: string): Promise<string>;
  /** The branch that a name or a commit stands for. */
  namedBy(root: string, name: string): Promise<string>;
  /** Settings that make the user's git run their checkout's hooks, also from a worktree. */
  hookSettings(root: string): Promise<string[]>;
  /** The checkout's hooks that git would run, each by its name. */
  hooks(root: string): Promise<Map<string, string>>;
  remote(root: string, branch: string | null): Promise<Remote | undefined>;
  remotes(root: string, branch: string | null): Promise<Remotes | undefined>;
  baseName(root: string, branch: string | null): Promise<string>;
  filesTouched(root: string, from: string, to: string): Promise<string[]>;
  outgoing(root: string, push: Push): Promise<Outgoing>;
  addedLines(root: string, push: Push, tree: string): Promise<Map<string, string>>;
}

export function createBranches(gitAt: GitAt, snapshots: Snapshots, treesOf: (root: string) => Trees): Branches {
  return {
    lookUp: (root, name) => lookUp(gitAt(root), name),
    namedBy: (root, name) => branchNamedBy(gitAt(root), name),
    remote: (root, branch) => pushRemote(gitAt(root), branch),
    remotes: (root, branch) => remotesFor(gitAt(root), branch),
    baseName: (root, branch) => baseNameOf(gitAt(root), branch),
    filesTouched: (root, from, to) => filesTouchedBy(gitAt(root), [`${from}..${to}`]),
    outgoing: (root, push) => listOutgoing(gitAt(root), push),
    addedLines: (root, push, tree) => readAddedLines(gitAt(root), push, tree),
    async state(owner, content) {
      const trees = treesOf(owner.project);
      const { base, start } = revisionsOf(owner);
      const tip = (await trees.lookUp(`refs/heads/${owner.workspace.branch}`)) || base;
      // What the agent did is the step from the start, which can hold uncommitted work and set-up's files.
      const { tree, conflicts } =
        start === base
          ? { tree: content, conflicts: [] }
          : await trees.mergePreferring("theirs", { base: start, ours: base, theirs: content });
      return {
        tip,
        tipTree: await trees.lookUp(`${tip}^{tree}`),
        tree,
        leftOut: (await trees.steps({ from: tree, to: content })).map(({ path }) => path),
        carried: conflicts,
        mergesBase: !(await trees.isAncestor(base, tip)),
      };
    },
    async ownMessages(owner) {
      const git = gitAt(owner.project);
      const { base, checkpoint } = revisionsOf(owner);
      const tip = (await lookUp(git, `refs/heads/${owner.workspace.branch}`)) || owner.workspace.parkedTip;
      if (!tip || tip === base) return [];
      // The branch may stand on an earlier base that has been rebuilt since. The checkpoints lead back to each one.
      const others = (await isAncestor(git, base, tip)) ? [base] : [base, checkpoint];
      const log = ["log", "-z", "--first-parent", "--no-merges", "--reverse", "--no-show-signature", "--format=%B"];
      const messages = await git.fields([...log, `--max-count=${MAX_MESSAGES}`, tip, "--not", ...others, "--"]);
      return messages.map((message) => message.trim()).filter(Boolean);
    },
    async stage(owner, { tree, mergesBase }) {
      const git = snapshots.gitIn(folderOf(owner));
      // The agent may have checked out another branch, and the commit belongs on the session's.
      await git.run(["symbolic-ref", "HEAD", `refs/heads/${owner.workspace.branch}`]);
      await git.run(["reset", "--quiet", tree, "--", "."]);
      const mergeHead = join(gitDirOf(folderOf(owner)), "MERGE_HEAD");
      if (mergesBase) writeFileSync(mergeHead, `${revisionsOf(owner).base}\n`);
      else rmSync(mergeHead, { force: true });
    },
    async moveTo(owner, commit) {
      await updateRefs(gitAt(owner.project), [`update refs/heads/${owner.workspace.branch} ${commit}`]);
      if (hasFiles(owner.workspace)) {
        await snapshots.gitIn(folderOf(owner)).run(["reset", "--quiet", "--intent-to-add"]);
      }
    },
    async hookSettings(root) {
      const folder = await configuredHooksPath(gitAt(root));
      return folder ? ["-c", `core.hooksPath=${resolve(root, folder)}`] : [];
    },
    async hooks(root) {
      const folder = resolve(root, (await configuredHooksPath(gitAt(root))) ?? join(commonDirOf(root), "hooks"));
      const all = entriesOf(folder).map(({ name }): [string, string] => [name, join(folder, name)]);
      return new Map(all.filter(([, path]) => isExecutable(path)));
    },
  };
}
