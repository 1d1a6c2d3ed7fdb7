import { rmSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

const CASES = {
  "a deleted file, and a folder in a file's place": {
    prepare: (repo) => repo.commit({ "gone.txt": "old\n", thing: "file\n" }),
    edit: "rm gone.txt thing; mkdir thing; echo inner > thing/inner.txt",
    files: { "thing/inner.txt": "inner\n" },
  },
  "an edit outside the cone of a sparse checkout": {
    prepare(repo) {
      repo.commit({ "in/a.txt": "a\n", "out/b.txt": "b\n", "out/untouched.txt": "c\n" });
      repo.git("sparse-checkout", "set", "in");
    },
    edit: "mkdir -p out; echo B > out/b.txt; echo new > out/new.txt",
    files: { "out/b.txt": "B\n", "out/new.txt": "new\n" },
  },
  "an ignored file that was added by force": {
    prepare: (repo) => repo.commit({ ".gitignore": "*.log\n" }),
    edit: "echo kept > kept.log; git add --force kept.log",
    files: { "kept.log": "kept\n" },
  },
  "an edit of a file that was committed with CRLF before its attributes said text": {
    prepare(repo) {
      repo.commit({ "old.txt": "one\r\ntwo\r\n" });
      repo.commit({ ".gitattributes": "*.txt text\n" });
    },
    edit: "sed -i s/one/ONE/ old.txt",
    files: { "old.txt": "ONE\ntwo\n" },
  },
};

test.for(Object.keys(CASES))("a worktree that is made again holds %s", async (name, { giga, repo, world }) => {
  const { prepare, edit, files } = CASES[name];
  prepare(repo);
  const run = await giga.run("test", `@sneak ${edit}`);
  const patches = async () => (await giga.json(["diff"])).files.map(({ patch }) => patch);
  const before = await patches();
  rmSync(run.workspace, { recursive: true });

  const next = await giga.run("test", "again", "--continue");

  expect(next.changedFiles).toEqual([]);
  expect(await patches()).toEqual(before);
  for (const [path, content] of Object.entries(files)) expect(world.worktreeOf(run).read(path)).toBe(content);
});
