import { expect, test } from "vitest";
import { pullRequestHead, pushRemote } from "../../src/projects/environment/remotes.ts";
import { createGit } from "../../src/projects/git/runner.ts";
import { createRepository } from "../support/repository.ts";
import { temporaryFolder } from "../support/storage.ts";

test.for([
  ["giga/fix", { origin: "https://forge.invalid/team/app.git" }],
  ["fork:giga/fix", { origin: "git@forge.invalid:fork/app.git", upstream: "https://forge.invalid/team/app" }],
  ["giga/fix", { origin: "ssh://git@forge.invalid/Team/app.git", upstream: "https://forge.invalid/team/app" }],
  ["giga/fix", { origin: "/some/folder/app.git", upstream: "https://forge.invalid/team/app" }],
])("a pull request's head is %s: %$", async ([head, remotes]) => {
  const env = { PATH: process.env.PATH, HOME: temporaryFolder() };
  const repo = createRepository(temporaryFolder(), env, {});
  for (const [name, url] of Object.entries(remotes)) repo.git("remote", "add", name, url);
  const git = createGit(repo.path, env);

  expect(await pullRequestHead(git, await pushRemote(git, "main"), "giga/fix")).toBe(head);
});
