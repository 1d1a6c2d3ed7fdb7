import { rmSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { longCommand, pidsWith } from "../support/processes.ts";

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

/** A session whose worktree is gone, in a project where checking out a file runs this command. */
async function withoutWorktree({ giga, repo }, smudge) {
  repo.commit({ ".gitattributes": "*.dat filter=gate\n", "a.dat": "data\n" });
  const run = await giga.run("test", "@sneak echo work > work.txt");
  rmSync(run.workspace, { recursive: true });
  repo.git("config", "filter.gate.smudge", smudge);
  repo.git("config", "filter.gate.required", "true");
  return run;
}

async function expectWholeChange({ giga, repo }) {
  repo.git("config", "--remove-section", "filter.gate");
  expect((await giga.json(["diff"])).files).toMatchObject([{ path: "work.txt" }]);
  expect((await giga.run("test", "@sneak cp work.txt copy.txt", "--continue")).changedFiles).toMatchObject([
    { path: "copy.txt" },
  ]);
}

test.for([
  ["run", "again", "--continue"],
  ["commit", "--yes"],
])(
  "a worktree that `giga %s` fails to make again is not taken for the session's files",
  async (args, { giga, repo }) => {
    await withoutWorktree({ giga, repo }, "false");

    expect((await giga.failing.json(args)).error.message).toContain("smudge filter gate failed");

    await expectWholeChange({ giga, repo });
  },
);

test("a worktree that a crash left half made is removed, so that the user's git works", async ({ giga, repo }) => {
  const { command, marker } = longCommand();
  const run = await withoutWorktree({ giga, repo }, command);
  await giga.detach("test", "again", "--continue");
  await expect.poll(() => pidsWith(marker)).not.toEqual([]);
  await giga.kill();
  for (const pid of pidsWith(marker)) process.kill(pid, "SIGKILL");
  // As git leaves it when the power fails a moment earlier.
  repo.write(`.git/worktrees/${run.sessionId}/HEAD`, `${"0".repeat(40)}\n`);
  expect(() => repo.git("gc", "--quiet")).toThrow("bad object worktrees/");

  await giga.api();

  repo.git("gc", "--quiet");
  await expectWholeChange({ giga, repo });
});
