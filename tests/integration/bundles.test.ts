import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect } from "vitest";
import { createBundles } from "../../src/projects/git/bundles.ts";
import { createGit } from "../../src/projects/git/runner.ts";
import { test } from "../support/fixtures.ts";
import { folderAt } from "../support/repository.ts";

const REF = "refs/gigaloom/session/after";

/** A copy of the project with two commits more, as a worker would have it. */
function workElsewhere({ root, env }, repo) {
  const bundles = createBundles((folder) => createGit(folder, env), { scratch: root, mirrors: root });
  const copy = folderAt(join(root, "copy"), env);
  repo.git("clone", "--quiet", repo.path, copy.path);
  copy.commit({ "first/a.txt": "a\n" });
  copy.commit({ "notes.md": `${repo.read("notes.md")}eight\n` });
  const [base, , commit] = copy.git("rev-list", "--reverse", "HEAD").split("\n");
  return {
    base,
    commit,
    bundleSince: async (known) => buffer(await bundles.write(copy.path, commit, [known], "refs/gigaloom/session/sent")),
    unpack: (bytes) => bundles.unpack(repo.path, Readable.from([bytes]), commit, REF),
  };
}

test("a worker's result comes in whole, and adds no pack to the project", async ({ repo, world }) => {
  const { base, commit, bundleSince, unpack } = workElsewhere(world, repo);

  await unpack(await bundleSince(base));

  expect(repo.git("rev-parse", REF)).toBe(commit);
  expect(repo.git("fsck", "--strict")).toBe("");
  expect(repo.git("count-objects", "-v")).toContain("packs: 0\n");
});

test("a result that is cut off, is no bundle, or lacks part of its history gets no ref", async ({ repo, world }) => {
  const { base, commit, bundleSince, unpack } = workElsewhere(world, repo);
  const whole = await bundleSince(base);

  for (const bytes of [await bundleSince(`${commit}^`), whole.subarray(0, -30), Buffer.from("text"), Buffer.alloc(0)]) {
    await expect(unpack(bytes)).rejects.toThrow(/git|repository/);
    expect(repo.git("for-each-ref", REF)).toBe("");
  }
  await unpack(whole);
  expect(repo.git("rev-parse", REF)).toBe(commit);
});
