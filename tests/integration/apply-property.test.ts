import { chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { contentOf } from "../support/folder-content.ts";
import { createRepository, folderAt } from "../support/repository.ts";

// `APPLY_CASES=1000 npm test -- apply-property` tries more.
const numRuns = Number(process.env.APPLY_CASES ?? 12);

const path = fc.constantFrom("a.txt", "b.txt", "src", "src/c.txt", "src/deep/d é.txt", "e.bin");
const edit = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constant("line"), path, line: fc.nat(11) }) },
  fc.record({ kind: fc.constantFrom("write", "delete", "run", "link", "crlf"), path }),
  fc.record({ kind: fc.constant("rename"), path, to: path }),
);
const edits = (minLength) => fc.array(edit, { minLength, maxLength: 4 });
const scenario = fc.record({
  converts: fc.boolean(),
  base: edits(0),
  agent: edits(1),
  committed: fc.oneof(fc.constant([]), edits(0)),
  staged: fc.oneof(fc.constant([]), edits(0)),
  unstaged: edits(0),
});

const textOf = (name) =>
  Array.from({ length: 12 }, (_, line) => `${name} ${line}${name.endsWith(".bin") ? "\0" : ""}\n`).join("");

function isFile(root, path) {
  try {
    return lstatSync(join(root, dirname(path))).isDirectory() && lstatSync(join(root, path)).isFile();
  } catch {
    return false;
  }
}

/** Removes whatever is at a path or stands where its folders must be. */
function makeRoom(root, path) {
  let folder = root;
  for (const name of path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) rmSync(folder, { force: true });
    mkdirSync(folder, { recursive: true });
  }
  rmSync(join(root, path), { recursive: true, force: true });
  return join(root, path);
}

function perform(root, steps, author) {
  for (const { kind, path, line, to } of steps) {
    const file = join(root, path);
    if (kind === "write") writeFileSync(makeRoom(root, path), textOf(`${author} ${path}`));
    if (kind === "link") symlinkSync(`${author}-target`, makeRoom(root, path));
    if (!isFile(root, path)) continue;
    const lines = readFileSync(file, "utf8").split("\n");
    if (kind === "line") writeFileSync(file, lines.with(line, `${author} was here`).join("\n"));
    if (kind === "crlf") writeFileSync(file, lines.join("\r\n").replaceAll("\r\r", "\r"));
    if (kind === "delete") rmSync(file);
    if (kind === "run") chmodSync(file, 0o755);
    if (kind === "rename") {
      renameSync(file, join(root, "moving"));
      renameSync(join(root, "moving"), makeRoom(root, to));
    }
  }
}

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
