import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { GitAt } from "../git/runner.ts";

/** A new repository under `parent`, with these files as its one commit. */
export async function createScratchProject(
  gitAt: GitAt,
  parent: string,
  name: string,
  files: Record<string, string>,
): Promise<string> {
  mkdirSync(parent, { recursive: true });
  const root = mkdtempSync(join(parent, `${name}-`));
  const git = gitAt(root);
  for (const [path, content] of Object.entries(files)) writeFileSync(join(root, path), content);
  await git.run(["init", "--quiet", "--initial-branch=main", "--template="]);
  await git.run(["add", "--all", "--force"]);
  await git.run(["commit", "--quiet", "--no-gpg-sign", "--message", "Start"]);
  return root;
}
