import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../support/fixtures.ts";
import { createRepository } from "../../support/repository.ts";
import { startSite } from "../../support/sites.ts";

const SANDBOX = ["--permissions", "sandbox"];

const shell = (...lines: string[]) => lines.map((line) => `@shell ${line}`).join("\n");

test("git outside obeys no setting, hook or nested repository that was written inside", async ({
  giga,
  repo,
  world,
}) => {
  const marker = join(world.home, "obeyed");
  const script = `printf '#!/bin/sh\\ntouch ${marker}\\n'`;
  repo.git("branch", "release");
  repo.git("config", "core.hooksPath", ".githooks");
  const before = repo.git("for-each-ref", "refs/heads/main", "refs/heads/release", "refs/tags");

  const run = await giga.run(
    "test",
    shell(
      "echo new > added.txt && git add added.txt && git commit -qm Add",
      "git branch -f main; git branch -D release; git tag v1",
      `git config core.fsmonitor 'touch ${marker}'`,
      `mkdir .githooks && ${script} > .githooks/pre-commit && chmod +x .githooks/pre-commit`,
      `git init -q nested && git -C nested config core.fsmonitor 'touch ${marker}' && echo kept > nested/file`,
      "mkdir .claude && echo {} > .claude/settings.json",
    ),
    ...SANDBOX,
  );

  const worktree = world.worktreeOf(run);
  worktree.git("-C", "nested", "status");
  worktree.git("commit", "--allow-empty", "-m", "Mine");
  expect(existsSync(marker)).toBe(false);
  expect(repo.git("for-each-ref", "refs/heads/main", "refs/heads/release", "refs/tags")).toBe(before);
  expect(repo.git("log", "--format=%s", `main..${run.branch}`)).toBe("Mine\nAdd");
  expect(run.changedFiles.map(({ path }) => path)).toEqual(["added.txt", "nested/file"]);
  expect(await giga.notices(run.id)).toEqual(["sandbox_set_aside"]);
});

test("commits that drop the project's history are left behind, and their files stay", async ({ giga, repo }) => {
  const rewrite = "echo new > added.txt && git add . && git commit -q --amend -m Rewritten";

  const run = await giga.run("test", shell(rewrite), ...SANDBOX);

  expect(repo.git("rev-parse", run.branch)).toBe(repo.git("rev-parse", "main"));
  expect(run.changedFiles.map(({ path }) => path)).toEqual(["added.txt"]);
  expect(await giga.notices(run.id)).toEqual(["sandbox_commits_left"]);
});

test("generated hooks can be installed again inside and run there, and those outside stay as they were", async ({
  giga,
  repo,
  world,
}) => {
  repo.commit({ ".husky/pre-commit": "echo $GIGALOOM_SANDBOX > hook-ran\n" });
  repo.git("config", "core.hooksPath", ".husky/_");
  const install = `mkdir -p .husky/_ && cd .husky/_ && echo '*' > .gitignore && echo 'sh .husky/pre-commit' > pre-commit && chmod +x pre-commit`;

  const run = await giga.run(
    "test",
    shell(install, "echo changed >> .husky/pre-commit", "git commit -q --allow-empty -m Empty"),
    ...SANDBOX,
  );

  const worktree = world.worktreeOf(run);
  expect(worktree.read("hook-ran")).toBe("1\n");
  expect(worktree.has(".husky/_/pre-commit")).toBe(false);
  expect(run.changedFiles.map(({ path }) => path)).toEqual(["hook-ran"]);
});

test("a link in the place of an agent's settings is moved away, and what it leads to is not", async ({
  giga,
  world,
}) => {
  const run = await giga.run("test", shell(`ln -s ${join(world.home, ".gemini")} .gemini`), ...SANDBOX);

  expect(run.changedFiles).toEqual([]);
  expect(existsSync(join(world.home, ".gemini", "settings.json"))).toBe(true);
});

test("a refusal names the rule that allows it, and that rule does", async ({ giga, world }) => {
  const output = createRepository(join(world.home, "output"), world.env, {});
  const prompt = shell(`touch ${output.path}/result 2>&1`, "echo $DEPLOY_TOKEN");
  const env = { DEPLOY_TOKEN: "made-up-deploy" };

  const run = await giga.json(["run", prompt, "--agent", "test", ...SANDBOX], { env });
  const said = (await giga.events(run.id)).flatMap(({ type, data }) => (type === "notice" ? data.message : []));
  expect(said).toEqual([expect.stringContaining("allow edit"), expect.stringMatching(/DEPLOY_TOKEN.*sandbox\.env/)]);
  expect(output.has("result")).toBe(false);

  await giga.json(said[0].split("run: giga ")[1].split(" "));
  await giga.json(["run", prompt, "--session", run.sessionId], { env });
  expect(output.has("result")).toBe(true);
});

test("an install from a refused registry fails at once, and its remedy is the rule", async ({ giga, repo }) => {
  const registry = await startSite();
  repo.commit({ ".giga/config.toml": `setup = "npm view greeting --registry ${registry.url}"` });
  await giga.json(["project", "trust", "--yes"]);

  const { error } = await giga.failing.run("echo", "hello", "--no-input", ...SANDBOX);

  // npm retries a reset for over a minute, and a 403 not at all.
  expect(error.message).toContain("E403");
  expect(error.message).not.toContain("npm warn");
  expect(error.remedy).toContain(`giga rule add allow network ${new URL(registry.url).host}`);
  expect(registry.asked).toEqual([]);
});

test("where the sandbox cannot start, the run is refused and the doctor gives the remedy", async ({
  giga,
  repo,
  world,
}) => {
  const bin = join(world.home, "bin");
  createRepository(bin, world.env, {}).write("bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n");
  symlinkSync("/usr/bin/git", join(bin, "git"));
  const env = { PATH: bin };
  const attempt = () => giga.failing.json(["run", shell("touch ran"), "--agent", "test", ...SANDBOX], { env });
  const diagnosis = async () =>
    (await giga.json(["doctor", "--fail-on", "never"], { env })).items.find(({ subject }) => subject === "sandbox");

  expect((await attempt()).error).toMatchObject({ remedy: expect.stringContaining("apt install bubblewrap") });
  expect(await diagnosis()).toMatchObject({ level: "warning" });

  chmodSync(join(bin, "bwrap"), 0o755);
  world.configure('permissions = "sandbox"');
  expect((await attempt()).error).toMatchObject({ code: "sandbox_unavailable" });
  expect(await diagnosis()).toMatchObject({ level: "error", message: expect.stringContaining("No permissions") });
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
});

test("init recommends the sandbox and allows the registry, and a terminal says that it is outside", async ({
  giga,
  repo,
}) => {
  repo.commit({ "package.json": "{}", ".npmrc": "@own:registry=https://packages.example:8443/npm/\r\n" });

  const { stderr } = await giga.exec(["init", "--yes"], { env: { PATH: "/usr/bin:/bin" } });
  expect(stderr).toContain("giga settings set permissions sandbox");
  expect(repo.read(".giga/config.toml")).toMatch(/"registry\.npmjs\.org"[^$]*"packages\.example:8443"/);

  await giga.json(["settings", "set", "permissions", "sandbox"]);
  const run = await giga.run("echo", "hello");
  expect((await giga.exec(["terminal", "open", run.id, "--detach"])).stderr).toContain("not sandboxed");
});
