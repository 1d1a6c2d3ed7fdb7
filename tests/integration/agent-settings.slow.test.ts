import { appendFileSync, chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { MADE_UP_KEY, REAL_AGENTS, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { listen, startSite } from "../support/sites.ts";

const FULL = ["--permissions", "full"];
const lastRequest = ({ model }) => JSON.stringify(model.requests.findLast(({ body }) => body.tools)?.body);

async function addProvider({ giga, model }) {
  await giga.json(["provider", "add", "work", "--protocol", "openai-chat", "--base-url", model.url, "--model", "m"]);
  return ["--provider", "work"];
}

test("Gemini CLI goes through the gateway although its user signs in with Google, and resumes there", async ({
  giga,
  repo,
  world,
}) => {
  const path = join(world.home, ".gemini/settings.json");
  const settings = readFileSync(path, "utf8").replace("gemini-api-key", "oauth-personal");
  writeFile(path, settings);
  world.dropPrivileges();
  const routed = await addProvider(world);

  await giga.run("gemini", "the password is plum", ...routed);
  await giga.exec(["service", "stop"]);
  const again = await giga.run("gemini", "@recall", "--continue");

  expect(again.text).toContain("plum");
  expect(await giga.notices(again.id)).not.toContain("history_carried_over");
  expect((await giga.run("gemini", "@say inside", ...routed, "--permissions", "sandbox")).text).toBe("inside");
  expect(readFileSync(path, "utf8")).toBe(settings);

  repo.commit({ ".gemini/settings.json": settings });
  await giga.json(["project", "trust", "--yes"]);
  expect((await giga.failing.run("gemini", "hello", ...routed)).error.message).toContain("sign in with oauth-personal");
});

test("Gemini CLI finds the key in its own .env in a project that is not trusted", async ({ giga, repo, world }) => {
  writeFile(join(world.home, ".gemini/.env"), `GEMINI_API_KEY="${MADE_UP_KEY}"\r\n`);
  repo.commit({ ".gemini/settings.json": "{}" });

  const run = await giga.json(["run", "@say in", "--agent", "gemini"], { env: { GEMINI_API_KEY: undefined } });

  expect([run.text, await giga.notices(run.id)]).toEqual(["in", ["agent_config_ignored"]]);
});

test("a reply that Gemini's provider blocks, or that is malformed, fails the run", async ({ giga, world }) => {
  const reasons = ["SAFETY", "MALFORMED_FUNCTION_CALL"];
  let finishReason = "";
  const url = await listen((_, response) => {
    const reply = { candidates: [{ content: { role: "model", parts: [] }, finishReason }] };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(reply)}\n\n`);
  });
  const path = join(world.home, ".gemini/settings.json");
  writeFile(path, readFileSync(path, "utf8").replace('"maxAttempts": 1', '"maxAttempts": 2'));

  for (finishReason of reasons) {
    const args = ["run", "hello", "--agent", "gemini", "--model", "m"];
    const run = await giga.failing.json(args, { env: { GOOGLE_GEMINI_BASE_URL: url } });
    expect([run.exit, run.error.message]).toEqual([30, expect.stringContaining("got no usable reply")]);
  }
});

test("--account and --provider win over variables that would send Claude Code elsewhere", async ({ giga, world }) => {
  const elsewhere = await startSite();
  const env = {
    ANTHROPIC_BASE_URL: elsewhere.url,
    CLAUDE_CODE_USE_ANTHROPIC_AWS: "1",
    ANTHROPIC_AWS_BASE_URL: elsewhere.url,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const login = { ANTHROPIC_BASE_URL: world.model.url, ANTHROPIC_AUTH_TOKEN: MADE_UP_KEY };
  writeFile(join(world.data, "accounts/claude/work/settings.json"), JSON.stringify({ env: login }));

  for (const flags of [["--account", "work"], await addProvider(world)]) {
    const prompt = "@shell echo $ANTHROPIC_BASE_URL > used.txt";
    const run = await giga.json(["run", prompt, "--agent", "claude", ...flags, ...FULL], { env });
    expect(world.worktreeOf(run).read("used.txt")).not.toContain(elsewhere.url);
  }
  expect(elsewhere.asked).toEqual([]);
});

test("Codex's commands keep the caller's PATH, and its own leave to use the network only under full", async ({
  giga,
  world,
}) => {
  const site = await startSite({ "/a": "medlar" });
  const tool = join(world.root, "venv/bin/fetch-it");
  writeFile(tool, `#!/bin/sh\necho found\ncurl -s ${site.url}/a\nexit 0\n`);
  chmodSync(tool, 0o755);
  appendFileSync(join(world.home, ".codex/config.toml"), "\n[sandbox_workspace_write]\nnetwork_access = true\n");
  const env = { PATH: `${join(world.root, "venv/bin")}:${world.env.PATH}` };
  async function outcome(...flags) {
    const run = await giga.json(["run", "@shell fetch-it > out.txt", "--agent", "codex", ...flags], { env });
    return [world.worktreeOf(run).read("out.txt"), await giga.notices(run.id)];
  }

  expect(await outcome(...FULL)).toEqual(["found\nmedlar", []]);
  expect(await outcome()).toEqual(["found\n", ["agent_setting_narrowed"]]);
});

test.for(REAL_AGENTS)(
  "%s hears why it was denied, and all its requests are counted",
  async (agent, { giga, world }) => {
    const asking = await giga.detach(agent, "@shell touch a.txt", "--permissions", "ask");
    await giga.json(["deny", (await giga.request(asking)).id, "--reason", "quinces come first"]);
    expect([(await giga.wait(asking)).changedFiles, lastRequest(world)]).toEqual([
      [],
      expect.stringContaining("quinces come first"),
    ]);

    world.model.requests.length = 0;
    const { usage } = await giga.run(agent, "@shell echo one\n@shell echo two", "--continue", ...FULL);
    const sizes = world.model.requests.flatMap(({ body }) => (body.tools ? JSON.stringify(body).length / 4 : []));
    expect([sizes.length, usage.inputTokens]).toEqual([3, sizes.reduce((sum, size) => sum + Math.ceil(size), 0)]);
  },
);

test("a message that steered Codex just before a stop arrives with the next turn", async ({ giga, world }) => {
  const run = await giga.detach("codex", "@shell touch a.txt", "--permissions", "ask");
  await giga.request(run);
  await giga.json(["steer", run.id, "prefer medlars"]);
  await giga.json(["cancel", run.id]);

  await giga.run("codex", "go on", "--continue");

  expect(lastRequest(world)).toContain("prefer medlars");
});

test("another agent is given the session's attachments, also two with the same content", async ({
  giga,
  repo,
  world,
}) => {
  repo.write("one.txt", "marmalade first");
  repo.write("two.txt", "marmalade first");
  await giga.run("claude", "read these", "--attach", "one.txt", "--attach", "two.txt");

  await giga.run("codex", "go on", "--continue");

  expect(lastRequest(world).match(/(one|two)\.txt\\">\\nmarmalade first/g)).toHaveLength(2);
});
