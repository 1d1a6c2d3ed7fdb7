import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { EVERYTHING, serveOverHttp, startOAuthServer } from "../support/mcp.ts";
import { longCommand, pidsWith } from "../support/processes.ts";

const SECRET = "made-up-docs-token";

test("a server is probed and called with the variables that it was given, and no others", async ({ giga, world }) => {
  const env = { DOCS_TOKEN: SECRET, UNRELATED: "1" };
  await giga.json(["mcp", "add", "all", "--env", "DOCS_TOKEN", "--", ...EVERYTHING]);

  const { tools, prompts, resources } = await giga.json(["mcp", "probe", "all"], { env });
  const seen = JSON.parse((await giga.json(["mcp", "call", "all", "get-env"], { env })).content[0].text);

  expect(tools.map(({ name }) => name)).toContain("echo");
  expect([prompts.length > 0, resources.length > 0]).toEqual([true, true]);
  expect([seen.DOCS_TOKEN, seen.UNRELATED]).toEqual(["[redacted]", undefined]);
  expect(readFileSync(join(world.data, "mcp.json"), "utf8")).not.toContain(SECRET);
  expect((await giga.failing.json(["run", "hi", "--agent", "codex", "--mcp", "all"])).error.code).toBe(
    "secret_unavailable",
  );
});

test("a secret that is written out is refused", async ({ giga }) => {
  const attempts = [
    ["--env", `API_KEY=${SECRET}`, "--", "server"],
    ["--", "server", "--api-key", SECRET],
    ["--url", `http://127.0.0.1:9/mcp?token=${SECRET}`],
    ["--url", "http://127.0.0.1:9/mcp", "--header", `Authorization: Bearer ${SECRET}`],
  ];

  for (const words of attempts)
    expect((await giga.failing.exec(["mcp", "add", "docs", ...words])).stderr).toContain("has a secret written out");
  expect((await giga.json(["mcp", "list"])).items).toEqual([]);
});

test("a server that is missing, crashes or hangs is named, and is not left running", async ({ giga, world }) => {
  const { command, marker } = longCommand();
  await giga.json(["mcp", "add", "missing", "--", "no-such-program"]);
  await giga.json(["mcp", "add", "crashes", "--", "sh", "-c", "echo no database >&2"]);
  await giga.json(["mcp", "add", "hangs", "--", "sh", "-c", command]);
  const problem = async (name) => (await giga.failing.json(["mcp", "probe", name])).error.message;

  expect(await problem("missing")).toContain("no-such-program");
  expect(await problem("crashes")).toContain("no database");
  world.configure("", "start_seconds = 2");
  expect(await problem("hangs")).toContain("did not answer within 2 s");
  expect(pidsWith(marker)).toEqual([]);
});

test("import reads each agent's format, leaves secrets behind, and goes on past a faulty entry or file", async ({
  giga,
  world,
}) => {
  const put = (path, text) => writeFile(join(world.home, path), text);
  put(
    ".codex/config.toml",
    '[mcp_servers.My_Docs]\nurl = "http://127.0.0.1:9/"\nbearer_token_env_var = "T"\ndisabled_tools = ["drop"]\n',
  );
  put(
    ".claude/.claude.json",
    JSON.stringify({ mcpServers: { bad: { args: [] }, db: { command: "db", env: { DB_PASSWORD: SECRET } } } }),
  );
  put(".gemini/settings.json", '\ufeff{\r\n// mine\r\n"mcpServers": {"g": {"command": "g", "args": ["$PORT"],}}}');
  put(".config/opencode/opencode.json", '{"mcp": {"o": {"type": "local", "command": ["o", "{env:X}"]}}}');
  put(".config/opencode/opencode.jsonc", "{\n“mcp”: {}}");

  const { items } = await giga.json(["mcp", "import"]);

  expect(items).toMatchObject([
    { server: { name: "my-docs", headers: { Authorization: `Bearer \${T}` }, tools: { drop: "deny" } } },
    { name: "bad", skipped: "needs a command or a URL, and not both" },
    { server: { env: { DB_PASSWORD: `\${DB_PASSWORD}` } }, variables: ["DB_PASSWORD"] },
    { server: { command: ["g", `\${PORT}`] } },
    { server: { command: ["o", `\${X}`] } },
    { skipped: expect.stringContaining("opencode.jsonc:2: this is not JSON") },
  ]);
  expect((await giga.json(["mcp", "list"])).items).toHaveLength(4);
  expect((await giga.json(["mcp", "import"])).items.filter(({ skipped }) => !skipped)).toEqual([]);
});

test("a scaffolded server works as it is written", async ({ giga }) => {
  const { folder } = await giga.json(["mcp", "new", "mine"]);
  symlinkSync(join(import.meta.dirname, "../../node_modules"), join(folder, "node_modules"));
  await giga.json(["mcp", "add", "mine", "--", "node", "./mine/server.js"]);

  expect((await giga.json(["mcp", "call", "mine", "count-words", '{"text":"a b c"}'])).content[0].text).toBe("3");
});

test("a server is reached over SSE, and a secret is read from a file", async ({ giga, world }) => {
  writeFile(join(world.home, "key"), `${SECRET}\n`);
  await giga.json(["mcp", "add", "old", "--sse", "--url", await serveOverHttp("sse")]);
  await giga.json(["mcp", "add", "all", "--env", `KEY=\${file:${world.home}/key}`, "--", ...EVERYTHING]);

  expect((await giga.json(["mcp", "call", "old", "echo", '{"message":"hi"}'])).content[0].text).toBe("Echo: hi");
  expect(JSON.parse((await giga.json(["mcp", "call", "all", "get-env"])).content[0].text).KEY).toBe("[redacted]");
});

test("a server that wants OAuth is signed in to, its token is renewed, and logout forgets it", async ({ giga }) => {
  const server = await startOAuthServer();
  await giga.json(["mcp", "add", "private", "--url", server.url]);
  const probe = (command = giga) => command.json(["mcp", "probe", "private"]);
  expect((await probe(giga.failing)).error).toMatchObject({
    code: "mcp_signed_out",
    remedy: expect.stringContaining("giga mcp login private"),
  });

  const login = giga.start(["mcp", "login", "private", "--no-open"]);
  await expect.poll(() => login.output.stderr).toContain("\n");
  expect(await (await fetch(/http\S+/.exec(login.output.stderr)[0])).text()).toContain("Signed in to private");
  expect([(await login.done).code, (await probe()).server]).toEqual([0, "private 1"]);

  server.expire();
  expect([(await probe()).server, server.grants]).toEqual(["private 1", ["authorization_code", "refresh_token"]]);
  await giga.json(["mcp", "logout", "private"]);
  expect((await probe(giga.failing)).exit).toBe(10);
});
