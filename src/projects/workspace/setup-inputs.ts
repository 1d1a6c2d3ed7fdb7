import type { Range } from "../git/diffs.ts";
import type { Git } from "../git/runner.ts";

/** Whether a file that matches one of the globs differs. A glob without a slash matches in any folder. */
export async function inputsDiffer(git: Git, { from, to }: Range, inputs: readonly string[]): Promise<boolean> {
  if (inputs.length === 0 || from === to) return false;
  const globs = inputs.map((glob) => `:(glob)${glob.includes("/") ? glob : `**/${glob}`}`);
  const compare = ["diff-tree", "-r", "--quiet", from, to, "--", ...globs];
  return (await git.run(compare, { allow: [1, 128] })).code !== 0;
}
