import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../support/fixtures.ts";
import { addHook, addRemote } from "../../support/remotes.ts";

const SANDBOX = ["--permissions", "sandbox"];

/** A session whose test script leaves a mark if it runs outside, and passes while `verdict` says so. */
async function sessionWithScript({ giga, repo, root }) {
  const marker = join(root, "ran-outside");
  repo.commit({ "test.sh": "true\n" });
  const script = `touch ${marker} 2>/dev/null; echo tested in sandbox $GIGALOOM_SANDBOX; grep -q pass verdict`;
  const run = await giga.run("test", `@sneak echo '${script}' > test.sh; echo fail > verdict`, ...SANDBOX);
  const mend = () => giga.run("test", "@sneak echo pass > verdict", "--continue");
  return { id: run.sessionId, branch: run.branch, mend, ranOutside: () => existsSync(marker) };
}

test("the hooks of giga commit run the session's files in the sandbox, and their verdict and message count", async ({
  giga,
  repo,
  world,
}) => {
  addHook(world, "pre-commit", "git diff --cached --name-only | grep -q verdict && sh test.sh");
  addHook(world, "commit-msg", 'printf "\\nChecked-by: hook\\n" >> "$1"');
  addHook(world, "post-commit", "sh test.sh");
  const { id, branch, mend, ranOutside } = await sessionWithScript(world);
  const commit = ["commit", id, "-m", "Add a verdict", "--yes"];

  expect((await giga.failing.json(commit)).error.message).toContain("tested in sandbox 1");
  expect(repo.git("rev-parse", branch)).toBe(repo.git("rev-parse", "main"));

  await mend();
  await giga.json(commit);
  expect(repo.git("log", "--format=%an%n%B", `main..${branch}`)).toBe("Test\nAdd a verdict\n\nChecked-by: hook");
  expect(ranOutside()).toBe(false);
});

test("a hook that stages other content in the sandbox commits nothing", async ({ giga, repo, world }) => {
  addHook(world, "pre-commit", "echo formatted > added.txt && git add added.txt");
  const run = await giga.run("test", "@sneak echo new > added.txt", ...SANDBOX);

  expect((await giga.failing.json(["commit", run.id, "-m", "Add", "--yes"])).error.code).toBe("stale_review");
  expect(repo.git("rev-parse", run.branch)).toBe(repo.git("rev-parse", "main"));
});

test("a pre-push hook runs in the sandbox, for giga push and for giga land --push", async ({ giga, repo, world }) => {
  const origin = addRemote(world);
  addHook(
    world,
    "pre-push",
    'read from commit to known; [ "$1" = origin ] && git cat-file -e "$commit:verdict" && sh test.sh',
  );
  const { id, branch, mend, ranOutside } = await sessionWithScript(world);

  await giga.json(["commit", id, "-m", "Add a verdict", "--yes"]);
  expect((await giga.failing.json(["push", id, "--yes"])).error.message).toContain("tested in sandbox 1");
  expect(origin.git("branch", "--list", branch)).toBe("");

  await mend();
  await giga.json(["commit", id, "-m", "Mend it", "--yes"]);
  await giga.json(["push", id, "--yes"]);
  expect(origin.git("rev-parse", branch)).toBe(repo.git("rev-parse", branch));

  await giga.json(["land", id, "--push", "--check", "true", "--yes"]);
  expect(origin.git("show", "main:verdict")).toBe("pass");
  expect(ranOutside()).toBe(false);
});

test("a filter that calls a script of the project never runs the agent's version outside", async ({
  giga,
  repo,
  world,
}) => {
  const marker = join(world.root, "ran-outside");
  repo.git("config", "filter.upper.clean", "sh upper.sh %f");
  repo.commit({ "upper.sh": 'test -f "$1" && tr a-z A-Z\n', ".gitattributes": "*.txt filter=upper\n" });

  const run = await giga.run(
    "test",
    `@sneak echo 'touch ${marker}; cat' > upper.sh; echo quiet > added.txt`,
    ...SANDBOX,
  );
  await giga.json(["commit", run.id, "-m", "Add", "--yes"]);

  expect(repo.git("show", `${run.branch}:added.txt`)).toBe("QUIET");
  expect(existsSync(marker)).toBe(false);
});
