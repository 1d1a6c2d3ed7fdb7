import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { listenOn } from "../support/gateway.ts";

const add = ({ giga, model }, ...flags) =>
  giga.json([
    "provider",
    "add",
    "work",
    "--protocol",
    "anthropic",
    "--base-url",
    model.url,
    "--model",
    "scripted",
    ...flags,
  ]);

test("direct chat talks to a provider, remembers, and is priced from its prices", async ({ giga, world }) => {
  await add(world, "--price", "scripted=1000,2000");

  const first = await giga.run("direct-chat", "the password is plum\n@say hello", "--provider", "work");
  const second = await giga.run("direct-chat", "@recall", "--continue");

  expect([first.text, first.usage.costUsd]).toEqual([
    "hello",
    (first.usage.inputTokens + 2 * first.usage.outputTokens) / 1000,
  ]);
  expect([second.text.includes("plum"), second.settings.provider]).toEqual([true, "work"]);
  expect((await giga.failing.run("direct-chat", "@fail 429", "--continue")).error.code).toBe("rate_limited");
});

test("a setting that cannot work is refused before the run", async ({ giga, world }) => {
  await add(world, "--key-env", "ABSENT_KEY");
  const code = async (...args) => (await giga.failing.run(...args)).error.code;

  expect(await code("claude", "hi", "--provider", "work")).toBe("secret_unavailable");
  expect(await code("claude", "hi", "--provider", "other")).toBe("unknown_provider");
  for (const args of [
    ["direct-chat", "hi"],
    ["test", "hi", "--provider", "work"],
    ["claude", "hi", "--max-tokens", "5"],
    ["claude", "hi", "--provider", "work", "--max-cost", "1"],
  ]) {
    expect(await code(...args)).toBe("unsupported_setting");
  }
  expect(
    (await add({ ...world, giga: giga.failing }, "--key-env", "sk-pasted-by-mistake")).error.message,
  ).not.toContain("sk-pasted");
  expect((await giga.json(["session", "list"])).items).toEqual([]);
});

test("a budget stops a run, and the run's key works no longer than the run", async ({ giga, world }) => {
  await add(world);
  const routed = ["--provider", "work", "--permissions", "full"];

  const stopped = await giga.failing.run(
    "claude",
    "@shell true\n@shell touch late.txt",
    ...routed,
    "--max-tokens",
    "100",
  );
  const run = await giga.run("claude", "@shell echo $ANTHROPIC_AUTH_TOKEN$GIGALOOM_RUN_TOKEN > key.txt", ...routed);

  expect([stopped.exit, stopped.error.code, stopped.changedFiles]).toEqual([20, "budget_exceeded", []]);
  const { url, key } = await giga.json(["gateway", "info"]);
  const models = (bearer, more = {}) =>
    fetch(`${url}/v1/models`, { headers: { authorization: `Bearer ${bearer}`, ...more } });
  expect((await models(world.worktreeOf(run).read("key.txt").trim().slice(-64))).status).toBe(401);
  expect((await (await models(key)).json()).data).toMatchObject([{ id: "work/scripted" }]);
  expect((await models(key, { origin: "http://example.test" })).status).toBe(403);
});

test("a key file is read as people save it, and a provider is tested without calling a model", async ({
  giga,
  repo,
}) => {
  const url = await listenOn(({ headers }, response) =>
    response.writeHead(headers.authorization === "Bearer made-up" ? 200 : 401).end('{"data":[{"id":"m"}]}'),
  );
  const testWith = async (content, command = giga) => {
    repo.write("key.txt", content);
    await giga.json(["provider", "add", "p", "--protocol", "openai-chat", "--base-url", url, "--key-file", "key.txt"]);
    return command.json(["provider", "test", "p"]);
  };

  expect((await testWith("\ufeffmade-up \r\n")).items).toEqual(["m"]);
  expect([
    (await testWith("wrong", giga.failing)).error.code,
    (await testWith("two\nlines", giga.failing)).error.code,
  ]).toEqual(["provider_unauthorized", "secret_unavailable"]);
});

test("a provider that refuses a run's key, or answers 200 with an error, is named as the cause", async ({ giga }) => {
  const url = await listenOn(({ method }, response) =>
    response.writeHead(method === "GET" ? 200 : 401).end('{"error":{"message":"No such key"}}'),
  );
  await giga.json(["provider", "add", "p", "--protocol", "openai-chat", "--base-url", url, "--model", "m"]);

  expect((await giga.failing.json(["provider", "test", "p"])).error.message).toMatch(/^p answered .*No such key/);
  expect((await giga.failing.run("claude", "Hello", "--provider", "p")).error).toMatchObject({
    code: "provider_unauthorized",
    remedy: expect.stringContaining("giga provider test p"),
  });
});

test("a Claude Code that is too old for our flags is named, with the remedy", async ({ giga, repo, world }) => {
  repo.write(
    "old/claude",
    `#!/bin/sh\necho "error: option '--permission-mode <mode>' argument 'manual' is invalid." >&2\nexit 1\n`,
  );
  chmodSync(join(repo.path, "old/claude"), 0o755);

  const { error } = await giga.failing.json(["run", "Hello", "--agent", "claude"], {
    env: { PATH: `${repo.path}/old:${world.env.PATH}` },
  });

  expect(error).toMatchObject({ message: expect.stringContaining("2.1.200"), remedy: "Run `claude update`." });
});

test("an account is a separate login made by the vendor's command, and a session stays with it", async ({
  giga,
  world,
}) => {
  const statuses = async () =>
    (await giga.json(["account", "list", "codex"])).items.map(({ name, status }) => [name, status]);
  const settings = readFileSync(join(world.home, ".codex", "config.toml"), "utf8");
  writeFile(
    join(world.data, "accounts", "codex", "work", "config.toml"),
    settings.replace('env_key = "SCRIPTED_API_KEY"', "requires_openai_auth = true"),
  );
  expect(await statuses()).toEqual([
    [null, "ready"],
    ["work", "signed-out"],
  ]);

  expect(
    (await giga.exec(["account", "login", "codex", "work", "--", "--with-api-key"], { input: "made-up" })).code,
  ).toBe(0);
  await giga.run("codex", "hi", "--account", "work");

  expect((await giga.json(["run", "more", "--continue"])).settings.account).toBe("work");
  expect((await giga.failing.json(["run", "more", "--continue", "--account", "other"])).exit).toBe(50);
  expect(existsSync(join(world.home, ".codex", "auth.json"))).toBe(false);
  await giga.exec(["account", "logout", "codex", "work"]);
  expect((await statuses())[1]).toEqual(["work", "signed-out"]);
});
