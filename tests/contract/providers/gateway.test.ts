import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { expect, test } from "vitest";
import { deferred, settlesWithin } from "../../../src/core/concurrency.ts";
import { openGateway, PROVIDER_KEY } from "../../support/gateway.ts";
import { startGigaChat } from "../../support/model/gigachat.ts";
import { temporaryFolder } from "../../support/storage.ts";

const CHAT = "/v1/chat/completions";
const hello = (model: string, more = {}) => ({ model, messages: [{ role: "user", content: "hi" }], ...more });
const OK = [
  {
    choices: [{ delta: { content: "ok" }, finish_reason: "stop" }],
    usage: { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } },
  },
];
const say = (response, text) =>
  response.write(`data: ${JSON.stringify({ choices: [{ delta: { content: text } }] })}\n\n`);

test("a wrong key or model is refused, Retry-After is passed on, and a quoted key is hidden", async () => {
  const { canned, post, url } = await openGateway();
  await canned("c", "openai-chat", (response) =>
    response.writeHead(429, { "retry-after": "7" }).end(`{"error":{"message":"${PROVIDER_KEY} is over its limit"}}`),
  );

  expect([(await fetch(url + CHAT, { method: "POST" })).status, (await post(CHAT, hello("nobody/m"))).status]).toEqual([
    401, 404,
  ]);
  for (const path of [CHAT, "/v1/messages"]) {
    const response = await post(path, hello("c/m"));
    expect([response.status, response.headers.get("retry-after"), await response.text()]).toEqual([
      429,
      "7",
      expect.stringContaining("[redacted] is over"),
    ]);
  }
});

test("a fallback answers only where one is set, says so, and is priced as itself", async () => {
  const { canned, post, providers } = await openGateway();
  await canned("spare", "openai-chat", OK, { prices: { m: { input: 10, cached: 1, output: 100 } } });
  await canned("down", "anthropic", (response) => response.writeHead(503).end(), { fallback: "spare/m" });
  await canned("picky", "anthropic", (response) => response.writeHead(400).end(), { fallback: "spare/m" });

  const response = await post("/v1/messages", hello("down/x"));

  expect([response.headers.get("x-gigaloom-fallback"), (await response.json()).content[0].text]).toEqual([
    "spare/m",
    "ok",
  ]);
  expect((await post("/v1/messages", hello("picky/x"))).status).toBe(400);
  expect(providers.gatewayInfo({}, {}).usage).toMatchObject([{ provider: "spare", fallbacks: 1, costUsd: 0.0164 }]);
});

test("a client that leaves cancels its request, which frees the provider's one slot", async () => {
  const { canned, post } = await openGateway();
  const open = new Set();
  const sent = await canned(
    "c",
    "openai-chat",
    (response) => {
      open.add(
        response.on("close", () => open.delete(response)).writeHead(200, { "content-type": "text/event-stream" }),
      );
      say(response, String(open.size));
    },
    { concurrency: 1 },
  );
  const leaving = new AbortController();
  await post("/v1/messages", hello("c/m", { stream: true }), leaving.signal);
  const second = post("/v1/messages", hello("c/m", { stream: true }));
  await post("/v1/messages/count_tokens", hello("c/m"));
  expect(sent).toHaveLength(1);

  leaving.abort();

  await second;
  await expect.poll(() => [sent.length, open.size]).toEqual([2, 1]);
});

test("a client that does not read holds the provider back", async () => {
  const { canned, post } = await openGateway();
  const stalled = deferred<number>();
  await canned("c", "openai-chat", async (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    let written = 0;
    while (
      written++ < 2000 &&
      (say(response, "x".repeat(100_000)) || (await settlesWithin(once(response, "drain"), 1000)))
    );
    stalled.resolve(written);
  });

  const response = await post("/v1/messages", hello("c/m", { stream: true }));

  expect(await stalled.promise).toBeLessThan(1000);
  await response.body.cancel();
});

test("GigaChat's token is shared, and renewed once when it is refused; parallel history becomes pairs", async () => {
  const { add, post } = await openGateway();
  const gigachat = await startGigaChat();
  add("g", "gigachat", gigachat.url);
  const calls = ["a", "b"].map((id) => ({ id, function: { name: "web_search", arguments: "{}" } }));
  const messages = [
    { role: "developer", content: "be brief" },
    { role: "user", content: "hi" },
    { role: "assistant", content: null, tool_calls: calls },
    ...calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: `[${id}]` })),
    { role: "system", content: "late" },
  ];

  await Promise.all([1, 2, 3].map(() => post(CHAT, hello("g/scripted"))));
  gigachat.tokens.length = 0;
  const { usage } = await (
    await post(CHAT, {
      model: "g/scripted",
      messages,
      temperature: 0,
      tools: [{ type: "function", function: { name: "web_search" } }],
    })
  ).json();

  expect([gigachat.issued, gigachat.refusals, usage.prompt_tokens]).toEqual([2, [], 12]);
  expect(gigachat.requests.at(-1).messages.map(({ role }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "function",
    "assistant",
    "function",
    "user",
  ]);
});

test("a private certificate authority and a proxy are used when they are set", async () => {
  const { add, providers } = await openGateway();
  const folder = temporaryFolder();
  execFileSync(
    "openssl",
    "req -x509 -newkey ed25519 -nodes -keyout key.pem -out ca.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(
      " ",
    ),
    { cwd: folder, stdio: "ignore" },
  );
  const [key, cert] = ["key.pem", "ca.pem"].map((name) => readFileSync(join(folder, name)));
  const server = createTlsServer({ key, cert }, (_, response) => response.end('{"data":[{"id":"m"}]}'));
  const tunnels = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    tunnels.push(url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, connect(server.address().port, "127.0.0.1"), client).catch(() => {});
  });
  for (const one of [server, proxy]) await once(one.listen(0, "127.0.0.1").unref(), "listening");
  const baseUrl = `https://127.0.0.1:${server.address().port}`;
  const models = (more) => providers.models(add("p", "openai-chat", baseUrl, more).id, { KEY: "k" });

  await expect(models({})).rejects.toThrow("an authority that is not trusted");
  expect(await models({ caFile: join(folder, "ca.pem"), proxy: `http://127.0.0.1:${proxy.address().port}` })).toEqual([
    "m",
  ]);
  expect(tunnels).toHaveLength(1);
});
