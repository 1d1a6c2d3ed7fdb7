import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { edits, perform, textOf } from "../support/file-edits.ts";
import { test } from "../support/fixtures.ts";
import { contentOf } from "../support/folder-content.ts";
import { createRepository, folderAt } from "../support/repository.ts";

// `APPLY_CASES=1000 npm test -- apply-property` tries more.
const numRuns = Number(process.env.APPLY_CASES ?? 12);

const scenario = fc.record({
  converts: fc.boolean(),
  base: edits(0),
  agent: edits(1),
  committed: fc.oneof(fc.constant([]), edits(0)),
  staged: fc.oneof(fc.constant([]), edits(0)),
  unstaged: edits(0),
});

/** Commits a folder's files as they are, through an index of its own. */
function snapshot(root, env, parent) {
  const index = join(env.HOME, "index");
  rmSync(index, { force: true });
  const { git } = folderAt(root, { ...env, GIT_INDEX_FILE: index });
  git("add", "--all");
  return git("commit-tree", "-p", parent, "-m", "Snapshot", git("write-tree"));
}

/** The tree that `git merge` makes in a worktree of its own, or nothing when it finds a conflict. */
function gitsOwnMerge(repo, ours, theirs, env) {
  const scratch = folderAt(`${repo.path}-merge`, env);
  repo.git("worktree", "add", "--quiet", "--detach", scratch.path, ours);
  try {
    scratch.git("-c", "merge.directoryRenames=false", "merge", "--quiet", "--no-edit", theirs);
    return scratch.git("rev-parse", "HEAD^{tree}");
  } catch {
    return undefined;
  }
}

const withoutEmptyFolders = (content) =>
  Object.fromEntries(Object.entries(content).filter(([, what]) => what !== "empty folder"));

test("apply gives git's own merge or changes nothing and says why, and undo restores every byte", {
  timeout: numRuns * 10_000,
}, async ({ giga, world }) => {
  const api = await giga.api();
  const { env } = world;
  const outcomes = { merged: 0, refused: 0 };
  let cases = 0;

  async function holds({ converts, base, agent, committed, staged, unstaged }) {
    const files = Object.fromEntries(["a.txt", "b.txt", "src/c.txt", "e.bin"].map((name) => [name, textOf(name)]));
    const repo = createRepository(join(world.root, `case-${cases++}`), env, {});
    for (const [name, text] of Object.entries(files)) repo.write(name, text);
    if (converts) repo.write(".gitattributes", "* text=auto\n");
    function commit(steps, author) {
      perform(repo.path, steps, author);
      repo.git("add", "--all");
      repo.git("commit", "--quiet", "--allow-empty", "--message", author);
    }
    commit(base, "base");
    const start = repo.git("rev-parse", "HEAD");
    const run = await api.call("POST /api/runs", { body: { prompt: "hi", agent: "echo", cwd: repo.path, env } });
    await giga.nextEvent(run, ({ type }) => type === "run.finished");
    perform(run.workspace, agent, "agent");
    commit(committed, "earlier");
    perform(repo.path, staged, "staged");
    repo.git("add", "--all");
    perform(repo.path, unstaged, "user");
    const before = contentOf(repo.path);
    const index = repo.git("ls-files", "--stage");
    const expected = gitsOwnMerge(repo, snapshot(repo.path, env, start), snapshot(run.workspace, env, start), env);

    const id = run.sessionId;
    const result = await api.call("POST /api/sessions/{id}/apply", { id, body: {} }).catch((error) => error);

    expect(repo.git("ls-files", "--stage")).toBe(index);
    if (result instanceof Error) {
      outcomes.refused += 1;
      expect(result).toMatchObject({
        code: "merge_conflict",
        message: expect.stringMatching(/^Nothing was changed .* because .*: \S/),
      });
      expect(contentOf(repo.path)).toEqual(before);
      // Git merges into a file that the user renamed without telling it. Apply refuses that, and otherwise only what git does.
      if (!unstaged.some(({ kind }) => kind === "rename")) expect(expected).toBeUndefined();
      return;
    }
    outcomes.merged += 1;
    expect(repo.git("rev-parse", `${snapshot(repo.path, env, start)}^{tree}`)).toBe(expected);
    if (result.applied) await api.call("DELETE /api/sessions/{id}/apply", { id, query: {} });
    expect(withoutEmptyFolders(contentOf(repo.path))).toEqual(withoutEmptyFolders(before));
  }
  await fc.assert(fc.asyncProperty(scenario, holds), {
    seed: Number(process.env.APPLY_SEED ?? 14),
    numRuns,
    endOnFailure: true,
  });

  expect(Math.min(outcomes.merged, outcomes.refused)).toBeGreaterThan(0);
});
