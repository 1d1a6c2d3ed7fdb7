import { setTimeout as sleep } from "node:timers/promises";
import { seedHistory } from "../../tests/support/history.ts";
import { withWorld } from "../../tests/support/world.ts";
import { interleaved, type Rows } from "../measure.ts";
import { ratio, serveGiga, serveOpenCode, timeStart } from "../services.ts";

const IDLE_MS = 10_000;

const service = () =>
  withWorld(async (world) => {
    const start = await interleaved(5, {
      ours: () => timeStart(() => serveGiga(world)),
      peer: () => timeStart(() => serveOpenCode(world)),
    });
    const ours = await serveGiga(world);
    const peer = await serveOpenCode(world);
    await world.giga.run("codex", "say ok");
    await sleep(IDLE_MS);
    const memory = ratio(
      "idle memory, after a run",
      "MB",
      ours.memoryMb(),
      ["opencode serve, with no run", peer.memoryMb()],
      0.4,
    );
    await Promise.all([ours.stop(), peer.stop()]);
    return [ratio("start to first list", "ms", start.ours, ["opencode serve", start.peer], 1 / 8), memory];
  });

const list = () =>
  withWorld(async (world) => {
    await seedHistory(world, 2000);
    const ours = await serveGiga(world);
    const peer = await serveOpenCode(world);
    for (let made = 0; made < 2000; made++) await peer.time("/session", "POST");
    const times = await interleaved(301, {
      ours: () => ours.time("/api/sessions?limit=50"),
      peer: () => peer.time("/session?limit=50"),
    });
    await Promise.all([ours.stop(), peer.stop()]);
    return [ratio("list 50 of 2,000 sessions", "ms", times.ours, ["OpenCode", times.peer], 1 / 5)];
  });

const scale = () =>
  withWorld((small) =>
    withWorld(async (large) => {
      const ids = { few: await seedHistory(small, 1000), many: await seedHistory(large, 100_000) };
      const start = await interleaved(9, {
        few: () => timeStart(() => serveGiga(small)),
        many: () => timeStart(() => serveGiga(large)),
      });
      const few = await serveGiga(small);
      const many = await serveGiga(large);
      const lists = await interleaved(301, {
        few: () => few.time("/api/sessions"),
        many: () => many.time("/api/sessions"),
      });
      const open = await interleaved(301, {
        few: () => few.time(`/api/sessions/${ids.few.pop()}/history`),
        many: () => many.time(`/api/sessions/${ids.many.pop()}/history`),
      });
      const memory = { few: few.memoryMb(), many: many.memoryMb() };
      await Promise.all([few.stop(), many.stop()]);
      return Object.entries({ start, list: lists, open, "idle memory": memory }).map(([name, figures]) =>
        ratio(
          `${name} at 100,000 sessions`,
          figures === memory ? "MB" : "ms",
          figures.many,
          ["1,000", figures.few],
          1.5,
        ),
      );
    }),
  );

export const rows: Rows = { service, list, scale };
