import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { REAL_AGENTS, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { counter } from "../support/landing.ts";
import { startSite } from "../support/sites.ts";
import { addTasks, listTasks, statuses, TEST_AGENT_FLAGS, whenTasksAre } from "../support/tasks.ts";

const START = ["task", "start", ...TEST_AGENT_FLAGS];
const START_IN_SANDBOX = ["task", "start", "--agent", "test"];

const healthy = (ids) => Object.fromEntries([...ids].map((id) => [id, `touch ${id}.txt`]));
const all = (ids, status) => Object.fromEntries([...ids].map((id) => [id, status]));
const reportOf = async ({ giga }) => (await giga.exec(["task", "report"])).stdout;

async function trustSettings({ giga, repo }, settings) {
  repo.commit({ ".giga/config.toml": settings, ".gitignore": "at-home\n" });
  await giga.json(["project", "trust", "--yes"]);
}

test("a check that hangs in the queue fails its task alone, after at most two time-outs", async ({ world }) => {
  const hangs = counter(world, "hangs");
  await trustSettings(world, `checks = ["test ! -e hangs || test -e at-home || { ${hangs.command}; sleep 600; }"]`);
  await addTasks(world, { ...healthy("ab"), hanging: "touch hangs at-home", ...healthy("cd") });

  const night = await world.giga.failing.json([...START, "--parallel", "5", "--timeout", "10"]);

  expect(statuses(night)).toEqual({ ...all("abcd", "staged"), hanging: "failed" });
  expect(night.items[2].error).toMatchObject({ code: "timed_out", message: expect.stringContaining("limit of 10 s") });
  expect(hangs.count()).toBeLessThanOrEqual(2);
});

test("a set-up that hangs ends at --timeout, and blocks the tasks without failing them", async ({ world }) => {
  await trustSettings(world, 'setup = "sleep 600"');
  await addTasks(world, healthy("ab"));

  const night = await world.giga.failing.json([...START, "--parallel", "1", "--timeout", "1"]);

  expect(statuses(night)).toEqual(all("ab", "blocked"));
  expect(night.items[1].error.message).toContain("The set-up command `sleep 600` did not end");
});

test("a command that floods keeps the start and the end of its output, and says so", async ({ world }) => {
  const { giga } = world;
  await giga.json(["settings", "set", "limits.output_mb", "0.1"]);
  await giga.run("echo", "hello");

  const { stdout, stderr } = await giga.exec(["exec", "--", "seq", "1000000"]);

  expect(stdout).toMatch(/^1\n2\n[\d\n]+\[GigaLoom left out 6.4 MB of output here\][\d\n]+\n1000000\n$/);
  expect(stderr).toContain("raise limits.output_mb");
});

test("a check in the queue asks for a host while the others go on, and a rule answers it", async ({ world }) => {
  const { giga } = world;
  const site = await startSite({ "/": "ok" });
  const { host } = new URL(site.url);
  await trustSettings(world, `checks = ["test ! -e online || test -e at-home || curl -sf ${site.url}"]`);
  await addTasks(world, { asking: "touch online at-home", ...healthy("ab") });

  await giga.json([...START_IN_SANDBOX, "--parallel", "1", "--detach"]);
  await whenTasksAre(world, { asking: "waiting", ...all("ab", "staged") });

  expect(await reportOf(world)).toMatch(new RegExp(`Needs you\\n +asking +It asks: .*${host}`));
  expect(site.asked).toEqual([]);
  await giga.json(["rule", "add", "allow", "network", host]);
  expect(statuses(await giga.json(["task", "start"]))).toEqual({ asking: "staged", ...all("ab", "staged") });
});

test("the queue asks once for each host, also across a kill, and heeds a yes and a no", async ({ world }) => {
  const { giga } = world;
  const [wanted, unwanted] = [await startSite({ "/": "ok" }), await startSite({ "/": "ok" })];
  const check = "test -e at-home || for file in *.url; do test ! -e $file || curl -sf $(cat $file) || exit; done";
  await trustSettings(world, `checks = ["${check}"]`);
  const needing = (id, { url }) => `echo ${url} > ${id}.url; touch at-home`;
  await addTasks(world, { a: needing("a", wanted), b: needing("b", wanted), c: needing("c", unwanted) });
  await giga.json([...START_IN_SANDBOX, "--fix-attempts", "0", "--detach"]);
  await whenTasksAre(world, all("abc", "waiting"));

  await giga.kill({ alone: true });
  const { items } = await giga.json(["inbox"]);
  expect(items).toHaveLength(2);
  for (const { id, action } of items) await giga.json([wanted.url.endsWith(action.target) ? "approve" : "deny", id]);

  await whenTasksAre(world, { ...all("ab", "staged"), c: "failed" });
  expect(unwanted.asked).toEqual([]);
  expect(await reportOf(world)).toContain(`It was refused ${new URL(unwanted.url).host}`);
});

test.for(["a rule", "an approval"])(
  "set-up asks for a host once, and %s serves every task",
  async (answer, { world }) => {
    const { giga } = world;
    const site = await startSite({ "/": "ok" });
    const { host } = new URL(site.url);
    await trustSettings(world, `setup = "curl -sf ${site.url}"`);
    await addTasks(world, healthy("abcd"));

    await giga.json([...START_IN_SANDBOX, "--parallel", "2", "--detach"]);
    await expect.poll(async () => Object.values(statuses(await listTasks(world)))).toContain("waiting");

    const { items } = await giga.json(["inbox"]);
    const report = await reportOf(world);
    expect(items).toMatchObject([{ action: { kind: "network", target: host } }]);
    expect(report).toMatch(/4 tasks: 1 (waiting, 1 running|running, 1 waiting), 2 todo/);
    expect(report.match(/It asks/g)).toHaveLength(1);
    expect(report).toContain(`giga rule add allow network ${host}`);
    await giga.json(answer === "a rule" ? ["rule", "add", "allow", "network", host] : ["approve", items[0].id]);
    await whenTasksAre(world, all("abcd", "staged"));

    // It also holds where set-up runs again, and where nobody can be asked, as for a trial or a reviewer.
    const [{ sessionId }] = (await listTasks(world)).items;
    const asked = site.asked.length;
    await giga.json(["check", sessionId, "--setup", "--no-input", "--check", "true"]);
    expect(site.asked).toHaveLength(asked + 1);
  },
);

test("an outage is waited out, empty credit blocks, and each is where a reader expects it", async ({ world }) => {
  const { giga, root } = world;
  const [down, broke] = [join(root, "down"), join(root, "broke")];
  for (const file of [down, broke]) writeFile(file, "");
  await addTasks(world, {
    unsure: "@say Which format do you want?",
    hopeless: "@sneak touch half.txt\n@crash",
    paid: `@limit ${broke} Your credit balance is too low.\n@sneak touch paid.txt`,
  });
  const first = await giga.failing.json([...START, "--parallel", "1"]);
  expect(statuses(first)).toEqual({ unsure: "failed", hopeless: "failed", paid: "blocked" });
  expect(await reportOf(world)).toMatch(
    /Needs you\n +unsure .*Which format[\s\S]*paid .*credit[\s\S]*Failed\n +hopeless/,
  );
  expect(first.items[2].error.remedy).toBe("Waiting does not help. Raise that budget. Then run `giga task start`.");
  expect(statuses(await giga.json(["task", "list", "--status", "blocked,todo"]))).toEqual({ paid: "blocked" });

  rmSync(broke);
  for (const id of ["unsure", "hopeless"]) await giga.json(["task", "drop", id]);
  expect((await giga.exec([])).stdout).not.toMatch(/hopeless/i);
  await addTasks(world, { far: `@down ${down}\n@sneak touch far.txt` });
  await giga.json([...START, "--parallel", "1", "--detach"]);
  await whenTasksAre(world, { paid: "staged", far: "waiting" });
  const report = await reportOf(world);
  expect(report).toMatch(/Going on by themselves\n +far +Its provider is down/);
  expect(report).not.toContain("Needs you");

  rmSync(down);
  await giga.json(["retry", (await listTasks(world)).items[3].sessionId]);
  await whenTasksAre(world, { far: "staged" });
});

test("--max-cost prices the tokens of Codex, and says in the evening when it has no price", async ({ world }) => {
  const { giga } = world;
  const start = ["task", "start", "--agent", "codex", "--permissions", "full", "--parallel", "1", "--max-cost", "1"];
  await addTasks(world, { a: "@shell touch a.txt" });
  expect((await giga.failing.exec([...start, "--dry-run", "--check", "true"])).stdout).toContain("cannot count codex");
  const unpriced = await giga.exec(start);
  expect(unpriced.stderr).toContain("--max-cost cannot count codex (scripted)");
  expect(unpriced.stdout).toContain("Cost unknown for a.");

  world.configure("[prices]\nscripted = { input = 100000, output = 100000 }");
  await addTasks(world, { b: "@shell touch b.txt", c: "@shell touch c.txt" });
  const priced = await giga.exec(start);

  expect(priced.stderr).not.toContain("cannot count");
  expect(priced.stdout).toContain("reached --max-cost");
  expect(statuses(await listTasks(world))).toEqual({ a: "staged", b: "staged", c: "todo" });
});

test.for(REAL_AGENTS)("%s tells an outage and empty credit from a fault of the work", async (agent, { giga }) => {
  const codeAfter = async (status) => (await giga.failing.run(agent, `@fail ${status}`)).error.code;

  expect(await codeAfter(402)).toBe("rate_limited");
  // OpenCode tries again for a minute first.
  if (agent !== "opencode") expect(await codeAfter(529)).toBe("provider_unavailable");
});
