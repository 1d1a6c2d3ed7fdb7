import { existsSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { readTextIfPresent } from "../../src/core/files.ts";
import { MADE_UP_KEY, TEST_AGENT } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";

test("preflight stops secrets, key files and escapes before anything is stored, unless overridden", async ({
  giga,
  repo,
  world,
}) => {
  repo.write(".env", "A=1");
  repo.write("conf.txt", `one\nkey = ${MADE_UP_KEY}\n`);
  symlinkSync(join(world.home, ".gitconfig"), join(repo.path, "link"));
  const cases = [
    [`use ${MADE_UP_KEY}`],
    ["see @.env"],
    ["see @../home/.gitconfig"],
    ["see @link"],
    ["hi", "--attach", "link"],
    ["hi", "--attach", "conf.txt"],
  ];

  for (const args of cases)
    expect((await giga.failing.run("echo", ...args)).error?.code, args.join(" ")).toBe("sensitive_content");

  expect([(await giga.json(["session", "list"])).items, existsSync(join(world.data, "attachments"))]).toEqual([
    [],
    false,
  ]);
  expect((await giga.run("echo", "hi", "--attach", "conf.txt", "--dry-run")).findings).toMatchObject([
    { where: "conf.txt:2" },
  ]);
  expect((await giga.run("echo", "see @.env", "--allow-sensitive")).status).toBe("succeeded");
  expect((await giga.run("echo", "hi", "--attach", join(world.home, ".gitconfig"))).status).toBe("succeeded");
});

test("an attachment that is missing or too large, alone or in all, is refused", async ({ giga, repo }) => {
  const sparse = (name, mebibytes) => {
    repo.write(name, "");
    truncateSync(join(repo.path, name), mebibytes * 2 ** 20);
    return ["--attach", name];
  };

  expect((await giga.failing.run("echo", "hi", "--attach", "absent")).error.code).toBe("not_found");
  expect((await giga.failing.run("echo", "hi", ...sparse("big", 4000))).error.message).toContain("can be 25");
  expect(
    (await giga.failing.run("echo", "hi", ...[..."abcde"].flatMap((name) => sparse(name, 21)))).error.message,
  ).toContain("100 MiB");
});

test("notes are chosen by tag, told once, and listed with the agent's own instruction files", async ({
  giga,
  repo,
}) => {
  const { id } = await giga.json(["memory", "add", "cents", "--tag", "Billing"]);
  await giga.json(["memory", "add", "tabs"]);
  repo.commit({ "AGENTS.md": "for all", "CLAUDE.md": "for claude" });

  await giga.run("test", "one", "--memory", "billing");
  await giga.run("test", "two", "--continue");
  const { text } = await giga.run("test", "@recall", "--continue");

  expect([text.match(/cents/g)?.length, text.includes("tabs")]).toEqual([1, false]);
  await giga.json(["memory", "remove", id]);
  const texts = async (agent) =>
    (await giga.json(["project", "instructions", "--agent", agent])).items.map((item) => item.text);
  expect([await texts("codex"), await texts("claude")]).toEqual([
    ["for all", "tabs"],
    ["for claude", "tabs"],
  ]);
});

const NO_REAL_AGENTS = { env: { PATH: "/usr/bin:/bin" } };

test("init proposes what a worktree will have, and a second agent, and can be undone", async ({ giga, repo }) => {
  await giga.json(["harness", "add", "second", "--", process.execPath, TEST_AGENT]);
  repo.commit({ "package.json": '\ufeff{"scripts":{"test":"x"},"dependencies":{}}', ".gitignore": "pnpm-lock.yaml" });
  repo.write("pnpm-lock.yaml", "");

  expect([(await giga.failing.json(["init"], NO_REAL_AGENTS)).error.code, repo.has(".giga")]).toEqual([
    "confirmation_required",
    false,
  ]);
  await giga.json(["init", "--yes"], NO_REAL_AGENTS);

  const { config, trust } = await giga.json(["project", "show"]);
  expect([config.checks, config.setup, trust.trusted]).toEqual([["pnpm test"], "pnpm install --no-lockfile", true]);
  expect(config.reviewer).toBe("second");
  await giga.json(["init", "--undo"], NO_REAL_AGENTS);
  expect(repo.has(".giga")).toBe(false);
});

test("init never touches a file that the user edited; a preset fills in what a run leaves open", async ({
  giga,
  repo,
}) => {
  await giga.json(["init", "--yes"], NO_REAL_AGENTS);
  repo.write(".giga/config.toml", '[presets.look]\nagent = "echo"\nmode = "read"\n');

  expect([(await giga.failing.json(["init", "--undo"])).exit, (await giga.json(["init", "--yes"])).content]).toEqual([
    50,
    repo.read(".giga/config.toml"),
  ]);
  expect((await giga.json(["run", "hi", "--preset", "look", "--mode", "plan", "--dry-run"])).settings).toMatchObject({
    agent: "echo",
    mode: "plan",
  });
  expect((await giga.failing.json(["run", "hi", "--preset", "other"])).exit).toBe(2);
});

test("open hands a worktree's file to the editor as an argument", async ({ giga, world }) => {
  const run = await giga.run("test", "@sneak echo x > '$(a b).txt'");
  await giga.json(["settings", "set", "editor", `sh -c 'echo "$0" > "$HOME/opened"'`]);

  const opened = join(world.home, "opened");

  for (const id of [[run.id], []]) {
    rmSync(opened, { force: true });
    await giga.json(["open", ...id, "$(a b).txt"]);
    await expect.poll(() => readTextIfPresent(opened)).toBe(`${run.workspace}/$(a b).txt\n`);
  }
});
