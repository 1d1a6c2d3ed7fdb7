import { randomUUID } from "node:crypto";
import { linkSync } from "node:fs";
import { dirname, join } from "node:path";
import { talkDirectly } from "../../tests/support/native.ts";
import { GIGA, withWorld } from "../../tests/support/world.ts";
import { interleaved, type Rows, timeCommand } from "../measure.ts";
import { ratio } from "../services.ts";

const native = () =>
  withWorld(async (world) => {
    await talkDirectly(world, "claude", "hello");
    const api = await world.giga.api();
    const body = { cwd: world.repo.path, env: world.env };
    const [{ path }] = (await api.call("POST /api/native/discover", { body })).items;
    for (let copies = 1; copies < 5000; copies++) linkSync(path, join(dirname(path), `${randomUUID()}.jsonl`));
    async function time() {
      const began = performance.now();
      await api.call("POST /api/native/discover", { body });
      return performance.now() - began;
    }
    const first = await time();
    return [
      ratio(
        "a second listing of 5,000 conversations",
        "ms",
        (await interleaved(5, { time })).time,
        ["the first", first],
        0.1,
      ),
    ];
  });

const doctor = () =>
  withWorld(async ({ giga, repo, env }) => {
    await giga.run("echo", "hello");
    // A new variable each time, so that no probe is answered from the cache.
    const time =
      (...args: string[]) =>
      () =>
        timeCommand([process.execPath, GIGA, ...args], { cwd: repo.path, env: { ...env, ROUND: randomUUID() } });
    const { all, slowest } = await interleaved(5, {
      all: time("doctor"),
      slowest: time("harness", "show", "opencode"),
    });
    return [ratio("giga doctor, with four agents", "ms", all, ["its slowest probe, OpenCode, alone", slowest], 1.5)];
  });

export const rows: Rows = { native, doctor };
