import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { createGit } from "../../src/projects/git/runner.ts";
import { test } from "../support/fixtures.ts";
import { createRepository } from "../support/repository.ts";

// What `git worktree add` leaves in the new worktree's git folder for a moment, before it writes the real content.
const HALF_MADE = [
  { file: "HEAD", content: `${"0".repeat(40)}\n` },
  { file: "commondir", content: "" },
];

test.for(HALF_MADE)("git waits for another worktree whose $file is half made", async (half, { repo, world }) => {
  const other = createRepository(join(world.root, "other"), world.env, { "other.txt": "other" });
  repo.git("worktree", "add", "--quiet", "--detach", join(world.root, "new"));
  const path = `.git/worktrees/new/${half.file}`;
  const whole = repo.read(path);
  const fetch = () => createGit(repo.path, world.env).run(["fetch", other.path, "HEAD:refs/fetched"]);

  repo.write(path, half.content);
  await expect(fetch()).rejects.toThrow(/^git fetch failed .*worktrees\/new\//s);
  await Promise.all([fetch(), sleep(100).then(() => repo.write(path, whole))]);

  expect(repo.git("rev-parse", "refs/fetched")).toBe(other.git("rev-parse", "HEAD"));
});
