import { expect } from "vitest";
import { MADE_UP_KEY } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { whenPaused } from "../../support/limits.ts";

const PROMPT = "@shell echo once >> made.txt";

/** Claude Code reports its windows only for a subscription. OpenCode reports nothing, so the gateway has to. */
const SET_UP = {
  claude: { env: { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: MADE_UP_KEY }, windows: true },
  codex: { windows: true },
  gemini: {},
  opencode: { flags: ["--provider", "local", "--model", "scripted"] },
};

const addProvider = ({ giga, model }) =>
  giga.json(["provider", "add", "local", "--protocol", "openai-chat", "--base-url", `${model.url}/v1`]);

test.for(Object.keys(SET_UP))("%s waits in mid-turn until the reset, and then goes on", async (agent, { world }) => {
  const { giga, model } = world;
  const { env, flags = [], windows } = SET_UP[agent];
  await addProvider(world);
  const resetsAt = Math.round(Date.now() / 1000) + 7200;
  model.limit({
    resetsAt,
    applies: ({ body }) =>
      /tool_result|_call_output|functionResponse|"tool"/.test(
        JSON.stringify(body.messages ?? body.input ?? body.contents),
      ),
  });
  const start = ["run", PROMPT, "--agent", agent, "--permissions", "full", "--on-limit", "wait", "--detach", ...flags];

  const run = await whenPaused(giga, await giga.json(start, { env }));
  expect(Math.abs(Date.parse(run.resumesAt) / 1000 - resetsAt)).toBeLessThan(30);
  const [account] = (await giga.json(["usage"])).limits;
  expect(account.windows.map(({ name, usedPercent }) => `${name} ${usedPercent}`)).toEqual(
    windows ? ["5 h 100", "7 d 40"] : [],
  );

  model.limit();
  const finished = await giga.json(["retry", run.id]);
  expect(finished).toMatchObject({ id: run.id, changedFiles: [{ path: "made.txt", status: "added" }] });
  const starts = (await giga.events(run.id)).filter(({ type }) => type === "agent.ready");
  expect(starts.map(({ data }) => data.resumed)).toEqual([false, true]);
});

test("OpenCode's silent wait is reported as a limit, and not as a hang", async ({ giga, world }) => {
  await addProvider(world);
  world.model.limit({ resetsAt: Math.round(Date.now() / 1000) + 7200 });

  const run = await giga.failing.run("opencode", "hello", ...SET_UP.opencode.flags);

  expect(run.error).toMatchObject({ code: "rate_limited", message: expect.stringContaining("reset after") });
});

test("Codex hands over to Claude Code, which is told what was done", async ({ giga, world }) => {
  const isCodexAfterItsCall = ({ url, body }) =>
    url.endsWith("/responses") && /_call_output/.test(JSON.stringify(body.input));
  world.model.limit({ resetsAt: Math.round(Date.now() / 1000) + 7200, applies: isCodexAfterItsCall });

  const run = await giga.run("codex", PROMPT, "--permissions", "sandbox", "--on-limit", "claude");

  expect(run).toMatchObject({ agent: "claude", settings: { permissions: "sandbox" } });
  expect(JSON.stringify(world.model.requests.at(-1).body.messages)).toContain("Agent's tool call");
});
