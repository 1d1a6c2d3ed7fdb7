import { appendFileSync, mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { GitAt } from "../git/runner.ts";

const OWN_IDENTITY = "[user]\nname = GigaLoom\nemail = gigaloom@localhost\n[commit]\ngpgSign = false\n";

/** A new repository under `parent`, with the files that `populate` writes as its one commit. */
export async function createScratchProject(
  gitAt: GitAt,
  parent: string,
  name: string,
  populate: (folder: string) => unknown,
): Promise<string> {
  mkdirSync(parent, { recursive: true });
  const root = mkdtempSync(join(parent, `${name}-`));
  const git = gitAt(root);
  await populate(root);
  await git.run(["init", "--quiet", "--initial-branch=main", "--template="]);
  // The user may not have told git a name yet, and nothing here is worth their signature.
  appendFileSync(join(root, ".git", "config"), OWN_IDENTITY);
  await git.run(["add", "--all", "--force"]);
  await git.run(["commit", "--quiet", "--no-gpg-sign", "--allow-empty", "--message", "Start"]);
  return root;
}
