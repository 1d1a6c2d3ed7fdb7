import { expect, onTestFinished } from "vitest";
import { REAL_AGENTS } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { UPSTREAM_PROTOCOLS } from "../support/gateway.ts";
import { GIGACHAT_KEY, startGigaChat } from "../support/model/gigachat.ts";
import { startScriptedModel } from "../support/model/server.ts";

test.for(REAL_AGENTS)(
  "%s completes a tool-calling turn on each protocol, without seeing the key",
  async (agent, { giga, world }) => {
    const gigachat = await startGigaChat();
    const upstream = await startScriptedModel();
    onTestFinished(upstream.close);
    const env = { WORK_KEY: GIGACHAT_KEY };

    for (const protocol of UPSTREAM_PROTOCOLS) {
      await giga.json([
        "provider",
        "add",
        protocol,
        "--protocol",
        protocol,
        "--base-url",
        protocol === "gigachat" ? gigachat.url : upstream.url,
        "--key-env",
        "WORK_KEY",
      ]);
      const prompt = '@think first\n@shell echo "[$WORK_KEY]" > seen.txt\n@say finished';
      const run = await giga.json(
        [
          "run",
          prompt,
          "--agent",
          agent,
          "--provider",
          protocol,
          "--model",
          "vendor/scripted:7b",
          "--permissions",
          "full",
        ],
        { env },
      );

      expect(run, protocol).toMatchObject({ error: null, text: "finished", usage: { costUsd: null } });
      expect([world.worktreeOf(run).read("seen.txt"), run.usage.inputTokens > 0]).toEqual(["[]\n", true]);
    }
    expect([gigachat.refusals, world.model.requests.filter(({ body }) => body.tools)]).toEqual([[], []]);
  },
);

test.for([
  ["codex", "exec", "@say routed"],
  ["claude", "--print", " @say routed"],
  ["gemini", "--skip-trust", "--prompt", "hello"],
  ["opencode", "run", "hello"],
])("%s's own command runs on a provider", async (args, { giga, world }) => {
  const upstream = await startScriptedModel();
  onTestFinished(upstream.close);
  await giga.json(["provider", "add", "work", "--protocol", "anthropic", "--base-url", upstream.url]);

  const { code, stdout, stderr } = await giga.exec(["--provider", "work", "--model=m", ...args]);

  expect([code, stdout], stderr).toEqual([0, expect.stringMatching(/routed|ok/)]);
  expect([upstream.requests.at(-1)?.body.model, world.model.requests.filter(({ body }) => body.tools)]).toEqual([
    "m",
    [],
  ]);
});
