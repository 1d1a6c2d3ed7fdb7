import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { agentEnvironment, MADE_UP_KEY, quickAgentsPath, REAL_AGENTS } from "../support/agents.ts";
import { PROXY_PASSWORD, serveGit, startCompanyNetwork } from "../support/company-network.ts";
import { test as base } from "../support/fixtures.ts";
import { EVERYTHING, serveOverHttp } from "../support/mcp.ts";
import { filesUnder } from "../support/packages.ts";
import { addRemote } from "../support/remotes.ts";
import { listen, startSite } from "../support/sites.ts";

/** An ordinary user, whose agents reach their model only through the company's proxy. */
const test = base.extend({
  async network({ world }, use) {
    const network = await startCompanyNetwork(world.root);
    const model = network.publish("model", world.model.url);
    Object.assign(world.env, agentEnvironment(world.home, model), network.env);
    world.dropPrivileges();
    await use({ ...network, model });
  },
});

test.for(REAL_AGENTS)(
  "%s works on its own login, through the gateway, and in the sandbox",
  async (agent, { giga, world, network }) => {
    await giga.json(["mcp", "add", "remote", "--url", network.publish("tools", await serveOverHttp())]);
    await giga.json(["provider", "add", "work", "--protocol", "anthropic", "--base-url", network.model]);
    const prompt = '@tool echo {"message":"plum"}\n@say finished';
    const ways = [
      ["--permissions", "full"],
      ["--permissions", "full", "--provider", "work", "--model", "claude-sonnet-5"],
      ["--permissions", "sandbox", "--no-input"],
    ];
    await giga.json(["mcp", "tool", "remote", "echo", "allow"]);

    for (const flags of ways) {
      const run = await giga.run(agent, prompt, "--mcp", "remote", "--timeout", "60", ...flags);
      const sent = JSON.stringify(world.model.requests.splice(0));
      expect([run.text, sent.includes("Echo: plum")], flags.join(" ")).toEqual(["finished", true]);
    }

    expect(network.refused.filter((address) => /127\.0\.0\.1|localhost/.test(address))).toEqual([]);
    const stored = JSON.stringify(filesUnder(join(world.data, "sessions")));
    for (const secret of [PROXY_PASSWORD, encodeURIComponent(PROXY_PASSWORD)]) expect(stored).not.toContain(secret);
  },
);

test("a local MCP server, a catalog, the webhook, traces, a push and a sandboxed command get through", async ({
  giga,
  repo,
  world,
  network,
}) => {
  const posts = {};
  const receiver = await listen(async (request, response) => {
    posts[request.url] = await text(request);
    response.end();
  });
  const hooks = network.publish("hooks", receiver);
  world.configure(`webhook = "${hooks}/inbox"\ntraces = "${hooks}/traces"`);
  const server = { name: "com.example/quince", description: "Quince", version: "1.0.0" };
  const remotes = [{ type: "streamable-http", url: "https://tools.corp.test/mcp" }];
  const site = await startSite({ "/v0.1/servers": { servers: [{ server: { ...server, remotes } }] }, "/a": "medlar" });
  const catalog = network.publish("catalog", site.url);
  const origin = addRemote(world);
  repo.git(
    "remote",
    "set-url",
    "origin",
    `${network.publish("git", await serveGit(world.root, world.home))}/origin.git`,
  );
  appendFileSync(join(world.home, ".gitconfig"), `[http]\n\tsslCAInfo = ${network.authority}\n`);
  await giga.json(["service", "start"]);

  await giga.json(["mcp", "add", "local", "--", ...EVERYTHING]);
  const seen = JSON.parse((await giga.json(["mcp", "call", "local", "get-env"])).content[0].text);
  expect(seen).toMatchObject({ NODE_EXTRA_CA_CERTS: network.authority, NO_PROXY: "localhost,127.0.0.1" });
  expect([seen.HTTPS_PROXY.endsWith(network.address), seen.ANTHROPIC_API_KEY]).toEqual([true, undefined]);
  expect(seen.HTTPS_PROXY).not.toContain(encodeURIComponent(PROXY_PASSWORD));

  await giga.json(["integration", "source", "add", "corp", catalog, "--format", "mcp-registry"]);
  expect((await giga.json(["integration", "search", "quince"])).items).toMatchObject([{ name: "quince" }]);

  await giga.json(["rule", "add", "allow", "network", "catalog.corp.test:443"]);
  const fetching = `@shell curl -sS --cacert "$NODE_EXTRA_CA_CERTS" ${catalog}/a > fetched.txt`;
  const run = await giga.run("claude", fetching, "--permissions", "sandbox", "--no-input");
  expect(readFileSync(join(run.workspace, "fetched.txt"), "utf8")).toBe("medlar");

  await giga.exec(["diff"]);
  await giga.json(["commit", "-m", "Fetch", "--yes"]);
  await giga.json(["push", "--yes"]);
  expect(origin.git("show", `${run.branch}:fetched.txt`)).toBe("medlar");
  await expect.poll(() => posts).toEqual({ "/inbox": expect.stringContaining(run.id), "/traces": expect.any(String) });
});

test("the doctor names a wrong password, an unknown authority and a proxy that is down", async ({
  giga,
  world,
  network,
}) => {
  await giga.json(["provider", "add", "work", "--protocol", "anthropic", "--base-url", network.model]);
  async function problemsWith(changes) {
    const env = { PATH: quickAgentsPath(world.root), ...changes };
    const { items } = await giga.json(["doctor", "--fail-on", "never"], { env });
    const problems = items.filter(({ level, subject }) => level !== "ok" && /network|provider|CA_CERTS/.test(subject));
    expect(JSON.stringify(items)).not.toMatch(new RegExp(`wrong-pa55|${MADE_UP_KEY}`));
    return Object.fromEntries(problems.map(({ subject, message, remedy }) => [subject, `${message} ${remedy}`]));
  }
  const saying = (words: string) => ({
    network: expect.stringContaining(words),
    "provider work": expect.stringContaining(words),
  });

  expect(await problemsWith({})).toEqual({});
  expect(await problemsWith({ HTTPS_PROXY: `http://staff:wrong-pa55@${network.address}` })).toEqual(
    saying("the proxy wants a valid user name and password"),
  );
  expect(await problemsWith({ NODE_EXTRA_CA_CERTS: join(world.root, "missing.pem") })).toEqual({
    ...saying("an authority that is not trusted"),
    NODE_EXTRA_CA_CERTS: expect.stringContaining("missing.pem gives no certificate"),
  });
  expect(await problemsWith({ HTTPS_PROXY: "http://staff:wrong-pa55#@proxy" })).toEqual(
    saying("HTTPS_PROXY is not an address"),
  );
  await network.stop();
  expect((await problemsWith({ HTTPS_PROXY: network.address })).network).toContain(`proxy at ${network.address}`);
});
