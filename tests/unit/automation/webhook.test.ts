import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { FORMATS, headlineOf } from "../../../src/automation/attention/posts.ts";
import { startWebhook, webhookOutbox } from "../../../src/automation/attention/webhook.ts";
import { systemClock } from "../../../src/core/clock.ts";
import { openRuntime } from "../../../src/runtime/api.ts";
import { listen } from "../../support/sites.ts";
import { recordingLogger } from "../../support/storage.ts";

const post = (id) => ({ id, kind: "failed", title: id, project: "/p", text: id, link: null });
const item = (id) => ({ id, time: new Date().toISOString(), tell: () => post(id) });

test("a post that the receiver cannot take now is kept, also over a restart, and arrives once and in order", async () => {
  const receiver = { status: 503, accepted: [] };
  const url = await listen(async (request, response) => {
    const { id } = await json(request);
    if (receiver.status === 200) receiver.accepted.push([id, request.headers["idempotency-key"]]);
    response.writeHead(receiver.status).end();
  });
  const logger = recordingLogger();
  const runtime = openRuntime({ path: ":memory:", deliver() {}, clock: systemClock, logger });

  let inbox = [{ ...item("older than the webhook"), time: "2020-01-01T00:00:00.000Z" }];
  function startService() {
    const state = { stopped: false };
    const userConfig = () => (state.stopped ? expect.unreachable() : { webhook: url, webhook_format: "json" });
    const deps = { userConfig, logger: recordingLogger(), clock: systemClock, runtime, serviceEnvironment: () => ({}) };
    return Object.assign(state, { look: startWebhook(deps, () => inbox) });
  }

  const first = startService();
  inbox.push(item("a"));
  await expect.poll(() => webhookOutbox(runtime.records)?.problem).toBe("it answered 503");
  first.stopped = true;

  inbox = [item("b")];
  const second = startService();
  await expect.poll(() => webhookOutbox(runtime.records).unsent).toHaveLength(2);
  receiver.status = 200;
  await expect.poll(() => webhookOutbox(runtime.records)).toMatchObject({ unsent: [], problem: null });

  inbox.push(item("c"));
  second.look();
  await expect
    .poll(() => receiver.accepted)
    .toEqual([
      ["a", "a"],
      ["b", "b"],
      ["c", "c"],
    ]);
});

test("a post that is refused for good is set aside and counted, and blocks no other", async () => {
  const accepted = [];
  const webhook = await listen(async (request, response) => {
    const { content } = await json(request);
    if (content === "good") accepted.push(content);
    response.writeHead(content === "good" ? 204 : 400).end();
  });
  const logger = recordingLogger();
  const runtime = openRuntime({ path: ":memory:", deliver() {}, clock: systemClock, logger });
  const userConfig = () => ({ webhook, webhook_format: "discord" });
  const inbox = [];
  startWebhook({ userConfig, logger, clock: systemClock, runtime, serviceEnvironment: () => ({}) }, () => inbox);

  inbox.push(item("bad"), item("good"), item("worse"));

  await expect
    .poll(() => webhookOutbox(runtime.records))
    .toMatchObject({ unsent: [], refused: { count: 1, status: 400 } });
  expect(accepted).toEqual(["good"]);
});

test("each format fits its receiver's limit, keeps the link, and calls nobody", () => {
  const long = {
    ...post("a"),
    project: "/p/магазин",
    text: `<!channel> @everyone ${"語".repeat(9000)}`,
    link: "http://127.0.0.1/tasks",
  };
  const [slack, discord] = [FORMATS.slack(long), FORMATS.discord(long)].map(({ body }) => JSON.parse(body));
  const ntfy = FORMATS.ntfy(long);

  expect(slack.text).toMatch(/^&lt;!channel&gt; .*\nhttp:\/\/127.0.0.1\/tasks$/);
  expect([discord.content.length, discord.content.endsWith(long.link), discord.allowed_mentions]).toEqual([
    2000,
    true,
    { parse: [] },
  ]);
  expect(Buffer.byteLength(ntfy.body)).toBeLessThan(4096);
  expect(new Headers(ntfy.headers).get("click")).toBe(long.link);
});

test("a post says what is asked", () => {
  const request = { kind: "approval", action: { kind: "network", target: "example.com" } };

  expect(headlineOf({ kind: "waiting", title: "Add tax", request })).toBe("Add tax asks to allow network: example.com");
});
