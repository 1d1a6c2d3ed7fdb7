import { execFileSync } from "node:child_process";
import { mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect } from "vitest";
import { checkoutAt } from "../../src/projects/git/layout.ts";
import { createGit } from "../../src/projects/git/runner.ts";
import { createSnapshots } from "../../src/projects/git/snapshots.ts";
import { createFileMerges } from "../../src/projects/workspace/file-merges.ts";
import { edits, makeRoom, path, perform, textOf } from "../support/file-edits.ts";
import { test } from "../support/fixtures.ts";
import { createRepository } from "../support/repository.ts";

// `INDEX_CASES=500 npm test -- large-indexes` tries more.
const numRuns = Number(process.env.INDEX_CASES ?? 8);

/** The two ways to work on one repository: as if it were large, and through its whole index. */
function bothWays({ root, env }, repo) {
  const gitAt = (folder) => createGit(folder, env);
  const folder = checkoutAt(repo.path);
  function way(largeIndexBytes) {
    const snapshots = createSnapshots(gitAt, root, largeIndexBytes);
    const merges = createFileMerges(gitAt, snapshots, root);
    return {
      look: (exclude = []) =>
        snapshots.withSnapshot(folder, exclude, async ({ tree, nestedRepositories }) => ({
          tree,
          nested: await nestedRepositories(),
        })),
      plan: (range) =>
        merges
          .merge(folder, { ...range, namesResult: true }, async (planned) => [
            planned.range,
            planned.steps,
            await planned.resultingTree,
          ])
          .catch((error) => error.message),
    };
  }
  return { large: way(0), whole: way(Number.POSITIVE_INFINITY) };
}

const ODDITIES = {
  none() {},
  ignore: (repo, at) => repo.write(".gitignore", `/${at}\n`),
  convert: (repo) => repo.write(".gitattributes", "* text=auto\n"),
  announce(repo, at) {
    writeFileSync(makeRoom(repo.path, at), "announced");
    repo.git("add", "--force", "--intent-to-add", at);
  },
  untrack: (repo, at) => repo.git("rm", "-r", "--quiet", "--cached", "--force", "--ignore-unmatch", at),
  nest: (repo, at, env) => createRepository(makeRoom(repo.path, at), env, { "inner.txt": "inner" }),
  pipe: (repo, at) => execFileSync("mkfifo", [makeRoom(repo.path, at)]),
  names(repo) {
    mkdirSync(join(repo.path, "line\nbreak"), { recursive: true });
    writeFileSync(Buffer.from(`${repo.path}/line\nbreak/caf\xe9.txt`, "latin1"), "bytes");
  },
};

const scenario = fc.record({
  incoming: edits(1),
  staged: edits(0),
  unstaged: edits(1),
  oddity: fc.constantFrom(...Object.keys(ODDITIES)),
  at: path,
  exclude: fc.subarray(["b.txt", "src/deep/d é.txt"]),
});

test("reading only what changed gives the same snapshot and the same merge as the whole index", {
  timeout: 60_000 + numRuns * 10_000,
}, async ({ world }) => {
  let cases = 0;

  async function holds({ incoming, staged, unstaged, oddity, at, exclude }) {
    const files = ["a.txt", "b.txt", "src/c.txt", "e.bin"].map((name) => [name, textOf(name)]);
    const repo = createRepository(join(world.root, `case-${cases++}`), world.env, Object.fromEntries(files));
    const { large, whole } = bothWays(world, repo);
    perform(repo.path, incoming, "agent");
    repo.git("add", "--all");
    const range = { from: "HEAD", to: repo.git("write-tree") };
    repo.git("reset", "--quiet", "--hard");
    await large.look();

    perform(repo.path, staged, "staged");
    if (staged.length > 0) repo.git("add", "--all");
    perform(repo.path, unstaged, "user");
    ODDITIES[oddity](repo, at, world.env);

    expect(await large.look(exclude)).toEqual(await whole.look(exclude));
    expect(await large.plan(range)).toEqual(await whole.plan(range));
  }
  await fc.assert(fc.asyncProperty(scenario, holds), { seed: 21, numRuns, endOnFailure: true });
});

test("an edit that keeps a file's size and time is seen, however soon after a look it comes", async ({
  repo,
  world,
}) => {
  const { large } = bothWays(world, repo);
  const file = join(repo.path, "notes.md");
  repo.commit({ "notes.md": "0\n" });
  const { mtime } = statSync(file);

  // The copy of the index is written again after a second, so the edits go on for longer than that.
  for (let round = 1; round < 4 || Date.now() < mtime.getTime() + 1500; round++) {
    const text = String(round % 2);
    writeFileSync(file, `${text}\n`);
    utimesSync(file, mtime, mtime);
    expect(repo.git("show", `${(await large.look()).tree}:notes.md`)).toBe(text);
  }
});

test("new files are seen after git has cached the folders, even where a folder's time is put back", async ({
  repo,
  world,
}) => {
  const { large, whole } = bothWays(world, repo);
  repo.commit({ "src/deep/a.txt": "a", ".gitignore": "*.log\n" });
  repo.git("config", "core.trustctime", "false");
  repo.write("src/hidden.log", "ignored at first");
  await sleep(1200);
  const trees = new Set([(await large.look()).tree]);
  const folder = join(repo.path, "src", "deep");
  const { mtime } = statSync(folder);

  for (const edit of [
    () => [repo.write("src/deep/new.txt", "new"), utimesSync(folder, mtime, mtime)],
    () => repo.write(".gitignore", ""),
    () => repo.write(".git/info/exclude", "new.txt\n"),
    () => [repo.git("status"), repo.write("src/other/b.txt", "b")],
  ]) {
    edit();
    const look = await large.look();
    expect(look).toEqual(await whole.look());
    trees.add(look.tree);
  }
  expect(trees.size).toBe(5);
});

test("staged files are still all there after git has pruned the tree that was made of them", async ({
  repo,
  world,
}) => {
  const { large } = bothWays(world, repo);
  repo.write("deep/staged.txt", "staged");
  repo.git("add", "deep");
  await large.look();

  repo.git("prune");
  repo.write("deep/new.txt", "new");

  expect(repo.git("ls-tree", "-r", "--name-only", (await large.look()).tree)).toBe(
    "deep/new.txt\ndeep/staged.txt\nnotes.md",
  );
});

test("a file that was committed as it is, before a filter was set for it, is no change", async ({ repo, world }) => {
  repo.commit({ "raw.dat": "raw\n" });
  repo.commit({ ".gitattributes": "*.dat filter=upper\n" });
  repo.git("config", "filter.upper.clean", "tr a-z A-Z");
  utimesSync(join(repo.path, "raw.dat"), 1, 1);
  expect(repo.git("status", "--porcelain")).toBe(" M raw.dat");

  for (const way of Object.values(bothWays(world, repo))) {
    expect((await way.look()).tree).toBe(repo.git("rev-parse", "HEAD^{tree}"));
  }
});
