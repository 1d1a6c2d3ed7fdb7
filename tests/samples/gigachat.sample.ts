import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { OUTBOUND } from "../../src/providers/protocols/codecs.ts";
import { createEventReader } from "../../src/providers/protocols/event-stream.ts";
import { assemble, newReply } from "../../src/providers/protocols/normalized/assembly.ts";
import { errorMessageIn } from "../../src/providers/protocols/normalized/reading.ts";
import { startGigaChat } from "../support/model/gigachat.ts";

// Traffic that GigaChat's makers recorded. SAMPLES names the folder that holds it.
const exchanges = (name: string) =>
  parse(readFileSync(join(process.env.SAMPLES, "gigachat", `${name}.yaml`), "utf8")).interactions.filter(
    ({ request }) => request.uri.endsWith("completions"),
  );

function replyIn({ response: { body } }) {
  const reply = newReply("m");
  const assembly = assemble(reply);
  const decode = OUTBOUND.gigachat.decoder(assembly.push);
  const events = createEventReader((data) => data === "[DONE]" || decode(JSON.parse(data)));
  events.push(Buffer.from(body.string.startsWith("{") ? `data: ${body.string}` : body.string));
  events.end();
  assembly.end();
  return reply;
}

test("recorded answers are read, in v1 and v2", () => {
  expect(exchanges("test_stream_simple").map(replyIn)).toMatchObject([
    {
      stop: "end",
      usage: { input: 19, cached: 2, output: 42 },
      parts: [{ text: expect.stringMatching(/числом три\.$/) }],
    },
  ]);
  expect(exchanges("test_primary_chat_stream_simple").map(replyIn)).toMatchObject([
    { parts: [{ text: "1, 2, 3" }], usage: { input: 19 } },
  ]);
  expect(exchanges("test_primary_chat_function_tool_roundtrip").map(replyIn)).toMatchObject([
    { stop: "calls", parts: [{ arguments: '{"order_id":"A-1024"}' }] },
    { stop: "end" },
  ]);
  expect(errorMessageIn(JSON.parse(exchanges("test_chat_model_not_found")[0].response.body.string))).toBe(
    "No such model",
  );
});

test("we write a call and its result as the recorded client does, and the strict stand-in takes the recording", async () => {
  const [first, second] = exchanges("test_primary_chat_function_tool_roundtrip");
  const recorded = JSON.parse(second.request.body);
  const [call] = replyIn(first).parts;
  const result = {
    type: "result",
    id: call.id,
    parts: [{ type: "text", text: JSON.stringify(recorded.messages[2].content[0].function_result.result) }],
  };
  const messages = [
    { role: "user", parts: [{ type: "text", ...recorded.messages[0].content[0] }] },
    { role: "assistant", parts: [call] },
    { role: "user", parts: [result] },
  ];

  const ours = OUTBOUND.gigachat.write(
    { messages, tools: [], dropped: [] },
    { model: "m", stream: false, provider: { baseUrl: "/api/v2" } },
  );

  expect(recorded.messages).toMatchObject(ours.messages);
  const gigachat = await startGigaChat();
  gigachat.tokens.push("t");
  expect(
    (
      await fetch(`${gigachat.url}/api/v2/chat/completions`, {
        method: "POST",
        headers: { authorization: "Bearer t" },
        body: second.request.body,
      })
    ).status,
  ).toBe(200);
});
