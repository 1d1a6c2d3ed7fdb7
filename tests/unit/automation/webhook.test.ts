import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startWebhook, webhookOutbox } from "../../../src/automation/attention/webhook.ts";
import { systemClock } from "../../../src/core/clock.ts";
import { openRuntime } from "../../../src/runtime/api.ts";
import { listen } from "../../support/sites.ts";
import { recordingLogger } from "../../support/storage.ts";

test("a post that the receiver refuses is kept, also over a restart, and arrives once and in order", async () => {
  const receiver = { status: 503, accepted: [] };
  const url = await listen(async (request, response) => {
    const { id } = await json(request);
    if (receiver.status === 200) receiver.accepted.push([id, request.headers["idempotency-key"]]);
    response.writeHead(receiver.status).end();
  });
  const logger = recordingLogger();
  const runtime = openRuntime({ path: ":memory:", deliver() {}, clock: systemClock, logger });
  const item = (id) => ({ id, kind: "failed", title: id, project: "/p", time: new Date().toISOString() });
  let inbox = [{ ...item("older than the webhook"), time: "2020-01-01T00:00:00.000Z" }];
  function startService() {
    const state = { stopped: false };
    const userConfig = () => (state.stopped ? expect.unreachable() : { webhook: url });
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
