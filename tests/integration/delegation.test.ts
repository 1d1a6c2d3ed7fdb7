import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import { createClient } from "../../src/cli/client.ts";
import { readTextIfPresent } from "../../src/core/files.ts";
import { test } from "../support/fixtures.ts";
import { GIGA } from "../support/world.ts";

/** A run that waits, and the API as its agent has it. */
async function insideRun({ giga, home }, start) {
  const file = join(home, randomUUID());
  const run = await start(`@sneak echo $GIGALOOM_RUN_TOKEN > ${file}\n@stream 6000 100`);
  await expect.poll(() => readTextIfPresent(file)).toMatch(/\n/);
  return { run, ...createClient({ url: (await giga.api()).url, token: readTextIfPresent(file).trim() }) };
}

test("an agent starts and messages sessions within its own permissions and the depth limit, and approves nothing", async ({
  giga,
  world,
}) => {
  world.configure('permissions = "full"', "delegation_depth = 1");
  const stranger = await giga.run("echo", "mine");
  const parent = await insideRun(world, (prompt) => giga.detach("test", prompt, "--permissions", "ask"));
  const start = (body, from = parent) => from.call("POST /api/delegations", { body });
  const tell = (id, text) => parent.call("POST /api/delegations/{id}/messages", { id, body: { text } });

  await expect(start({ prompt: "hi", permissions: "workspace" })).rejects.toThrow("can give no more");
  await expect(start({ prompt: "hi", checks: ["true"] })).rejects.toThrow("checks");
  await expect(tell(stranger.sessionId, "hi")).rejects.toThrow("only the sessions that it started");
  expect((await parent.call("GET /api/delegations/{id}", { id: stranger.sessionId, query: {} })).run.text).toBe("mine");

  const child = await start({ prompt: "@shell touch a" });
  const { id } = await giga.request(child);
  await expect(parent.call("POST /api/inbox/{id}/approve", { id, body: {} })).rejects.toMatchObject({
    code: "forbidden",
  });
  await giga.json(["deny", id]);
  await giga.wait(child);
  const nested = await insideRun(world, (prompt) => tell(child.sessionId, prompt));
  expect(nested.run.settings).toMatchObject({
    permissions: "ask",
    startedBy: { sessionId: parent.run.sessionId, depth: 1 },
  });
  await expect(start({ prompt: "hi" }, nested)).rejects.toThrow("may nest 1 deep");
});

test("a task that an agent proposes waits for a person, and the agent can do nothing else to the backlog", async ({
  giga,
  repo,
  world,
}) => {
  const agent = await insideRun(world, (prompt) => giga.detach("test", prompt, "--permissions", "full"));
  const place = { cwd: repo.path };

  const { id } = await agent.call("POST /api/task-proposals", { body: { ...place, prompt: "Add a test" } });

  for (const route of ["POST /api/tasks/{id}/approve", "POST /api/backlog/start", "POST /api/backlog/accept"]) {
    await expect(agent.call(route, { id, body: place })).rejects.toMatchObject({ code: "forbidden" });
  }
  const { items } = await giga.json(["task", "start", "--permissions", "full"]);
  expect(items).toMatchObject([{ status: "waiting", waitsFor: { sessionId: agent.run.sessionId }, sessionId: null }]);
  expect((await giga.json(["task", "approve", id])).status).toBe("todo");
});

test("a real agent starts a session through GigaLoom's own MCP server, and reads its answer", async ({
  giga,
  world,
}) => {
  await giga.run(
    "claude",
    '@tool start_session {"prompt":"a quince","agent":"echo"}',
    "--mcp",
    "gigaloom",
    "--permissions",
    "full",
  );
  const child = (await giga.json(["ps", "--all"])).items.find(({ agent }) => agent === "echo");

  await giga.run(
    "claude",
    `@tool read_session {"sessionId":"${child.sessionId}","waitSeconds":60}`,
    "--mcp",
    "gigaloom",
    "--permissions",
    "full",
  );

  expect(child.settings.startedBy.depth).toBe(1);
  expect(JSON.stringify(world.model.requests.at(-1))).toContain('succeeded\\",\\"text\\":\\"a quince');
});

test("outside a run, the server's sessions get the permissions that it was started with", async ({ giga }) => {
  const call = async (tool, given) =>
    JSON.parse((await giga.json(["mcp", "call", "self", tool, JSON.stringify(given)])).content[0].text);
  await giga.json([
    "mcp",
    "add",
    "self",
    "--env",
    "GIGALOOM_DATA_DIR",
    "--",
    "env",
    "-u",
    "GIGALOOM_PROCESS",
    process.execPath,
    GIGA,
    "mcp",
    "serve",
    "--permissions",
    "ask",
  ]);

  const { sessionId } = await call("start_session", { prompt: "hi", agent: "echo", permissions: "full" });

  expect((await giga.json(["show", sessionId])).settings.permissions).toBe("ask");
  expect((await giga.json(["mcp", "probe", "self"])).tools.map(({ name }) => name)).toEqual([
    "start_session",
    "read_session",
    "message_session",
    "read_landings",
    "list_tasks",
    "propose_task",
  ]);
  expect((await call("read_landings", {})).items).toEqual([]);
  expect(await call("propose_task", { prompt: "Add a test" })).toEqual({ id: "add-a-test", status: "waiting" });
  expect(await call("list_tasks", {})).toMatchObject([{ id: "add-a-test" }]);
});
