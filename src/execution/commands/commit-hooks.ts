import type { CommandRequest, Run } from "../../contracts/execution.ts";
import { errorFromBody } from "../../core/errors.ts";
import { type Message, say } from "../../core/messages/say.ts";
import { keepEnd } from "../../core/text.ts";
import { GITLINK_MODE } from "../../projects/api.ts";
import type { ExecutionDeps } from "../context.ts";
import { programStreams } from "./results.ts";

const SHOWN_OUTPUT_LENGTH = 2000;

// Moving HEAD back leaves the change staged, as the hooks expect to find it. Git writes the message's file only once
// `pre-commit` has passed, which tells whose refusal it was. It prints its verdict, then the files that a hook has
// changed and git would commit or a person would stage, then an empty line and the message.
const TRY_COMMIT = `parent=$1 message=$2; shift 2
tree=$(git rev-parse 'HEAD^{tree}') && file=$(git rev-parse --git-path COMMIT_EDITMSG) &&
rm -f "$file" && git reset --quiet --soft "$parent" || exit
if git "$@" commit --quiet --allow-empty --no-gpg-sign --message "$message" >&2 </dev/null; then echo passed
elif [ -e "$file" ]; then echo message
else echo files; fi
git -c core.quotePath=false diff-index --cached --name-only "$tree" && echo &&
git log -1 --no-show-signature --format=%B`;

export interface CommitToTry {
  project: string;
  parent: string;
  /** What the worktree has checked out, as a commit on `parent`. It may be the parent's own. */
  tree: string;
  message: string;
}

export type HookVerdict =
  /** With the message as the hooks left it. */
  | { is: "passed"; message: string }
  /** A hook rewrote some files, as a formatter does. Whatever it said was about the old ones. */
  | { is: "reformatted"; tree: string }
  | { is: "refused"; about: "files" | "message"; output: Message; runId: string };

/** The tree with what the hooks staged, and with what they wrote to the change's own files without staging it. */
async function afterHooks(
  { projects, sessions }: Pick<ExecutionDeps, "projects" | "sessions">,
  { project, parent, tree }: CommitToTry,
  run: Run,
  staged: string[],
): Promise<string> {
  const trees = projects.trees(project);
  const written = await trees.steps({
    from: tree,
    to: await projects.workspaces.currentTree(sessions.get(run.sessionId)),
  });
  if (written.length === 0) return tree;
  const own = await trees.steps({ from: parent, to: tree });
  const wanted = new Set([...staged, ...own.map(({ path }) => path)]);
  return trees.with(
    tree,
    written.filter(({ path, mode }) => wanted.has(path) && mode !== GITLINK_MODE),
  );
}

/**
 * Makes a commit with the user's hooks in a worktree that is there for the purpose, and says what they made of it.
 * `runToEnd` runs a command in that worktree's session. Hooks run the change's own code, so it must do so under the
 * change's profile. The signing key is hidden in the sandbox, so this commit is never the one that lands.
 */
export async function runCommitHooks(
  deps: Pick<ExecutionDeps, "projects" | "sessions">,
  commit: CommitToTry,
  runToEnd: (request: Pick<CommandRequest, "label" | "program">) => Promise<Run>,
): Promise<HookVerdict> {
  const { project, parent, message } = commit;
  const settings = await deps.projects.targets.hookSettings(project);
  const run = await runToEnd({
    label: say("commands.commitHooksLabel", { subject: message.split("\n", 1)[0] }),
    program: ["sh", "-c", TRY_COMMIT, "giga", parent, message, ...settings],
  });
  if (run.error) throw errorFromBody(run.error);

  const { stdout, stderr } = programStreams(deps.sessions, run);
  const [verdict, ...lines] = stdout.split("\n");
  const gap = lines.indexOf("");
  const staged = lines.slice(0, gap);
  const tree = await afterHooks(deps, commit, run, staged);
  if (tree !== commit.tree) return { is: "reformatted", tree };
  if (verdict === "passed" && staged.length === 0) {
    return { is: "passed", message: lines.slice(gap).join("\n").trim() };
  }
  const output =
    verdict === "passed"
      ? say("landing.hookStagedOther", { paths: staged.join(", ") })
      : { message: keepEnd(stderr.trim(), SHOWN_OUTPUT_LENGTH) };
  return { is: "refused", about: verdict === "message" ? "message" : "files", output, runId: run.id };
}
