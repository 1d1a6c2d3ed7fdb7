import { expect, test } from "vitest";
import { deferred } from "../../../src/core/concurrency.ts";
import { eventsIn, openGateway } from "../../support/gateway.ts";

const CHAT = "/v1/chat/completions";
const hello = (model: string, more = {}) => ({
  model,
  stream: true,
  messages: [{ role: "user", content: "hi" }],
  ...more,
});
const chatChunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const gemini = (parts, finishReason?) => ({ candidates: [{ content: { parts }, finishReason }] });
const ANTHROPIC_END = [{ type: "message_delta", delta: { stop_reason: "end_turn" } }, { type: "message_stop" }];
const callsIn = (events) => events.flatMap((event) => event.choices?.[0].delta.tool_calls ?? []);
const toolUse = (index, id) => ({
  type: "content_block_start",
  index,
  content_block: { type: "tool_use", id, name: "f", input: {} },
});
const fragment = (index, partial_json) => ({
  type: "content_block_delta",
  index,
  delta: { type: "input_json_delta", partial_json },
});

test("argument fragments are forwarded as they come, and a call without any gets {}", async () => {
  const { canned, post } = await openGateway();
  const seen = deferred();
  await canned("a", "anthropic", async (response) => {
    const send = (...events) => response.write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
    response.writeHead(200, { "content-type": "text/event-stream" });
    send(toolUse(0, "one"), fragment(0, '{"a":'));
    await seen.promise;
    send(fragment(0, "1}"), toolUse(1, "two"), ...ANTHROPIC_END);
    response.end();
  });

  const [early, whole] = (await post(CHAT, hello("a/m"))).body.tee();
  let text = "";
  for await (const chunk of early.values({ preventCancel: true })) {
    text += Buffer.from(chunk);
    if (text.includes('{\\"a\\":')) break;
  }
  seen.resolve();

  expect(
    callsIn(await eventsIn(new Response(whole))).map(({ index, id, function: f }) => [index, id, f.arguments]),
  ).toEqual([
    [0, "one", ""],
    [0, undefined, '{"a":'],
    [0, undefined, "1}"],
    [1, "two", ""],
    [1, undefined, "{}"],
  ]);
});

test("parallel calls get their own indexes from zero, also when their fragments interleave", async () => {
  const { canned, post } = await openGateway();
  const added = (output_index, call_id) => ({
    type: "response.output_item.added",
    output_index,
    item: { type: "function_call", call_id, name: "f" },
  });
  const delta = (output_index, text) => ({ type: "response.function_call_arguments.delta", output_index, delta: text });
  await canned("r", "openai-responses", [
    added(3, "one"),
    delta(3, '{"a"'),
    added(4, "two"),
    delta(4, '{"b":2}'),
    delta(3, ":1}"),
    { type: "response.completed", response: {} },
  ]);

  const calls = callsIn(await eventsIn(post(CHAT, hello("r/m"))));

  expect(
    [0, 1].map((index) =>
      calls.flatMap((call) => (call.index === index ? (call.id ?? call.function.arguments) : [])).join(""),
    ),
  ).toEqual(['one{"a":1}', 'two{"b":2}']);
});

test("a Gemini signature comes back beside its call, and a foreign call gets the placeholder", async () => {
  const { canned, post } = await openGateway();
  const sent = await canned("g", "gemini", [
    gemini([{ functionCall: { name: "f", args: {} }, thoughtSignature: "c2ln" }], "STOP"),
  ]);
  const { output } = await (await post("/v1/responses", { model: "g/m", input: "hi" })).json();
  const answered = (call) => [call, { type: "function_call_output", call_id: call.call_id, output: "ok" }];

  await post("/v1/responses", {
    model: "g/m",
    input: [{ role: "user", content: "hi" }, ...answered(output[0]), ...answered({ ...output[0], call_id: "foreign" })],
  });

  expect([1, 3].map((turn) => sent[1].contents[turn].parts[0].thoughtSignature)).toEqual([
    "c2ln",
    "skip_thought_signature_validator",
  ]);
});

test("Anthropic gets its own thinking untouched, and none that is foreign or unsigned", async () => {
  const { canned, post } = await openGateway();
  await canned("g", "gemini", [gemini([{ text: "hm", thought: true }, { text: "so" }], "STOP")]);
  const sent = await canned("a", "anthropic", ANTHROPIC_END);
  const { content } = await (await post("/v1/messages", hello("g/m", { stream: false }))).json();
  const genuine = { type: "thinking", thinking: "mine", signature: "EqQB", cache_control: { type: "ephemeral" } };
  const cached = { type: "text", text: "go", cache_control: { type: "ephemeral" } };

  await post("/v1/messages", {
    model: "a/m",
    messages: [
      { role: "user", content: "hi" },
      { role: "assistant", content: [genuine, ...content] },
      { role: "user", content: [cached] },
    ],
  });

  expect(content[0].type).toBe("thinking");
  expect(sent[0].messages.slice(1).map((message) => message.content)).toEqual([
    [
      { type: "thinking", thinking: "mine", signature: "EqQB" },
      { type: "text", text: "so" },
    ],
    [cached],
  ]);
});

test("reasoning goes back to a Chat provider with its call, without cache_control", async () => {
  const { canned, post } = await openGateway();
  const sent = await canned("c", "openai-chat", [chatChunk({}, "stop")]);
  const turn = [
    { type: "thinking", thinking: "why", signature: "x" },
    { type: "tool_use", id: "t", name: "f", input: {} },
  ];

  await post("/v1/messages", {
    model: "c/m",
    messages: [
      { role: "user", content: "hi" },
      { role: "assistant", content: turn },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: "ok", cache_control: {} }] },
    ],
  });

  expect(sent[0].messages[1]).toMatchObject({ reasoning_content: "why", tool_calls: [{ id: "t" }] });
  expect(JSON.stringify(sent)).not.toContain("cache_control");
});

test("Gemini gets only the schema keywords that it knows, sparing properties named like one", async () => {
  const { canned, post } = await openGateway();
  const sent = await canned("g", "gemini", [gemini([], "STOP")]);
  const input_schema = {
    $schema: "x",
    type: "object",
    additionalProperties: false,
    propertyNames: {},
    $defs: { node: { type: "object", properties: { next: { $ref: "#/$defs/node" } } } },
    properties: {
      $schema: { type: ["null", "integer"], exclusiveMinimum: 0, encrypted: true },
      tree: { anyOf: [{ type: "null" }, { $ref: "#/$defs/node" }] },
      list: { type: "array" },
    },
  };

  await post("/v1/messages", hello("g/m", { tools: [{ name: "f", input_schema, input_examples: [] }] }));

  const properties = {
    $schema: { type: "integer" },
    tree: { type: "object", properties: { next: { type: "object", properties: {} } } },
    list: { type: "array", items: { type: "string" } },
  };
  expect(sent[0].tools[0].functionDeclarations).toEqual([{ name: "f", parameters: { type: "object", properties } }]);
});

test("ids that Anthropic refuses are rewritten alike and without collision, and empty text is left out", async () => {
  const { canned, post } = await openGateway();
  const sent = await canned("a", "anthropic", ANTHROPIC_END);
  const ids = ["functions.Bash:0", "functions:Bash.0"];
  const calls = {
    role: "assistant",
    content: [{ type: "text", text: "" }],
    tool_calls: ids.map((id) => ({ id, function: { name: "f", arguments: "" } })),
  };

  await post(CHAT, {
    model: "a/m",
    messages: [
      { role: "user", content: "hi" },
      calls,
      ...ids.map((id) => ({ role: "tool", tool_call_id: id, content: "" })),
    ],
  });

  const [, { content: used }, { content: results }] = sent[0].messages;
  expect(used.map(({ id }) => id)).toEqual(results.map(({ tool_use_id }) => tool_use_id));
  expect(new Set(used.map(({ id }) => /^[\w-]+$/.exec(id)?.[0])).size).toBe(2);
  expect(JSON.stringify(sent)).not.toContain('"text":""');
});

test("a streamed text block opens only when there is text", async () => {
  const { canned, post } = await openGateway();
  await canned("c", "openai-chat", [
    chatChunk({ content: "" }),
    chatChunk({ tool_calls: [{ id: "t", function: { name: "f", arguments: "{}" } }] }, "tool_calls"),
  ]);

  expect(
    (await eventsIn(post("/v1/messages", hello("c/m")))).flatMap(({ content_block }) => content_block?.type ?? []),
  ).toEqual(["tool_use"]);
});

test("later usage replaces earlier usage, and OpenAI's prompt count includes the cache", async () => {
  const { canned, post } = await openGateway();
  const late = {
    type: "message_delta",
    delta: { stop_reason: "end_turn" },
    usage: { input_tokens: 18, cache_read_input_tokens: 8831, output_tokens: 5 },
  };
  await canned("a", "anthropic", [
    { type: "message_start", message: { usage: { input_tokens: 8834 } } },
    late,
    { type: "message_stop" },
  ]);

  expect((await eventsIn(post(CHAT, hello("a/m")))).at(-2).usage).toMatchObject({
    prompt_tokens: 8849,
    completion_tokens: 5,
    prompt_tokens_details: { cached_tokens: 8831 },
  });
});

test("a call followed by STOP ends as tool_calls, and a malformed call is an error", async () => {
  const { canned, post } = await openGateway();
  await canned("g", "gemini", [gemini([{ functionCall: { name: "f" } }]), gemini([], "STOP")]);
  await canned("bad", "gemini", [gemini([], "MALFORMED_FUNCTION_CALL")]);

  expect((await eventsIn(post(CHAT, hello("g/m")))).at(-2).choices[0].finish_reason).toBe("tool_calls");
  expect((await (await post(CHAT, hello("bad/m"))).json()).error.message).toContain("MALFORMED_FUNCTION_CALL");
});

test("a freeform tool is offered as a function, and comes back as a custom call in its namespace", async () => {
  const { canned, post } = await openGateway();
  const sent = await canned("c", "openai-chat", [
    chatChunk(
      { tool_calls: [{ id: "t", function: { name: "edit__apply_patch", arguments: '{"input":"*** Begin"}' } }] },
      "tool_calls",
    ),
  ]);
  const tools = [
    { type: "namespace", name: "edit", tools: [{ type: "custom", name: "apply_patch" }] },
    { type: "web_search" },
  ];

  const response = await post("/v1/responses", { model: "c/m", stream: true, input: "hi", tools });
  const [call] = (await eventsIn(response)).at(-1).response.output;
  await post("/v1/responses", {
    model: "c/m",
    tools,
    input: [{ role: "user", content: "hi" }, call, { type: "custom_tool_call_output", call_id: "t", output: "ok" }],
  });

  expect(call).toMatchObject({ type: "custom_tool_call", name: "apply_patch", namespace: "edit", input: "*** Begin" });
  expect(response.headers.get("x-gigaloom-dropped")).toBe("tool web_search");
  expect(sent[1].messages.slice(1)).toMatchObject([
    { tool_calls: [{ function: { name: "edit__apply_patch", arguments: '{"input":"*** Begin"}' } }] },
    { role: "tool", content: "ok" },
  ]);
});

test("a dead stream ends with the client's own error and no [DONE], also when passing through", async () => {
  const { canned, post } = await openGateway();
  await canned("c", "openai-chat", [chatChunk({ content: "half" })]);
  await canned("r", "openai-responses", [
    { type: "response.created", response: { id: "resp_own" } },
    { type: "response.output_text.delta", delta: "half" },
  ]);

  for (const model of ["c/m", "r/m"]) {
    expect((await eventsIn(post(CHAT, hello(model)))).at(-1)).toMatchObject({ error: { type: "server_error" } });
    expect((await eventsIn(post("/v1/messages", hello(model)))).at(-1)).toMatchObject({
      type: "error",
      error: { type: "api_error" },
    });
    const events = await eventsIn(post("/v1/responses", { model, stream: true, input: "hi" }));
    expect(events.at(-1)).toMatchObject({
      type: "response.failed",
      response: { id: events[0].response.id, status: "failed", error: { code: "server_error" } },
    });
  }
});

test("what cannot be translated is refused by name", async () => {
  const { canned, post } = await openGateway();
  await canned("a", "anthropic", ANTHROPIC_END);
  const refusal = async (path, body) => (await (await post(path, body)).json()).error.message;

  expect(
    await refusal(CHAT, { model: "a/m", messages: [{ role: "user", content: [{ type: "input_audio" }] }] }),
  ).toContain("input_audio");
  expect(await refusal(CHAT, hello("a/m", { n: 2 }))).toContain("one choice");
  expect(await refusal("/v1/responses", { model: "a/m", input: "hi", previous_response_id: "r" })).toContain(
    "previous_response_id",
  );
  expect((await post(CHAT, hello("a/m", { seed: 1 }))).headers.get("x-gigaloom-dropped")).toBe("seed");
});
