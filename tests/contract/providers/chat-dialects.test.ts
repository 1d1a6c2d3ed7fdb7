import { expect, test } from "vitest";
import { eventsIn, openGateway } from "../../support/gateway.ts";

const chunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const call = (fields, name?, args?) => chunk({ tool_calls: [{ ...fields, function: { name, arguments: args } }] });
const STOP = chunk({}, "stop");
const USAGE = { choices: [], usage: { prompt_tokens: 10, completion_tokens: 2 } };
const frames = (events) =>
  events.map((event) => `data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`).join("");

/** What an Anthropic client gets when a Chat provider answers so. */
async function answerTo(events, contentType = "text/event-stream") {
  const { canned, post } = await openGateway();
  const text = typeof events === "string" ? events : frames(events);
  await canned("p", "openai-chat", (response) => response.writeHead(200, { "content-type": contentType }).end(text));
  const response = await post("/v1/messages", { model: "p/m", messages: [{ role: "user", content: "hi" }] });
  return { status: response.status, ...(await response.json()) };
}

const A = ["f", { a: 1 }];
const B = ["f", { b: 2 }];

test.for([
  ["arguments as an object", [call({ index: 0, id: "one" }, "f", { a: 1 })], [A]],
  ["arguments encoded twice", [call({ index: 0, id: "one" }, "f", JSON.stringify('{"a":1}'))], [A]],
  ["null for no arguments", [call({ index: 0, id: "one" }, "f", "null")], [["f", {}]]],
  ["no index", [call({ id: "one" }, "f", '{"a":1}'), call({ id: "two" }, "f", '{"b":2}')], [A, B]],
  [
    "no index, interleaved",
    [call({ id: "one" }, "f", '{"a"'), call({ id: "two" }, "f", '{"b":2}'), call({ id: "one" }, null, ":1}")],
    [A, B],
  ],
  [
    "one index for all",
    [call({ index: 0, id: "one" }, "f", '{"a":1}'), call({ index: 0, id: "two" }, "f", '{"b":2}')],
    [A, B],
  ],
  ["neither index nor id", [call({}, "f", '{"a":1}'), call({}, "f", '{"b":2}')], [A, B]],
  [
    "one id for all",
    [call({ index: 0, id: "same" }, "f", '{"a":1}'), call({ index: 1, id: "same" }, "f", '{"b":2}')],
    [A, B],
  ],
  [
    'the id "null"',
    [call({ index: 0, id: "null" }, "f", '{"a":1}'), call({ index: 0, id: "null" }, "f", '{"b":2}')],
    [A, B],
  ],
  [
    "a new id and the name in each fragment",
    [call({ index: 0, id: "one" }, "f", '{"a"'), call({ index: 0, id: "two" }, "f", ":1}")],
    [A],
  ],
  ["the name after the arguments", [call({ index: 0, id: "one" }, "", '{"a":1}'), call({ index: 0 }, "f")], [A]],
  [
    "all arguments again at the end",
    [
      call({ index: 0, id: "one" }, "f", '{"a"'),
      call({ index: 0 }, null, ":1}"),
      call({ index: 0, id: "one" }, "f", '{"a":1}'),
    ],
    [A],
  ],
  [
    "the older function_call",
    [chunk({ function_call: { name: "f", arguments: '{"a"' } }), chunk({ function_call: { arguments: ":1}" } })],
    [A],
  ],
])("tool calls with %s", async ([, events, calls]) => {
  const { content, stop_reason } = await answerTo([...events, STOP]);

  expect(content.map(({ name, input }) => [name, input])).toEqual(calls);
  expect([new Set(content.map(({ id }) => id)).size, stop_reason]).toEqual([calls.length, "tool_use"]);
});

test("a counted id, which would come again in the next answer, is replaced", async () => {
  const idOf = async (id) => (await answerTo([call({ index: 0, id }, "f", "{}"), STOP])).content[0].id;

  expect(await idOf("call_0")).not.toBe(await idOf("call_0"));
  expect(await idOf("call_Xy81k")).toBe("call_Xy81k");
});

test.for([
  ["`reasoning`", [chunk({ reasoning_content: "", reasoning: "why" }), chunk({ content: "so" })]],
  [
    "`reasoning_details`",
    [chunk({ reasoning_details: [{ type: "reasoning.summary", summary: "why" }], content: "so" })],
  ],
  [
    "a list of parts",
    [
      chunk({
        content: [
          { type: "thinking", thinking: [{ type: "text", text: "why" }] },
          { type: "text", text: "so" },
        ],
      }),
    ],
  ],
  ["tags in the text", ["<th", "ink>why</thi", "nk>so"].map((content) => chunk({ content }))],
])("reasoning in %s", async ([, events]) => {
  expect((await answerTo([...events, STOP])).content).toMatchObject([{ thinking: "why" }, { text: "so" }]);
});

test.for([
  [{ usage: { prompt_tokens: 10, completion_tokens: 2, prompt_cache_hit_tokens: 8 } }, [2, 8, 0, 2]],
  [{ usage: { prompt_tokens: 10, completion_tokens: 2 }, timings: { cache_n: 7 } }, [3, 7, 0, 2]],
  [{ usage: { prompt_tokens: 10, completion_tokens: 2, total_tokens: 42 } }, [10, 0, 0, 32]],
  [{ usage: { prompt_tokens: 10, prompt_tokens_details: { cached_tokens: 1, cache_write_tokens: 6 } } }, [3, 1, 6, 0]],
])("the counts %j are read, and zeros after them change nothing", async ([counted, expected]) => {
  const { usage } = await answerTo([chunk({ content: "so" }), STOP, counted, { usage: { prompt_tokens: 0 } }]);

  expect(Object.values(usage)).toEqual(expected);
});

test("a stream is whole without a finish reason only when its end shows it", async () => {
  const text = chunk({ content: "so" });
  const statusOf = async (...events) => (await answerTo(events)).status;

  expect(await statusOf(text, USAGE, "[DONE]")).toBe(200);
  expect(await statusOf(call({ index: 0 }, "f", "{}"), "[DONE]")).toBe(200);
  expect(await statusOf(text, "[DONE]")).toBe(502);
  expect(await statusOf({ ...text, usage: USAGE.usage }, "[DONE]")).toBe(502);
  expect(await statusOf(text, USAGE)).toBe(502);
  expect(await statusOf(call({ index: 0 }, "f", '{"a"'), USAGE, "[DONE]")).toBe(502);
});

test("comments, empty events, another content type and another word for the limit are read", async () => {
  const text = `: waiting\n\ndata:\n\n${frames([chunk({ content: "so" }, "model_length")])}`;

  expect(await answerTo(text, "text/plain")).toMatchObject({ content: [{ text: "so" }], stop_reason: "max_tokens" });
});

test.for([
  ['error: {"code":400,"message":"too long"}\n\n', 400, "too long"],
  [[{ object: "error", message: "too long", code: 400 }], 400, "too long"],
  [[{ choices: [{ error: { code: 502, message: "gone" } }] }], 502, "gone"],
  [[{ error: { message: "Provider returned error", metadata: { raw: '{"message":"bad id"}' } } }], 502, "bad id"],
  [[{ object: "error", message: { detail: [{ msg: "Not permitted", loc: ["body", "x"] }] } }], 502, "at body.x"],
  [[chunk({ content: "so" }, "abort")], 502, "abort"],
  [[call({ index: 0 }, null, "{}"), STOP], 502, "without a name"],
])("the failure %j keeps its cause", async ([events, status, cause]) => {
  expect(await answerTo(events)).toMatchObject({ status, error: { message: expect.stringContaining(cause) } });
});

test("a run that speaks Chat itself gets a bent answer straightened", async () => {
  const { canned, providers, url } = await openGateway();
  await canned("p", "openai-chat", [call({}, "f", { a: 1 }), STOP]);
  providers.grant({ key: "run-key", provider: "p", model: "m", env: { KEY: "made-up" } });

  const body = JSON.stringify({ stream: true, messages: [{ role: "user", content: "hi" }] });
  const events = await eventsIn(
    fetch(`${url}/v1/chat/completions`, { method: "POST", headers: { "x-api-key": "run-key" }, body }),
  );

  expect(events.flatMap((event) => event.choices?.[0].delta.tool_calls ?? [])).toMatchObject([
    { index: 0, id: expect.any(String), function: { name: "f" } },
    { index: 0, function: { arguments: '{"a":1}' } },
  ]);
});
