import { once } from "node:events";
import { get } from "node:http";
import { expect, test } from "vitest";
import { createBroker } from "../../../src/sessions/events/broker.ts";
import { createFollow } from "../../../src/sessions/events/cursors.ts";
import { eventStream } from "../../../src/ui/streaming/sse.ts";
import { listen } from "../../support/sites.ts";

test("200 readers that stall hold little each, and then get every event once", async () => {
  const log = [];
  const broker = createBroker();
  const readAfter = (_, seq, bytes) => log.slice(seq, seq + Math.floor(bytes / 1000));
  const follow = createFollow({ readAfter, lastSeq: () => log.length }, broker);
  const readers = Array.from({ length: 200 }, () => follow("s", 0, new AbortController().signal));
  const waiting = readers.map((reader) => reader.next());

  log.push(...Array.from({ length: 1000 }, (_, index) => ({ seq: index + 1, line: "x".repeat(1000) })));
  broker.publish("s", log);

  const held = (await Promise.all(waiting)).map(({ value }) => value);
  expect(Math.max(...held.map(({ length }) => length))).toBeLessThanOrEqual(16);
  for (const index of [0, 199]) {
    const seen = [...held[index]];
    while (seen.length < log.length) seen.push(...(await readers[index].next()).value);
    expect(seen).toEqual(log);
  }
});

test("when large frames wait for several readers, the one that has stalled longest is cut off", async () => {
  const frame = Buffer.alloc(7 * 2 ** 20);
  const responses = [];
  const url = await listen((_, response) => {
    responses.push(response);
    eventStream(async function* () {
      while (true) yield frame;
    })(response).catch(() => {});
  });

  for (let opened = 0; opened < 3; opened++) {
    const [answer] = await once(get(url, { agent: false }), "response");
    answer.on("error", () => {});
  }

  await expect.poll(() => responses.map(({ destroyed }) => destroyed)).toEqual([true, false, false]);
});
