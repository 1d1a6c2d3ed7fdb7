import { appendFileSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { expect } from "vitest";
import { sha256 } from "../../src/core/security.ts";
import { REAL_AGENTS, TEST_AGENT, writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { filesUnder, skillText, tarball, writePlugin } from "../support/packages.ts";
import { createRepository } from "../support/repository.ts";
import { startSite } from "../support/sites.ts";

const ALL = REAL_AGENTS.flatMap((agent) => ["--agent", agent]);
const change = (giga, ...args) => giga.json(["integration", ...args, "--yes"]);
const addSource = (giga, id, format, url) => giga.json(["integration", "source", "add", id, url, "--format", format]);

test("a group goes into four agents, keeps what users wrote, and undo restores the bytes", async ({ giga, world }) => {
  const read = (path) => readFileSync(join(world.home, path), "utf8");
  appendFileSync(join(world.home, ".codex/config.toml"), "\n# mine\nratio = 1.0\n");
  writeFile(
    join(world.home, ".gemini/settings.json"),
    '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"a": {} // mine\r\n\t},\r\n\t"unknown": 1.0,\r\n}',
  );
  await giga.json(["mcp", "add", "docs", "--env", "DOCS_TOKEN", "--", "docs-server"]);
  const before = filesUnder(world.home);

  const plan = await giga.json(["integration", "install", "docs", "safe-refactor", ...ALL, "--dry-run"]);
  expect([plan.changes.length, plan.notes, filesUnder(world.home)]).toEqual([
    8,
    ["docs needs these variables: DOCS_TOKEN."],
    before,
  ]);
  expect((await giga.failing.json(["integration", "install", "docs", ...ALL])).error.code).toBe(
    "confirmation_required",
  );
  expect(
    (await giga.failing.json(["integration", "install", "docs", ...ALL, "--expect", plan.digest])).error.code,
  ).toBe("stale_review");
  await giga.json(["integration", "install", "docs", "safe-refactor", ...ALL, "--expect", plan.digest]);

  expect(read(".codex/config.toml")).toMatch(
    /# mine\nratio = 1.0\n\n\[mcp_servers.docs\][^#]*env_vars = \[ "DOCS_TOKEN" \]/,
  );
  expect(read(".gemini/settings.json")).toMatch(/^\ufeff.*\/\/ mine.*"unknown": 1.0/s);
  expect(read(".config/opencode/opencode.json")).toContain("{env:DOCS_TOKEN}");
  expect(read(".claude/skills/safe-refactor/SKILL.md")).toContain("one kind of change");
  await change(giga, "undo");
  expect(filesUnder(world.home)).toEqual(before);

  await change(giga, "install", "docs", ...ALL);
  appendFileSync(join(world.home, ".codex/config.toml"), "\n# later\n[later]\nkept = true\n");
  await change(giga, "remove", "docs");
  expect(read(".gemini/settings.json")).toMatch(/\/\/ mine/);
  expect(Object.values(filesUnder(world.home)).join()).not.toContain("docs-server");
  await change(giga, "undo");
  await change(giga, "undo");
  expect(read(".codex/config.toml")).toMatch(/ratio = 1.0\s+# later\n\[later\]\nkept = true\n$/);
});

test("one agent that cannot take a package, a foreign entry or a broken file stops the whole group", async ({
  giga,
  world,
}) => {
  const plugin = writePlugin(join(world.root, "hello"));
  writeFile(join(world.home, ".claude/.claude.json"), '{"mcpServers": {"memory": {}}}');
  writeFile(join(world.home, ".config/opencode/opencode.json"), "{\n“mcp”: {}}");
  const before = filesUnder(world.home);
  const problem = async (...args) => (await change(giga.failing, "install", ...args)).error.message;

  expect(await problem(plugin, ...ALL)).toBe("opencode takes no plugins.");
  expect(await problem("playwright", "memory", "--agent", "codex", "--agent", "claude")).toContain(
    "already has mcpServers.memory",
  );
  symlinkSync(join(world.home, "elsewhere.json"), join(world.repo.path, ".mcp.json"));
  expect(await problem("playwright", "--agent", "claude", "--scope", "project")).toContain("leads out of the project");
  expect(await problem("playwright", ...ALL)).toContain("opencode.json:2: this is not JSON");
  expect(filesUnder(world.home)).toEqual(before);
});

test("a marketplace's plugin is installed for a project, disabled, enabled and updated", async ({
  giga,
  repo,
  world,
}) => {
  const market = createRepository(join(world.root, "market"), world.env, {
    ".claude-plugin/marketplace.json": JSON.stringify({
      plugins: [
        { name: "hello", source: "./hello" },
        { name: "sly", source: "../.." },
        { name: "odd", source: { source: "command" } },
        7,
      ],
    }),
  });
  const publish = (version) =>
    market.commit(filesUnder(dirname(writePlugin(join(world.root, "draft", "hello"), version))));
  const version = () =>
    repo.has(".claude/skills/hello") &&
    JSON.parse(repo.read(".claude/skills/hello/.claude-plugin/plugin.json")).version;
  const act = (...args) => change(giga, ...args, "hello", "--scope", "project").then(version);
  publish("1.0.0");
  expect((await addSource(giga, "team", "marketplace", `file://${market.path}`)).items).toMatchObject([
    { entries: 4, faults: { length: 3 } },
  ]);

  expect([await act("install", "--agent=claude"), await act("disable"), await act("enable")]).toEqual([
    "1.0.0",
    false,
    "1.0.0",
  ]);
  publish("2.0.0");
  repo.write(".claude/skills/hello/mine.md", "mine");
  expect(await act("update")).toBe("2.0.0");
  await change(giga, "undo");
  expect([version(), repo.read(".claude/skills/hello/mine.md")]).toEqual(["1.0.0", "mine"]);
});

test("a registry is read page by page, searched offline, and shown as stale when it fails", async ({ giga }) => {
  const server = (name, description = "") => ({
    server: {
      name: `com.example/${name}`,
      description,
      version: "1",
      remotes: [{ type: "streamable-http", url: "http://127.0.0.1:9/" }],
    },
  });
  const site = await startSite({
    "/v0.1/servers": {
      servers: [server("about", "Of quinces"), server("also", "Of quinces"), { server: { name: "broken" } }],
      metadata: { nextCursor: "2" },
    },
    "/v0.1/servers?limit=100&version=latest&cursor=2": { servers: [server("quince-mcp")] },
  });
  const search = (...args) => giga.json(["integration", "search", "QUINCE", "--limit", "1", ...args]);
  await addSource(giga, "mcp", "mcp-registry", site.url);
  expect(await search()).toMatchObject({
    items: [{ id: "mcp/com.example/quince-mcp", name: "quince", stale: false }],
    nextCursor: "1",
  });

  site.files["/v0.1/servers"] = "<html>";
  expect((await giga.failing.json(["integration", "sync", "mcp"])).items[0]).toMatchObject({
    entries: 4,
    problem: expect.stringContaining("JSON"),
  });
  await giga.exec(["service", "stop"]);
  expect(await search("--cursor", "1")).toMatchObject({ items: [{ name: "about", stale: true }], nextCursor: "2" });
  expect(await search("--cursor", "2")).toMatchObject({ items: [{ name: "also" }], nextCursor: null });
  await change(giga, "install", "quince");
  expect((await giga.json(["mcp", "list"])).items).toMatchObject([{ name: "quince" }]);
});

test("an agent is installed from the ACP Registry only with the right checksum and safe paths", async ({
  giga,
  world,
}) => {
  const script = `#!/bin/sh\nexec ${process.execPath} ${TEST_AGENT}\n`;
  const site = await startSite({
    "/good.tgz": tarball({ "bin/agent": script }),
    "/good.zip": Buffer.from(zipSync({ "bin/agent": Buffer.from(script) })),
    "/npm.tgz": tarball({
      "package/package.json": '{"name":"from-npm","version":"1.0.0","bin":"agent"}',
      "package/agent": script,
    }),
    "/escape.tgz": tarball({ "bin/agent": script, "../../../escaped": "x" }),
    "/escape.zip": Buffer.from(zipSync({ "../../../escaped": Buffer.from("x") })),
    "/link.tgz": tarball({ bin: { link: world.root }, "bin/escaped": "x" }),
  });
  const binary = (id, file, checksum = sha256(site.files[file])) => {
    const build = { archive: site.url + file, cmd: "./bin/agent", sha256: checksum || undefined };
    return {
      id,
      version: "1",
      distribution: { binary: { "linux-x86_64": build, "linux-aarch64": build, "darwin-aarch64": build } },
    };
  };
  const bad = [
    binary("wrong", "/good.tgz", "0".repeat(64)),
    binary("bare", "/good.tgz", ""),
    binary("tar", "/escape.tgz"),
    binary("zip", "/escape.zip"),
    binary("link", "/link.tgz"),
  ];
  const good = [
    binary("packed", "/good.tgz"),
    binary("zipped", "/good.zip"),
    { id: "from-npm", version: "1", distribution: { npx: { package: `${site.url}/npm.tgz` } } },
  ];
  site.files["/registry.json"] = { agents: [...bad, ...good] };
  await addSource(giga, "acp", "acp-registry", `${site.url}/registry.json`);

  for (const { id } of bad)
    expect((await giga.failing.json(["harness", "install", id, "--yes"])).error?.code, id).toBe("package_refused");
  expect(Object.keys(filesUnder(world.root)).filter((path) => /escaped|packages\//.test(path))).toEqual([]);
  for (const { id } of good) {
    expect((await giga.json(["harness", "install", id, "--yes"])).error).toBeUndefined();
    expect((await giga.run(id, "@say hello")).text).toBe("hello");
  }
  await change(giga, "remove", "packed");
  expect((await giga.failing.run("packed", "hi")).error.code).toBe("unknown_agent");
});

test("a team's proxy serves skills after their site has gone, and takes no writes", async ({ giga }) => {
  const text = skillText("greet", "model: large\n");
  const entry = (name, digest) => ({ name, type: "skill-md", url: "/SKILL.md", digest: `sha256:${digest}` });
  const site = await startSite({
    "/SKILL.md": text,
    "/index.json": { skills: [entry("greet", sha256(text)), entry("forged", sha256("")), {}] },
  });
  const proxy = giga.start(["skill", "proxy", `${site.url}/index.json`, "--port", "0", "--max-age", "0", "--json"]);
  await expect.poll(() => proxy.output.stdout).toContain("\n");
  const { url } = JSON.parse(proxy.output.stdout);
  await addSource(giga, "team", "skills", url);
  expect((await change(giga.failing, "install", "forged")).error.code).toBe("download_failed");
  await change(giga, "install", "greet");

  for (const path of Object.keys(site.files)) delete site.files[path];
  expect((await giga.json(["integration", "sync", "team"])).items).toMatchObject([{ entries: 2, problem: null }]);
  const { notes } = await change(giga, "install", "greet", "--agent", "codex", "--agent", "claude");

  expect(notes).toEqual([
    "gigaloom ignores these fields of greet: model.",
    "codex ignores these fields of greet: model.",
  ]);
  expect((await giga.run("echo", "hi", "--skill", "greet")).text).toContain("Say hello.");
  expect((await fetch(url, { method: "PUT" })).status).toBe(405);
});
