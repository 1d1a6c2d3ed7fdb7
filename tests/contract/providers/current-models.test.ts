import { expect, onTestFinished, test } from "vitest";
import { openGateway } from "../../support/gateway.ts";
import { startScriptedModel } from "../../support/model/server.ts";

const CHAT = "/v1/chat/completions";
const MESSAGES = "/v1/messages";
const HELLO = [{ role: "user", content: "hi" }];
const TOOL = { name: "f", input_schema: { type: "object" } };
const CHAT_TOOLS = [{ type: "function", function: { name: "f", parameters: {} } }];
const BUDGET = { type: "enabled", budget_tokens: 2048 };

async function strictProvider(protocol, more = {}) {
  const gateway = await openGateway();
  const model = await startScriptedModel();
  onTestFinished(model.close);
  gateway.add("p", protocol, model.url, more);
  async function ask(path, name, body) {
    const response = await gateway.post(path, { model: `p/${name}`, ...body });
    const answer = await response.json();
    expect(response.status, JSON.stringify(answer)).toBe(200);
    return { answer, sent: model.requests.at(-1).body, dropped: response.headers.get("x-gigaloom-dropped") };
  }
  return { ask, model, gateway };
}

const use = { role: "assistant", content: [{ type: "tool_use", id: "a", name: "f", input: {} }] };
const chatUse = { role: "assistant", tool_calls: [{ id: "call_a", function: { name: "f", arguments: "{}" } }] };
const chatLoop = [...HELLO, chatUse, { role: "tool", tool_call_id: "call_a", content: "" }];
const marked = { type: "text", text: "x", cache_control: { type: "ephemeral" } };

test.for([
  [MESSAGES, { model: "claude-opus-4-7", thinking: BUDGET }, "thinking.type.enabled"],
  [MESSAGES, { model: "claude-sonnet-5", temperature: 0.5 }, "sampling"],
  [MESSAGES, { model: "claude-opus-5-5", tool_choice: { type: "any" } }, "forced"],
  [MESSAGES, { messages: [...HELLO, use, ...HELLO] }, "has no result"],
  [
    MESSAGES,
    { messages: [...HELLO, { role: "assistant", content: [{ type: "thinking", thinking: "x" }] }] },
    "signature",
  ],
  [MESSAGES, { messages: [{ role: "user", content: [{ type: "text", text: "" }] }] }, "empty"],
  [MESSAGES, { system: Array(5).fill(marked) }, "at most 4"],
  [CHAT, { model: "gpt-5" }, "max_completion_tokens"],
  [CHAT, { messages: [...HELLO, chatUse, ...HELLO] }, "has no result"],
  [CHAT, { model: "gemini-3-pro", messages: chatLoop }, "thought_signature"],
  [CHAT, { model: "anthropic/claude", messages: chatLoop }, "reasoning_details"],
  [CHAT, { model: "devstral", messages: chatLoop }, "wrong form"],
  ["/v1/responses", { input: [{ type: "function_call_output", call_id: "a" }] }, "follows no call"],
  ["/v1/responses", { input: [{ type: "reasoning", summary: [], encrypted_content: "x" }] }, "verified"],
  [
    "/models/gemini-3:generateContent",
    { contents: [{ role: "model", parts: [{ functionCall: { name: "f" } }] }] },
    "thought_signature",
  ],
])("the scripted model refuses %s %j", async ([path, body, reason]) => {
  const model = await startScriptedModel();
  onTestFinished(model.close);

  const response = await fetch(model.url + path, {
    method: "POST",
    body: JSON.stringify({ max_tokens: 4096, messages: HELLO, ...body }),
  });

  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(reason)]);
});

test.for([
  ["claude-haiku-4-5-20251001", "enabled", undefined],
  ["claude-3-7-sonnet-latest", "enabled", undefined],
  ["claude-sonnet-4-20250514", "enabled", undefined],
  ["another-makers-model", "enabled", undefined],
  ["claude-sonnet-4-6", "adaptive", "high"],
  ["us.anthropic.claude-opus-4-7-v1:0", "adaptive", "xhigh"],
  ["claude-sonnet-5", "adaptive", "xhigh"],
  ["claude-fable-5-1", "adaptive", "xhigh"],
])("%s is asked to reason in its own way", async ([name, type, effort]) => {
  const { ask } = await strictProvider("anthropic");

  const { sent, dropped } = await ask(CHAT, name, { messages: HELLO, reasoning_effort: "xhigh", temperature: 0.2 });

  expect([sent.thinking.type, sent.output_config?.effort, dropped]).toEqual([type, effort, "sampling settings"]);
});

test("a request that was written for another Claude model is fitted, and what that loses is named", async () => {
  const { ask } = await strictProvider("anthropic");
  const body = { max_tokens: 4096, messages: HELLO };
  const forced = { ...body, thinking: { type: "disabled" }, top_k: 5, tools: [TOOL], tool_choice: { type: "any" } };

  expect((await ask(MESSAGES, "claude-opus-4-8", { ...body, thinking: BUDGET })).sent).toMatchObject({
    thinking: { type: "adaptive" },
    output_config: { effort: "low" },
  });
  expect((await ask(MESSAGES, "claude-opus-5-5", forced)).dropped).toBe("sampling settings, a required tool call");
  expect((await ask(MESSAGES, "claude-haiku-4-5", { ...body, thinking: { type: "adaptive" } })).dropped).toBe(
    "reasoning effort",
  );
  expect((await ask(MESSAGES, "claude-haiku-4-5", forced)).sent).toEqual({ ...forced, model: "claude-haiku-4-5" });
});

test.for(["openai-chat", "openai-responses"])(
  "OpenAI's models get only the settings that they take, in %s",
  async (protocol) => {
    const { ask } = await strictProvider(protocol);
    const body = { messages: HELLO, max_tokens: 4096, top_p: 0.9, thinking: BUDGET };

    expect((await ask(MESSAGES, "gpt-5.2", body)).dropped).toBe("sampling settings");
    expect(await ask(MESSAGES, "gpt-4.1", body)).toMatchObject({ dropped: "reasoning effort", sent: { top_p: 0.9 } });
  },
);

test.for(["gemini-3-pro", "anthropic/claude-sonnet-5", "devstral-2"])(
  "a Chat provider accepts its own call back from %s",
  async (name) => {
    const { ask } = await strictProvider("openai-chat");
    const messages = [{ role: "user", content: "@think why\n@tool f" }];
    const { content } = (await ask(MESSAGES, name, { messages, tools: [TOOL] })).answer;
    const result = { type: "tool_result", tool_use_id: content.at(-1).id, content: "fine" };
    messages.push({ role: "assistant", content }, { role: "user", content: [result] });

    const { sent } = await ask(MESSAGES, name, { messages, tools: [TOOL] });
    messages.at(-1).content.push({ type: "text", text: "and more" });
    await ask(MESSAGES, name, { messages, tools: [TOOL] });

    expect(JSON.stringify(sent)).not.toContain("skip_thought_signature");
  },
);

test("each request reads what the one before it wrote to the cache, and both are priced", async () => {
  const prices = { m: { input: 4, output: 0, cached: 0.4 } };
  const { ask, model, gateway } = await strictProvider("anthropic", { prices });
  const messages = [{ role: "system", content: "rules ".repeat(1000) }, ...HELLO];

  const first = await ask(CHAT, "m", { messages, tools: CHAT_TOOLS });
  // More blocks than the provider looks back over.
  const parts = Array(30).fill({ type: "text", text: "more" });
  messages.push({ role: "assistant", content: "ok" }, { role: "user", content: parts });
  const second = await ask(CHAT, "m", { messages, tools: CHAT_TOOLS });

  const [wrote, read] = model.requests.map(({ cache }) => cache);
  const input = first.answer.usage.prompt_tokens + second.answer.usage.prompt_tokens;
  const written = wrote.written + read.written;
  expect([wrote.written > 1500, second.answer.usage.prompt_tokens_details.cached_tokens]).toEqual([
    true,
    wrote.written,
  ]);
  expect(gateway.providers.gatewayInfo({}, {}).usage[0].costUsd * 1e6).toBeCloseTo(
    (input - written - read.read) * 4 + written * 5 + read.read * 0.4,
  );
});

test("a single question is not cached, and a client's own marks stay within the limit", async () => {
  const { ask } = await strictProvider("anthropic");
  const marksIn = async (body) => JSON.stringify((await ask(CHAT, "m", body)).sent).split("cache_control").length - 1;

  expect(await marksIn({ messages: HELLO })).toBe(0);
  expect(
    await marksIn({ messages: [{ role: "system", content: Array(6).fill(marked) }, ...HELLO], tools: CHAT_TOOLS }),
  ).toBe(4);
});
