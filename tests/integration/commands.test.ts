import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { isRunning } from "../support/processes.ts";

test("a check's result belongs to the files that it ran on, and running it again needs no agent", async ({
  giga,
  world,
}) => {
  const run = await giga.run("test", "@sneak echo good > a.txt", "--check", "grep good a.txt");
  expect((await giga.json(["check", "--last"])).latest).toMatchObject({ runId: run.id, passed: true, stale: false });

  world.worktreeOf(run).write("a.txt", "bad\n");
  expect((await giga.failing.json(["check", "--last"])).latest).toMatchObject({ passed: true, stale: true });
  expect((await giga.exec(["show", run.id])).stdout).toContain("stale");
  const failed = await giga.failing.json(["check"]);
  expect([failed.exit, failed.kind, failed.checks[0].passed]).toEqual([1, "command", false]);

  world.worktreeOf(run).write("a.txt", "good again\n");
  expect((await giga.exec(["check"])).stderr).toContain("good again");
  expect(await giga.json(["session", "show", run.sessionId])).toMatchObject({ agent: "test", status: "succeeded" });
  const { entries } = await (await giga.api()).call("GET /api/sessions/{id}/receipt", { id: run.sessionId, query: {} });
  const change = entries.find(({ entry }) => entry.kind === "change").entry;
  expect(change.checks).toEqual({ tree: change.tree, passed: true });
  expect(entries.filter(({ entry }) => entry.kind === "run")).toHaveLength(3);
  expect((await giga.json(["run", "@recall", "--continue"])).text).toContain("echo good");
});

test("exec passes words, streams and exit code through, with the session's environment", async ({ giga }) => {
  const run = await giga.run("test", "hello");
  const script = 'echo "$1 $GIGALOOM_SESSION $PORT $MINE"; echo aside >&2; echo made > b.txt; exit 7';

  const outcome = await giga.failing.exec(["exec", "--", "sh", "-c", script, "sh", "$(no) --json"], {
    env: { MINE: "mine" },
  });

  const session = await giga.json(["session", "show", run.sessionId]);
  expect(outcome).toMatchObject({
    code: 7,
    stdout: `$(no) --json ${run.sessionId} ${session.workspace.port} mine\n`,
    stderr: "aside\n",
  });
  expect([session.status, session.changes.files]).toEqual(["succeeded", 1]);
  expect((await giga.failing.exec(["exec", run.id, "--", "no-such-program"])).code).toBe(127);
  expect((await giga.failing.json(["exec", "ls"])).error.message).toContain("after `--`");
  expect((await giga.failing.json(["check"])).error.message).toContain("has a check");
});

test("a command's output is live, and Ctrl-C ends it", async ({ giga }) => {
  await giga.run("test", "hello");
  const { child, output, done } = giga.start(["exec", "--", "sh", "-c", "echo $$; exec sleep 600"]);
  await expect.poll(() => output.stdout).toMatch(/^\d+\n$/);

  child.kill("SIGINT");

  expect((await done).code).toBe(40);
  expect(isRunning(Number(output.stdout))).toBe(false);
});

test("a sandboxed session's commands run in the sandbox", async ({ giga, repo }) => {
  await giga.run("test", "hello", "--permissions", "sandbox");
  const write = `echo out > ${join(repo.path, "escaped.txt")}`;

  await giga.failing.exec(["exec", "--", "sh", "-c", write]);
  await giga.failing.exec(["check", "--check", write]);
  await giga.exec(["exec", "--", "touch", "inside.txt"]);

  expect(repo.has("escaped.txt")).toBe(false);
});

test("a retry takes the project's present settings, and keeps what the user chose", async ({ giga, repo }) => {
  const configure = async (check: string) => {
    repo.write(".giga/config.toml", `checks = ["${check}"]`);
    await giga.json(["project", "trust"]);
  };
  const commandsOf = ({ checks }) => checks.map(({ command }) => command);
  await configure("false");
  await giga.failing.run("test", "hello");

  await configure("true");
  expect(commandsOf(await giga.json(["retry"]))).toEqual(["true"]);
  await giga.failing.run("test", "hello", "--check", "exit 2");
  expect(commandsOf(await giga.failing.json(["retry"]))).toEqual(["exit 2"]);

  await giga.run("test", "hello", "--no-check");
  expect(commandsOf(await giga.json(["run", "more", "--continue"]))).toEqual([]);
  expect(commandsOf(await giga.json(["check"]))).toEqual(["true"]);
  expect(commandsOf(await giga.json(["run", "more", "--continue"]))).toEqual([]);
});

test("a run, and one that is queued behind it, outlive a typo in the settings", async ({ giga, repo, world }) => {
  const first = await giga.detach("test", `@say begun\n@await ${world.root}/go`, "--check", "true");
  await giga.nextEvent(first, ({ type }) => type === "message.delta");
  const second = await giga.detach("test", "@say second", "--session", first.sessionId);

  repo.write(".giga/config.toml", "checks = [");
  world.configure("agent = ");
  writeFileSync(join(world.root, "go"), "");

  const { items } = await giga.json(["wait", first.id, second.id]);
  expect(items.map(({ status }) => status)).toEqual(["succeeded", "succeeded"]);
  expect(await giga.notices(second.id)).toContain("settings_kept");
});

test("what a run was refused is in its result and its summary", async ({ giga }) => {
  const { stderr } = await giga.exec(["run", "@shell make all\n@shell make all", "--agent", "test", "--no-input"]);

  expect(stderr).toContain("denied: Run make all");
  expect((await giga.json(["show"])).denied).toMatchObject([{ kind: "command", target: "make all" }]);
});

test("allowing for the project releases every session that waits on the same action", async ({ giga }) => {
  const runs = [];
  for (const command of ["echo same", "echo same", "echo other"])
    runs.push(await giga.detach("test", `@shell ${command}`));
  const requests = await Promise.all(runs.map((run) => giga.request(run)));

  await giga.json(["approve", requests[0].id, "--for", "project"]);

  await giga.json(["wait", runs[0].id, runs[1].id]);
  expect((await giga.json(["inbox"])).items.map(({ id }) => id)).toEqual([requests[2].id]);
});

test("wait takes several runs and exits as the one that failed; the inbox tells interrupted from failed", async ({
  giga,
}) => {
  const good = await giga.detach("test", "hello");
  const bad = await giga.detach("test", "hello", "--check", "false");
  const both = await giga.failing.json(["wait", good.id, bad.id]);
  expect([both.exit, both.items.map(({ status }) => status)]).toEqual([1, ["succeeded", "failed"]]);

  const cut = await giga.detach("test", "@say begun\n@hang");
  await giga.nextEvent(cut, ({ type }) => type === "message.delta");
  await giga.kill();

  const { items } = await giga.json(["inbox", "--all"]);
  expect(items.map(({ kind, id }) => [kind, id])).toEqual([
    ["failed", bad.id],
    ["interrupted", cut.id],
    ["finished", good.id],
  ]);
});
