import { expect, onTestFinished } from "vitest";
import { REAL_AGENTS } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { UPSTREAM_PROTOCOLS } from "../support/gateway.ts";
import { GIGACHAT_KEY, startGigaChat } from "../support/model/gigachat.ts";
import { startScriptedModel } from "../support/model/server.ts";

// The scripted model refuses what each of these refuses.
const MODELS = {
  "openai-chat": ["gemini-3-pro", "anthropic/claude-sonnet-5", "devstral:24b"],
  "openai-responses": ["gpt-5.2"],
  anthropic: ["claude-opus-5-5", "claude-haiku-4-5"],
  gemini: ["gemini-3-pro"],
  gigachat: ["vendor/scripted:7b"],
};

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
      // What sets the models apart is the gateway's work, so the agents that start slowly try one of each.
      const models = MODELS[protocol].slice(0, ["gemini", "opencode"].includes(agent) ? 1 : undefined);
      for (const model of models) {
        const flags = ["--provider", protocol, "--model", model, "--permissions", "full"];
        const run = await giga.json(["run", prompt, "--agent", agent, ...flags], { env });

        expect(run, `${protocol} ${model}`).toMatchObject({ error: null, text: "finished", usage: { costUsd: null } });
        expect([world.worktreeOf(run).read("seen.txt"), run.usage.inputTokens > 0]).toEqual(["[]\n", true]);
      }
    }
    expect([gigachat.refusals, world.model.requests.filter(({ body }) => body.tools)]).toEqual([[], []]);
    expect(upstream.requests.flatMap(({ refusal }) => refusal ?? [])).toEqual([]);
  },
);

test.for(REAL_AGENTS)("over ten turns, %s reads most of its input from Anthropic's cache", async (agent, { giga }) => {
  const upstream = await startScriptedModel();
  onTestFinished(upstream.close);
  await giga.json(["provider", "add", "work", "--protocol", "anthropic", "--base-url", upstream.url]);
  const flags = ["--provider", "work", "--model", "claude-sonnet-5", "--permissions", "full"];
  const { sessionId } = await giga.run(agent, "@think first\n@shell seq 300", ...flags);

  let input = 0;
  let cached = 0;
  for (let turn = 2; turn <= 10; turn++) {
    const { usage } = await giga.run(agent, `@think again\n@shell seq ${turn} 300`, "--session", sessionId);
    input += usage.inputTokens;
    cached += usage.cachedTokens;
  }

  console.info(`${agent}: ${((100 * cached) / input).toFixed(1)}% from the cache`);
  expect(cached / input).toBeGreaterThanOrEqual(0.8);
});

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
