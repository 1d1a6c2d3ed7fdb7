import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { define, nextRequest } from "../support/automation.ts";
import { test } from "../support/fixtures.ts";
import { listenOn } from "../support/gateway.ts";

const statuses = ({ steps }) => Object.fromEntries(steps.map(({ id, status }) => [id, status]));

test("a saved agent's fields take effect, stay for a follow-up, or are refused", async ({ giga, repo, world }) => {
  repo.write(".giga/agents/mine.yaml", "\ufeffharness: test\r\ninstructions: Be brief\r\nchecks: true\r\n");
  expect((await giga.failing.run("mine", "hi")).error.code).toBe("project_not_trusted");
  await define(world, { "agents/odd": "harness: echo\nmodel: big", "agents/broken": "harness: test\nmodle: x" });

  expect(await giga.run("mine", "hi")).toMatchObject({ agent: "mine", checks: [{ command: "true", passed: true }] });
  const next = await giga.json(["run", "@recall", "--continue"]);

  expect([next.agent, next.text.match(/Be brief/g)?.length]).toEqual(["mine", 1]);
  expect((await giga.failing.run("odd", "hi")).error.code).toBe("unsupported_setting");
  expect((await giga.failing.run("broken", "hi")).error.message).toBe(
    ".giga/agents/broken.yaml:2: modle: no such field",
  );
  await define(world, { "agents/brief": "harness: test\ntimeout: 600" });
  await giga.run("brief", "hi");
  expect((await giga.json(["run", "more", "--continue"])).settings.timeoutSeconds).toBe(600);
  expect((await giga.run("reviewer@test", "hi")).settings).toMatchObject({ agent: "test", mode: "read" });
});

test("plan, implement and review runs with a real agent, and waits for a person in between", async ({
  giga,
  world,
}) => {
  world.configure('agent = "codex"');
  const started = await giga.json([
    "workflow",
    "run",
    "plan-implement-review",
    "--input",
    "task=Add it\n@shell echo new > added.txt\n@say two steps",
    "--detach",
  ]);

  const request = await nextRequest(world);
  expect(request).toMatchObject({
    workflow: "plan-implement-review",
    action: { target: expect.stringContaining("two steps") },
  });
  await giga.json(["approve", request.id]);

  const ended = await giga.json(["workflow", "wait", started.id]);
  expect([ended.exit, ended.outputs]).toEqual([0, { review: "two steps" }]);
  expect((await giga.json(["apply", ended.sessionId])).files).toMatchObject([{ path: "added.txt" }]);
});

test("steps fan out on branches, merge, retry, skip, and get values as values", async ({ giga, repo, world }) => {
  await define(world, {
    "workflows/w": `
inputs: { text: }
steps:
  - { id: list, run: 'printf "a\\nb\\n"' }
  - { id: each, for_each: "{{steps.list.output}}", workspace: branch, agent: test, prompt: "@sneak echo {{item}} > {{item}}.txt" }
  - { id: merge, join: [each] }
  - { id: said, run: [printf, "%s", "{{inputs.text}}"] }
  - { id: flaky, retries: 1, run: 'test -f tried || { touch tried; false; }' }
  - { id: never, if: "steps.said.output lacks touch", run: "false" }
  - { id: race, arena: [test, echo], prompt: "@sneak echo w > won.txt", checks: test -f won.txt }
  - { id: broken, run: "exit 3" }
  - { id: blocked, run: "true" }
  - { id: rescue, needs: broken, if: steps.broken.status == failed, run: 'echo "$WHY"', env: { WHY: "{{inputs.text}}" } }
outputs: { said: "{{steps.said.output}}", rescued: "{{steps.rescue.output}}" }`,
  });
  const text = '$(touch pwned) "; {{item}}';

  const ended = await giga.failing.json(["workflow", "run", "w", "--input", `text=${text}`]);

  expect([ended.exit, ended.outputs]).toEqual([1, { said: text, rescued: text }]);
  expect(statuses(ended)).toMatchObject({
    flaky: "succeeded",
    never: "skipped",
    race: "succeeded",
    broken: "failed",
    blocked: "skipped",
    rescue: "succeeded",
  });
  await giga.json(["apply", ended.sessionId]);
  expect(["a.txt", "b.txt", "won.txt", "pwned"].map(repo.has)).toEqual([true, true, true, false]);
});

test("after a crash, finished steps do not run again and the file's later edits do not count", async ({
  giga,
  repo,
  world,
}) => {
  await define(world, {
    "workflows/w": `steps:\n  - { id: first, run: 'echo once >> "$HOME/count"' }\n  - { id: wait, agent: test, prompt: "@say begun\\n@await ${world.root}/go" }\n  - { id: last, run: echo frozen }`,
  });
  const { id } = await giga.json(["workflow", "run", "w", "--detach"]);
  await expect.poll(async () => (await giga.json(["ps"])).items[0]?.agent).toBe("test");

  await giga.kill();
  await define(world, { "workflows/w": "steps: [{ id: other, run: 'false' }]" });
  writeFileSync(join(world.root, "go"), "");

  const ended = await giga.json(["workflow", "wait", id]);
  expect([
    ended.status,
    ended.steps[2].output,
    readFileSync(join(world.home, "count"), "utf8"),
    repo.has("count"),
  ]).toEqual(["succeeded", "frozen", "once\n", false]);
});

test("cancel stops every run of a workflow, and resume takes it up", async ({ giga, world }) => {
  await define(world, {
    "workflows/w": `concurrency: 2\nsteps: [{ id: s, for_each: [1, 2, 3], workspace: branch, agent: test, prompt: "@await ${world.root}/go" }]`,
  });
  const { id } = await giga.json(["workflow", "run", "w", "--detach"]);
  await expect.poll(async () => (await giga.json(["ps"])).items.filter(({ agent }) => agent === "test").length).toBe(2);

  expect((await giga.json(["workflow", "cancel"])).status).toBe("canceled");
  expect((await giga.json(["ps"])).items).toEqual([]);
  writeFileSync(join(world.root, "go"), "");
  expect((await giga.json(["workflow", "resume", id])).status).toBe("succeeded");
});

test("a fault in a file is named with its line before anything starts, and hides no other file", async ({
  giga,
  world,
}) => {
  const faults = {
    cycle: [
      "steps:\n  - id: a\n    needs: b\n    run: x\n  - { id: b, run: x }",
      ":3: steps.0.needs: this makes a cycle",
    ],
    step: ["steps:\n  - { id: a, run: x }\n  - { id: b, needs: c, run: x }", ":3: steps.1.needs: there is no step c"],
    agent: [
      "steps:\n  - id: a\n    agent: nobody\n    prompt: hi",
      ":3: steps.0.agent: there is no agent named nobody",
    ],
    variable: ["steps:\n  - id: a\n    prompt: say {{inputs.x}}", ":3: steps.0.prompt: there is no variable inputs.x"],
    shell: [
      "inputs: { x: }\nsteps:\n  - id: a\n    run: echo {{inputs.x}}",
      ":4: steps.0.run: a value cannot go into shell text",
    ],
    tabs: ["steps:\n\t- id: a", ":2: Tabs are not allowed"],
  };
  await define(world, Object.fromEntries(Object.entries(faults).map(([name, [text]]) => [`workflows/${name}`, text])));

  for (const [name, [, message]] of Object.entries(faults))
    expect((await giga.failing.json(["workflow", "run", name])).error.message).toContain(`${name}.yaml${message}`);
  expect((await giga.json(["workflow", "list"])).items.filter(({ error }) => !error)).toHaveLength(2);
  expect((await giga.json(["ps", "--all"])).items).toEqual([]);
});

test("the example files are sound, and a promoted run does its work again", async ({ giga, repo }) => {
  await giga.run("test", "@sneak echo a > a.txt", "--check", "test -f a.txt");
  for (const kind of ["agent", "workflow", "eval"]) await giga.json(["promote", "--to", kind, "--name", "again"]);

  expect([
    (await giga.run("again", "@sneak touch a.txt")).status,
    (await giga.json(["workflow", "run", "again"])).status,
  ]).toEqual(["succeeded", "succeeded"]);
  expect((await giga.json(["eval", "run", "again"])).agents).toMatchObject([{ passed: 1 }]);
  cpSync(join(import.meta.dirname, "..", "..", "examples", ".giga"), join(repo.path, ".giga"), { recursive: true });
  await giga.json(["project", "trust"]);
  for (const kind of ["agent", "workflow", "eval", "schedule"])
    expect((await giga.json([kind, "list"])).items.flatMap(({ error }) => error ?? [])).toEqual([]);
});

test("a schedule fires by itself, reaches the inbox and the webhook, and can be paused", async ({ giga, world }) => {
  const posted = [];
  world.configure(
    `webhook = "${await listenOn((request, response) => request.on("data", (body) => posted.push(JSON.parse(body))).on("end", () => response.end()))}"`,
  );
  await giga.json(["service", "start"]);
  await define(world, { "schedules/often": "every: 1s\nagent: echo\nprompt: tick" });

  await expect.poll(() => posted).toContainEqual(expect.objectContaining({ kind: "finished", title: "often" }));
  await giga.json(["schedule", "pause", "often"]);

  expect((await giga.json(["inbox", "--all"])).items).toContainEqual(
    expect.objectContaining({ title: "often", session: null }),
  );
  expect(await giga.json(["schedule", "show", "often"])).toMatchObject({
    paused: true,
    history: expect.arrayContaining([expect.objectContaining({ status: "succeeded" })]),
  });
  const history = async () => (await giga.json(["schedule", "show", "often"])).history;
  await expect.poll(async () => (await history()).some(({ status }) => /queued|running/.test(status))).toBe(false);
  expect((await giga.json(["schedule", "run", "often"])).status).toBe("succeeded");
  // The unit names a link to Node that an upgrade keeps, and not the folder of one version.
  symlinkSync(process.execPath, join(world.home, "node"));
  const { path, enable } = await giga.json(["service", "install"], {
    env: { PATH: `${world.home}:${world.env.PATH}` },
  });
  expect(enable).toContain("loginctl enable-linger");
  expect(readFileSync(path, "utf8")).toContain(`"GIGALOOM_DATA_DIR=${world.data}"`);
  expect(readFileSync(path, "utf8")).toContain(`ExecStart="${world.home}/node"`);
});

test("for_each and if go by all of a long output, or fail their step", async ({ giga, world }) => {
  await define(world, {
    "workflows/long": `permissions: full
steps:
  - { id: list, run: "echo first; yes '' | head -n 70000; echo last" }
  - { id: each, for_each: "{{steps.list.output}}", run: [echo, "{{item}}"] }
  - { id: found, if: steps.list.output contains first, run: "yes '' | head -n 1100000; echo last" }
  - { id: endless, for_each: "{{steps.found.output}}", run: "true" }`,
  });

  const { steps } = await giga.failing.json(["workflow", "run", "long"]);

  expect(steps[0].output.length).toBe(64 * 1024);
  expect(steps.slice(1)).toMatchObject([
    { status: "succeeded", output: "first\nlast" },
    { status: "succeeded" },
    { status: "failed", error: expect.stringContaining("The output of found is too long") },
  ]);
});

test("a workflow that waits for a person keeps its worktree, and its session", async ({ giga, repo, world }) => {
  repo.commit({ ".gitignore": "built\n" });
  await define(world, {
    "workflows/ship": `permissions: full
steps:
  - { id: build, run: touch built }
  - { id: ask, approval: Ship it? }
  - { id: ship, run: test -f built }`,
  });
  const { id } = await giga.json(["workflow", "run", "ship", "--detach"]);
  const request = await nextRequest(world);
  const cleaned = async () => (await giga.json(["clean", "--older-than", "0", "--yes"])).items.length;

  expect(await cleaned()).toBe(0);
  expect((await giga.failing.json(["session", "delete", request.sessionId, "--yes"])).error.code).toBe("session_busy");

  await giga.json(["approve", request.id]);
  expect((await giga.json(["workflow", "wait", id])).status).toBe("succeeded");
  expect(await cleaned()).toBe(1);
});

test("a schedule is still listed once the session of its run is deleted", async ({ giga, world }) => {
  await define(world, { "schedules/daily": 'cron: "0 3 * * *"\nagent: echo\nprompt: hi' });
  await giga.json(["schedule", "run", "daily"]);
  const history = async () => (await giga.json(["schedule", "list"])).items[0].history;
  await expect.poll(history).toMatchObject([{ status: "succeeded" }]);

  await giga.json(["session", "delete", "--yes", (await giga.json(["session", "list"])).items[0].id]);

  expect(await history()).toMatchObject([{ status: null }]);
});

test("a workflow's inputs and output go with its session", async ({ giga, world }) => {
  await define(world, {
    "workflows/say": `permissions: full
inputs: { word: {} }
steps:
  - { id: say, run: [echo, "{{inputs.word}}"] }`,
  });
  const { sessionId } = await giga.json(["workflow", "run", "say", "--input", "word=quince"]);
  const holders = () => spawnSync("grep", ["-rl", "quince", world.data], { encoding: "utf8" }).stdout;
  expect(holders()).toContain("runtime.sqlite");

  await giga.json(["session", "delete", sessionId, "--yes"]);

  expect([holders(), (await giga.json(["workflow", "history"])).items]).toEqual(["", []]);
});
