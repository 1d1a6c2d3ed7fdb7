import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { writeFile } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { createRepository } from "../../support/repository.ts";
import { addTasks, statuses } from "../../support/tasks.ts";

const SANDBOX = ["--permissions", "sandbox"];

/** The words of the first rule that a failure offers. */
const ruleIn = ({ remedy }) => /giga (rule add .*)/.exec(remedy)[1].split(" ");

function writeProgram(path: string, script: string) {
  writeFile(path, `#!/bin/sh\n${script}\n`);
  chmodSync(path, 0o755);
}

test("a set-up that copies from the checkout is told the rule, and is then tried in a clean worktree", async ({
  giga,
  repo,
}) => {
  const setup = 'mkdir made && cp "$GIGALOOM_PROJECT/.env" .';
  repo.commit({ ".gitignore": ".env\nmade\n", ".giga/config.toml": `setup = '${setup}'` });
  repo.write(".env", "COLOUR=green\n");
  await giga.json(["project", "trust", "--yes"]);

  const failed = await giga.failing.run("echo", "hello", "--check", "grep green .env", ...SANDBOX);
  expect(failed.error.message).toContain(`The sandbox keeps out ${join(repo.path, ".env")}.`);

  await giga.json(ruleIn(failed.error));
  expect(await giga.json(["retry", failed.id])).toMatchObject({ status: "succeeded", checks: [{ passed: true }] });
});

test("a check is told the rule for a neighbour of the checkout, a socket and a variable", async ({
  giga,
  repo,
  world,
}) => {
  const socket = join(world.root, "database.sock");
  const server = createServer((connection) => connection.end());
  await once(server.listen(socket), "listening");
  onTestFinished(() => void server.close());
  writeFile(join(world.root, "library", "value"), "1\n");
  // None of them is in the command itself, and each tool has words of its own.
  const steps = [
    "[ -f ../library/value ] || { echo 'where is ../library/value'; exit 1; }",
    `node -e 'require("net").connect("${socket}")'`,
    '[ -n "$SHOP_REGION" ] || { echo "please provide SHOP_REGION"; exit 1; }',
  ];
  repo.commit({ "check.sh": `set -e\n${steps.join("\n")}\n` });
  const env = { SHOP_REGION: "north" };
  const { id } = await giga.run("echo", "hello", ...SANDBOX);
  const check = ["check", id, "--check", "sh check.sh"];

  const withoutNeighbour = await giga.failing.json(check, { env });
  expect(ruleIn(withoutNeighbour.error)).toEqual([
    "rule",
    "add",
    "allow",
    "read",
    join(world.root, "library", "value"),
  ]);
  await giga.json(ruleIn(withoutNeighbour.error));

  const withoutSocket = await giga.failing.json(check, { env });
  expect(ruleIn(withoutSocket.error)).toEqual(["rule", "add", "allow", "network", socket]);
  await giga.json(ruleIn(withoutSocket.error));

  expect((await giga.failing.json(check, { env })).error.remedy).toContain('sandbox.env = ["SHOP_REGION"]');
  world.configure('sandbox.env = ["SHOP_REGION"]');
  await giga.json(check, { env });
});

test("a failure that names only what is there, or what is nowhere, does not blame the sandbox", async ({ giga }) => {
  const check = 'echo ~/.no-such-file "$GIGALOOM_PROJECT/notes.md" /usr/bin/env /no/such/path "$HOME" PATH /tmp; false';

  const run = await giga.failing.run("echo", "hello", "--check", check, ...SANDBOX);

  expect(run.error.message).not.toContain("sandbox");
  expect(await giga.notices(run.id)).toEqual([]);
});

test("programs on PATH come with their installations, and with nothing that merely lies beside them", async ({
  giga,
  world,
}) => {
  const at = (path: string) => join(world.home, path);
  writeProgram(at(".versions/v1/bin/managed"), 'cat "$(dirname "$(readlink -f "$0")")/../lib/part"');
  writeProgram(at(".local/share/tools/linked/bin/linked"), 'cat "$(dirname "$(readlink -f "$0")")/../lib/part"');
  writeProgram(at(".manager/shims/shimmed"), `cat ${at(".manager/versions/part")}`);
  const parts = [".versions/v1/lib/part", ".local/share/tools/linked/lib/part", ".manager/versions/part"];
  for (const part of parts) writeFile(at(part), "found\n");
  const decoys = [
    ".cargo/credentials.toml",
    ".local/share/keyrings/login",
    "bin/.env",
    "work/app/lib/code",
    "go/src/app/code",
  ];
  for (const decoy of decoys) writeFile(at(decoy), "decoy\n");
  createRepository(at("work/app"), world.env, {});
  const folders = [".cargo/bin", ".local/bin", "bin", "work/app/bin", "go/bin", ".manager/shims", ""].map(at);
  for (const folder of [...folders, join(world.root, "run")]) mkdirSync(folder, { recursive: true });
  symlinkSync("../share/tools/linked/bin/linked", at(".local/bin/linked"));
  // As fnm has it: a link in a folder of the login session, to an alias, to the version.
  symlinkSync("v1", at(".versions/default"));
  symlinkSync(at(".versions/default"), join(world.root, "run", "shell-1"));
  const PATH = [join(world.root, "run", "shell-1", "bin"), ...folders, world.env.PATH].join(":");
  const { id } = await giga.run("echo", "hello", ...SANDBOX);

  const line = `managed; linked; shimmed; cd; cat ${decoys.join(" ")} 2>/dev/null; true`;
  const { stdout } = await giga.exec(["exec", id, "--", "sh", "-c", line], { env: { PATH } });

  expect(stdout).toBe("found\nfound\nfound\n");
});

test("the private home lasts as long as its worktree, and downloads are shared within the project", async ({
  giga,
  world,
}) => {
  const first = await giga.run(
    "test",
    '@sneak echo 1 > ~/state; mkdir -p "$npm_config_cache"; echo 1 > "$npm_config_cache/package"',
    ...SANDBOX,
  );

  await giga.json(["check", first.id, "--check", "test -f ~/state"]);
  await giga.run("echo", "hello", "--check", 'test ! -f ~/state && test -f "$npm_config_cache/package"', ...SANDBOX);
  expect(existsSync(join(world.home, "state"))).toBe(false);

  await giga.json(["discard", first.id, "--yes"]);
  expect(existsSync(`${first.workspace}.private`)).toBe(false);
});

test("nothing that an agent or a refused change leaves behind makes the queue's checks pass", async ({
  giga,
  repo,
  world,
}) => {
  const places = '"$HOME" "$XDG_CACHE_HOME" "$npm_config_cache"';
  const leave = (where: string) => `for place in ${where}; do mkdir -p "$place"; touch "$place/pass"; done`;
  repo.commit({
    "check.sh": `if [ -f spoiler ] && [ "$(git branch --show-current | grep -c queue)" = 1 ]; then ${leave('"$HOME" "$XDG_CACHE_HOME"')}; exit 1; fi
[ ! -f broken ] && exit 0
for place in ${places}; do [ -f "$place/pass" ] && exit 0; done
exit 1
`,
  });
  await addTasks(world, { spoiler: "touch spoiler", cheat: `touch broken; ${leave(places)}` });

  const flags = ["--agent", "test", "--check", "sh check.sh", "--fix-attempts", "0", "--parallel", "1"];
  await giga.failing.json(["task", "start", ...flags]);

  const tasks = await giga.json(["task", "list"]);
  expect(statuses(tasks)).toEqual({ spoiler: "failed", cheat: "failed" });
  // In their own sessions both had passed.
  const runs = (await giga.json(["ps", "--all"])).items.filter(({ agent }) => agent === "test");
  expect(runs.map(({ status }) => status)).toEqual(["succeeded", "succeeded"]);
});

test("git inside has the user's identity, remotes and ignore rules, and works with a split index", async ({
  giga,
  repo,
  world,
}) => {
  writeFile(join(world.home, ".config", "git", "ignore"), "*.mine\n");
  repo.git("remote", "add", "origin", "https://me:made-up@forge.example/shop.git");
  const { id, workspace } = await giga.run("echo", "hello");
  execFileSync("git", ["update-index", "--split-index"], { cwd: workspace, env: world.env });
  await giga.run("echo", "hello", "--continue", ...SANDBOX);

  const line =
    "touch notes.mine; git status --short; git remote get-url origin; ! git config core.hooksPath; cd; git config user.name";
  const { stdout } = await giga.exec(["exec", id, "--", "sh", "-ec", line]);

  expect(stdout).toBe("https://forge.example/shop.git\nTest\n");
});
