import { join } from "node:path";
import { expect, test } from "vitest";
import { withDirectLoopback } from "../../src/core/network-settings.ts";
import { secretsIn } from "../../src/core/redaction.ts";
import { tokensOf } from "../../src/harnesses/acp/usage.ts";
import { policyFlags } from "../../src/harnesses/builtins/gemini/policy.ts";
import { readServers } from "../../src/tools/mcp/importing.ts";
import { writeFile } from "../support/agents.ts";
import { temporaryFolder } from "../support/storage.ts";

test("an ordinary word is no secret, and anything less plain is", () => {
  const words = { POSTGRES_PASSWORD: "postgres", A_KEY: "Development", DB: "postgres://postgres:password@db/app" };
  const secrets = { A_KEY: "postgres1", B_KEY: "xkqzjwpf", C_KEY: "correcthorsebattery", D_KEY: "aBcaDeFo" };

  expect([secretsIn(words), secretsIn(secrets)]).toEqual([[], Object.values(secrets)]);
});

test.for([
  [{}, undefined],
  [{ http_proxy: "proxy:3128" }, "localhost,127.0.0.1"],
  [{ HTTPS_PROXY: "proxy:3128", no_proxy: ".corp, localhost" }, ".corp,localhost,127.0.0.1"],
  [{ ALL_PROXY: "proxy:3128", NO_PROXY: "*" }, "*"],
])("with %j, a program goes straight to %s", ([env, direct]) => {
  const { NO_PROXY, no_proxy } = withDirectLoopback(env);

  expect([NO_PROXY, no_proxy]).toEqual([direct, direct]);
});

test.for([
  ["counts everything apart", 1000 + 100 + 900 + 30, false, [1900, 130]],
  ["includes everything", 1000 + 100, false, [1000, 100]],
  ["leaves reasoning out of its total too", 1000 + 100, true, [1000, 130]],
  ["counts only the cache apart", 1000 + 100 + 900, false, [1900, 100]],
])("the tokens of an agent that %s", ([, totalTokens, countsThoughtsApart, [inputTokens, outputTokens]]) => {
  const parts = { inputTokens: 1000, outputTokens: 100, cachedReadTokens: 800, cachedWriteTokens: 100 };

  expect(tokensOf({ ...parts, thoughtTokens: 30, totalTokens }, { countsThoughtsApart })).toEqual({
    inputTokens,
    outputTokens,
    cachedTokens: 800,
  });
});

test("beside a system policy, Gemini CLI gets our rules as the user's, unless that policy allows something", () => {
  const system = temporaryFolder();
  const flag = () => policyFlags({ scratch: temporaryFolder() }, system)[0];
  const addRule = (decision) =>
    writeFile(join(system, "policies", `${decision}.toml`), `[[rule]]\ntoolName = "x"\ndecision = "${decision}"\n`);

  expect(flag()).toBe("--admin-policy");
  addRule("deny");
  expect(flag()).toBe("--policy");
  addRule("allow");
  expect(flag).toThrow(/allow\.toml may let Gemini CLI use tools without asking/);
});

test("an imported MCP server keeps its start time, and names the settings that have no effect", () => {
  const path = join(temporaryFolder(), "config.toml");
  writeFile(
    path,
    '[mcp_servers.a]\ncommand = "a"\nstartup_timeout_sec = 120\ntool_timeout_sec = 5\n[mcp_servers.b]\ncommand = "b"\ndisabled = true',
  );

  expect(readServers(path, "/")).toMatchObject([
    { server: { startSeconds: 120 }, ignored: ["tool_timeout_sec"] },
    { skipped: "disabled is true there" },
  ]);
});
