import { realpathSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { GigaError } from "../../core/errors.ts";
import { say } from "../../core/messages/say.ts";
import type { GitAt } from "../git/runner.ts";

export interface Project {
  root: string;
  isRepository: boolean;
  /** Null before the first commit, and in a plain folder. */
  head: string | null;
  /** Null when no branch is checked out. */
  branch: string | null;
}

const FATAL = 128;

/** The repository that holds `cwd`, or the folder itself when there is none. */
export async function resolveProject(gitAt: GitAt, cwd: string): Promise<Project> {
  if (!isAbsolute(cwd) || cwd.includes("\0") || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new GigaError("not_found", say("git.notFolder", { cwd }));
  }
  const query = ["rev-parse", "--show-toplevel", "HEAD", "--symbolic-full-name", "HEAD", "--"];
  const { code, stdout, stderr } = await gitAt(cwd).run(query, { allow: [FATAL] });
  const [root, head, ref] = stdout.split("\n");
  if (root && code !== 0) return { root, isRepository: true, head: null, branch: null };
  if (root) {
    return { root, isRepository: true, head: head ?? null, branch: /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1] ?? null };
  }
  if (/not a git repository \(or any/.test(stderr)) {
    return { root: realpathSync(cwd), isRepository: false, head: null, branch: null };
  }
  throw new GigaError("not_a_repository", say("git.cannotWork", { cwd, output: stderr.trim() }));
}

export async function resolveCommit(gitAt: GitAt, project: Project, ref: string): Promise<string> {
  const query = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  const commit = await gitAt(project.root).read(query, { allow: [1, FATAL] });
  if (commit) return commit;
  throw new GigaError("not_found", say("git.unknownRef", { ref, root: project.root }));
}
