import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { SessionEvent } from "../../../src/contracts/events.ts";
import { Run } from "../../../src/contracts/execution.ts";
import { test } from "../../support/fixtures.ts";

async function connect(giga) {
  const { url, token } = await giga.api();
  const open = (route, { body, ...headers } = {}) =>
    new Promise((resolve, reject) => {
      const [method, path] = route.split(" ");
      request(url + path, { method, headers: { authorization: `Bearer ${token}`, ...headers } }, resolve)
        .on("error", reject)
        .end(typeof body === "object" ? JSON.stringify(body) : body);
    });
  async function send(route, options) {
    const response = await open(route, options);
    return { status: response.statusCode, body: JSON.parse(await text(response)) };
  }
  return { open, send };
}

test("every documented route refuses no token, a foreign Origin and a foreign Host", async ({ giga }) => {
  const { send } = await connect(giga);
  const { paths } = (await send("GET /openapi.json")).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("{id}", "x")}`),
  );
  const faults = [{ authorization: "" }, { origin: "http://example.com" }, { host: "example.com" }];

  expect(routes).toContain("POST /api/runs");
  for (const route of routes) {
    const answers = await Promise.all(faults.map((fault) => send(route, fault)));
    expect([route, ...answers.map(({ status }) => status)]).toEqual([route, 401, 403, 403]);
  }
  expect(await send("GET /healthz", { authorization: "" })).toMatchObject({ status: 200, body: { ok: true } });
});

test("a run is created with 202, once for each Idempotency-Key, and listed page by page", async ({ giga, repo }) => {
  const { send } = await connect(giga);
  const create = (key) =>
    send("POST /api/runs", { body: { prompt: `task ${key}`, agent: "echo", cwd: repo.path }, "idempotency-key": key });

  const created = [await create("a"), await create("b"), await create("c"), await create("a")];

  expect(created.map(({ status }) => status)).toEqual([202, 202, 202, 202]);
  expect(created[3].body.id).toBe(created[0].body.id);
  for (const { body } of created) await giga.wait(body);
  expect(Run.parse((await send(`GET /api/runs/${created[1].body.id}`)).body).text).toBe("task b");
  const first = (await send("GET /api/sessions?limit=2")).body;
  const second = (await send(`GET /api/sessions?limit=2&cursor=${encodeURIComponent(first.nextCursor)}`)).body;
  expect([...first.items, ...second.items].map(({ title }) => title).sort()).toEqual(["task a", "task b", "task c"]);
  expect(second.nextCursor).toBeNull();
});

test("bad requests get a status, a code, a message and a remedy", async ({ giga, repo }) => {
  const { send } = await connect(giga);
  const valid = { prompt: "hi", agent: "echo", cwd: repo.path };

  for (const [route, body, status, code] of [
    ["POST /api/runs", "{", 400, "invalid_input"],
    ["POST /api/runs", { ...valid, prompt: " " }, 400, "invalid_input"],
    ["POST /api/runs", { ...valid, promt: "x" }, 400, "invalid_input"],
    ["POST /api/runs", { ...valid, model: "--flag" }, 400, "invalid_input"],
    ["POST /api/runs", { ...valid, agent: "nobody" }, 400, "unknown_agent"],
    ["POST /api/runs", { ...valid, cwd: "relative" }, 404, "not_found"],
    ["GET /api/runs/..%2F..", undefined, 404, "not_found"],
    ["GET /api/sessions?limit=0", undefined, 400, "invalid_input"],
    ["GET /api/sessions?cursor=nonsense", undefined, 400, "invalid_input"],
    ["GET /api/nothing", undefined, 404, "not_found"],
  ]) {
    const error = { code, message: expect.stringMatching(/\w/), remedy: expect.stringMatching(/\w/) };
    expect({ route, ...(await send(route, { body })) }).toMatchObject({ route, status, body: { error } });
  }
});

test("events stream with their seq as id, resume from Last-Event-ID, and match the pages", async ({ giga }) => {
  const { open, send } = await connect(giga);
  const run = await giga.detach("test", "@stream 20 10");
  const route = `GET /api/sessions/${run.sessionId}/events`;
  async function framesUntil(last, lastEventId) {
    const response = await open(route, { accept: "text/event-stream", "last-event-id": lastEventId });
    expect(response.headers["content-type"]).toContain("text/event-stream");
    let received = "";
    for await (const chunk of response.setEncoding("utf8")) {
      received += chunk;
      if (received.includes(`"${last}"`) && received.endsWith("\n\n")) break;
    }
    return [...received.matchAll(/^id: (\d+)\ndata: (.*)$/gm)].map(([, id, data]) => [Number(id), JSON.parse(data)]);
  }

  const early = (await framesUntil("message.delta", "0")).slice(0, 4);
  const frames = [...early, ...(await framesUntil("run.finished", "4"))];

  const { items } = (await send(route)).body;
  expect(frames).toEqual(items.map((event, index) => [index + 1, SessionEvent.parse(event)]));
  expect((await send(`${route}?after=2&limit=3`)).body).toEqual({ items: items.slice(2, 5), nextCursor: "5" });
});
