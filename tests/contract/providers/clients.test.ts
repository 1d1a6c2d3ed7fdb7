import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { GigaChat } from "gigachat";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { openGateway, UPSTREAM_PROTOCOLS } from "../../support/gateway.ts";
import { GIGACHAT_KEY, startGigaChat } from "../../support/model/gigachat.ts";
import { startScriptedModel } from "../../support/model/server.ts";

const PROMPT = '@say Привет台🙂\n@tool up {"city":"Oslo"}\n@say finished';
const SCHEMA = { type: "object", properties: { city: { type: ["string", "null"] } }, additionalProperties: false };
const PIXEL = "iVBORw0KGgoAAAANSUhEUg==";

/** Each vendor's own client asks with an image, is called back, and answers the call. It returns [text, arguments, last text, input tokens]. */
const CLIENTS = {
  async "openai-chat"({ url, key }, model, stream) {
    const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: key, maxRetries: 0 }).chat;
    const messages = [
      {
        role: "user",
        content: [
          { type: "image_url", image_url: { url: `data:image/png;base64,${PIXEL}` } },
          { type: "text", text: PROMPT },
        ],
      },
    ];
    const body = { model, messages, tools: [{ type: "function", function: { name: "look-up", parameters: SCHEMA } }] };
    const ask = () => (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
    const {
      choices: [{ message, finish_reason }],
      usage,
    } = await ask();
    expect(finish_reason).toBe("tool_calls");
    messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "cold" });
    return [
      message.content,
      JSON.parse(message.tool_calls[0].function.arguments),
      (await ask()).choices[0].message.content,
      usage.prompt_tokens,
    ];
  },
  async "openai-responses"({ url, key }, model, stream) {
    const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey: key, maxRetries: 0 });
    const input = [
      {
        role: "user",
        content: [
          { type: "input_image", image_url: `data:image/png;base64,${PIXEL}` },
          { type: "input_text", text: PROMPT },
        ],
      },
    ];
    const body = { model, input, tools: [{ type: "function", name: "look-up", parameters: SCHEMA }] };
    const ask = () => (stream ? responses.stream(body).finalResponse() : responses.create(body));
    const {
      output: [said, call],
      usage,
    } = await ask();
    input.push(said, call, { type: "function_call_output", call_id: call.call_id, output: "cold" });
    return [
      said.content[0].text,
      JSON.parse(call.arguments),
      (await ask()).output[0].content[0].text,
      usage.input_tokens,
    ];
  },
  async anthropic({ url, key }, model, stream) {
    const client = new Anthropic({ baseURL: url, apiKey: key, authToken: null, maxRetries: 0 });
    const messages = [
      {
        role: "user",
        content: [
          { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } },
          { type: "text", text: PROMPT },
        ],
      },
    ];
    const body = {
      model,
      messages,
      max_tokens: 100,
      temperature: 0,
      tools: [{ name: "look-up", input_schema: SCHEMA }],
    };
    const ask = () => (stream ? client.messages.stream(body).finalMessage() : client.messages.create(body));
    const { content, usage, stop_reason } = await ask();
    expect(stop_reason).toBe("tool_use");
    messages.push(
      { role: "assistant", content },
      { role: "user", content: [{ type: "tool_result", tool_use_id: content[1].id, content: "cold" }] },
    );
    return [content[0].text, content[1].input, (await ask()).content[0].text, usage.input_tokens];
  },
  async gemini({ url, key }, model, stream) {
    const { models } = new GoogleGenAI({ apiKey: key, vertexai: false, httpOptions: { baseUrl: url } });
    const contents = [
      { role: "user", parts: [{ inlineData: { mimeType: "image/png", data: PIXEL } }, { text: PROMPT }] },
    ];
    const body = {
      model,
      contents,
      config: { tools: [{ functionDeclarations: [{ name: "look-up", parametersJsonSchema: SCHEMA }] }] },
    };
    async function ask() {
      const frames = [];
      for await (const frame of stream
        ? await models.generateContentStream(body)
        : [await models.generateContent(body)])
        frames.push(frame);
      const parts = frames.flatMap(({ candidates }) => candidates[0].content.parts);
      return { parts, text: parts.map(({ text }) => text ?? "").join(""), usage: frames.at(-1).usageMetadata };
    }
    const { parts, text, usage } = await ask();
    contents.push(
      { role: "model", parts },
      { role: "user", parts: [{ functionResponse: { name: "look-up", response: { output: "cold" } } }] },
    );
    return [
      text,
      parts.find((part) => part.functionCall).functionCall.args,
      (await ask()).text,
      usage.promptTokenCount,
    ];
  },
};

describe.for(Object.keys(CLIENTS))("a client of %s", (client) => {
  test.for([...UPSTREAM_PROTOCOLS, "gigachat-v2"])(
    "completes a tool loop with an image on %s, streamed and not",
    async (upstream) => {
      const gateway = await openGateway();
      const model = await startScriptedModel();
      const gigachat = await startGigaChat();
      onTestFinished(model.close);
      const isGigaChat = upstream.startsWith("gigachat");
      gateway.add(
        "up",
        isGigaChat ? "gigachat" : upstream,
        isGigaChat ? `${gigachat.url}/api/${upstream.endsWith("v2") ? "v2" : "v1"}` : model.url,
      );

      for (const stream of [true, false]) {
        const [text, args, last, tokens] = await CLIENTS[client](gateway, "up/scripted", stream);
        expect([text, args, last, tokens > 0]).toEqual(["Привет台🙂", { city: "Oslo" }, "finished", true]);
      }

      expect(
        isGigaChat
          ? gigachat.files.length
          : model.requests.filter(({ body }) => JSON.stringify(body).includes(PIXEL)).length,
      ).toBe(isGigaChat ? 1 : 4);
      expect(gateway.providers.gatewayInfo({}, {}).usage).toMatchObject([{ requests: 4, costUsd: null }]);
    },
  );

  test("throws, in its own way, for a refusal and for a stream that dies", async () => {
    const gateway = await openGateway();
    await gateway.canned("busy", "openai-chat", (response) =>
      response.writeHead(429).end('{"error":{"message":"slow down"}}'),
    );
    await gateway.canned("dying", "openai-chat", async (response) => {
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write('data: {"choices":[{"delta":{"content":"half"}}]}\n\n');
      setTimeout(() => response.end(), 50);
    });

    await expect(CLIENTS[client](gateway, "busy/m", true)).rejects.toMatchObject({
      status: 429,
      message: expect.stringContaining("slow down"),
    });
    const died = await CLIENTS[client](gateway, "dying/m", true).catch((error) => error);
    // OpenAI's Responses client returns a failed response instead of throwing, and the helper above trips over that.
    expect(died.message).toMatch(client === "openai-responses" ? /undefined|complete/ : /complete/);
  });
});

test("the strict GigaChat accepts its maker's own client, and refuses what the real one refuses", async () => {
  const gigachat = await startGigaChat();
  const client = new GigaChat({
    credentials: GIGACHAT_KEY,
    baseUrl: `${gigachat.url}/api/v1`,
    authUrl: `${gigachat.url}/api/v2/oauth`,
    model: "scripted",
  });
  const user = { role: "user", content: "@say hello" };

  expect((await client.chat({ messages: [user] })).choices[0].message.content).toBe("hello");
  let streamed = "";
  for await (const chunk of client.stream({ messages: [user] })) streamed += chunk.choices[0].delta.content;
  expect(streamed).toBe("hello");
  await expect(client.chat({ messages: [user, { role: "system", content: "late" }] })).rejects.toThrow();
  expect(gigachat.refusals).toEqual(["role system at 1"]);
});
