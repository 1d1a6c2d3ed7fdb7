import { join } from "node:path";
import { expect, test } from "vitest";
import { createGit } from "../../src/projects/git/runner.ts";
import { openHistory } from "../../src/projects/landing/history.ts";
import { writeFile } from "../support/agents.ts";
import { createRepository } from "../support/repository.ts";
import { temporaryFolder } from "../support/storage.ts";

/** A branch `next` with one commit for each set of files, on top of `main`. */
function stackOf(...changes: Record<string, string>[]) {
  const root = temporaryFolder();
  const env = { HOME: root, PATH: "/usr/local/bin:/usr/bin:/bin", GIT_CONFIG_NOSYSTEM: "1" };
  writeFile(join(root, ".gitconfig"), "[user]\n\tname = Test\n\temail = test@example.com\n");
  const repo = createRepository(join(root, "repo"), env, { "notes.md": "one\n2\n3\n4\nfive\n" });
  const head = () => repo.git("rev-parse", "HEAD");
  repo.git("switch", "--create", "next");
  const stack = changes.map((files, index) => {
    repo.commit(files);
    repo.git("commit", "--amend", "--message", `Change ${index}`);
    return head();
  });
  repo.git("switch", "main");
  const history = openHistory(createGit(repo.path, env));
  async function copies() {
    const found = await history.copiesOn(head(), stack, stack);
    return stack.map((commit) => found.get(commit));
  }
  function squash(commit: string) {
    repo.git("merge", "--squash", commit);
    repo.git("commit", "--message", "Squashed");
    return head();
  }
  return { repo, stack, history, head, copies, squash };
}

test("a commit that git does not have is on no branch", async () => {
  const { history, stack, head } = stackOf({ "a.txt": "" });
  const pruned = "1".repeat(40);

  expect(await history.heldBy(head(), [head(), ...stack, pruned])).toEqual(new Set([head()]));
  expect(await history.copiesOn(head(), [pruned], stack)).toEqual(new Map());
});

test("a commit that was picked and then amended is found", async () => {
  const { repo, stack, head, copies } = stackOf({ "a.txt": "a\n" }, { "é b.txt": "b\n" });
  repo.git("cherry-pick", stack[1]);
  repo.write("é b.txt", "better\n");
  repo.git("commit", "--all", "--amend", "--no-edit");

  expect(await copies()).toEqual([undefined, head()]);
});

test("a squash of part of a stack is found, after its lines have changed again", async () => {
  const { repo, stack, copies, squash } = stackOf({ "a.txt": "1\n" }, { "a.txt": "2\n" }, { "c.txt": "" });
  repo.commit({ "mine.txt": "" });
  const squashed = squash(stack[1]);
  repo.commit({ "a.txt": "3\n" });

  expect(await copies()).toEqual([squashed, squashed, undefined]);
});

test("a commit that undoes the one below it has not arrived just because the branch lacks both", async () => {
  const { repo, copies } = stackOf({ "notes.md": "ONE\n2\n3\n4\nfive\n" }, { "notes.md": "one\n2\n3\n4\nfive\n" });
  repo.commit({ "notes.md": "one\n2\n3\n4\nFIVE\n" });

  expect(await copies()).toEqual([undefined, undefined]);
});

test("half of a commit is not that commit", async () => {
  const { repo, copies } = stackOf({ "a.txt": "a\n", "b.txt": "b\n" });
  repo.commit({ "a.txt": "a\n", "b.txt": "other\n" });

  expect(await copies()).toEqual([undefined]);
});
