import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { systemClock } from "../../../src/core/clock.ts";
import { openRuntime, type SideEffect } from "../../../src/runtime/api.ts";
import { recordingLogger, temporaryFolder } from "../../support/storage.ts";

function setUp() {
  const path = join(temporaryFolder(), "runtime.sqlite");
  const world = { pushed: [] as string[], reachable: true, events: [] as unknown[], logger: recordingLogger() };
  const effect: SideEffect<string, string> = {
    kind: "push",
    intent: z.string(),
    async verify(commit) {
      if (!world.reachable) throw new Error("no network");
      return world.pushed.includes(commit) ? `found ${commit}` : undefined;
    },
    record: (_, message) => ({ sessionId: "ses_a", event: { type: "notice", data: { code: "pushed", message } } }),
  };
  function start() {
    const deliver = (event) => void world.events.push(event.data.message);
    const runtime = openRuntime({ path, deliver, clock: systemClock, logger: world.logger });
    onTestFinished(runtime.close);
    return runtime.sideEffects;
  }
  const push = (effects, commit: string, after = async () => {}) =>
    effects.perform(effect, { key: "ses_a", intent: commit }, async () => {
      world.pushed.push(commit);
      await after();
      return `pushed ${commit}`;
    });
  /** An act that never returns leaves on disk what a crash in the middle of it would. */
  const crashDuring = (commit: string, { acted }: { acted: boolean }) =>
    new Promise<void>((crashed) => {
      void start().perform(effect, { key: "ses_a", intent: commit }, () => {
        if (acted) world.pushed.push(commit);
        crashed();
        return new Promise(() => {});
      });
    });
  return { world, effect, start, push, crashDuring };
}

test("an effect that took place before a crash is recorded, not repeated", async () => {
  const { world, start, push, crashDuring } = setUp();
  await crashDuring("c1", { acted: true });

  expect(await push(start(), "c1")).toBe("found c1");
  expect(world).toMatchObject({ pushed: ["c1"], events: ["found c1"] });
});

test("an effect that the crash prevented is done when it is asked for again, and not before", async () => {
  const { world, effect, start, push, crashDuring } = setUp();
  await crashDuring("c1", { acted: false });
  const effects = start();

  await effects.recoverAll(effect);
  expect(world).toMatchObject({ pushed: [], events: [] });
  expect(await push(effects, "c1")).toBe("pushed c1");
});

test("a new intent goes ahead once the earlier one is recorded", async () => {
  const { world, start, push, crashDuring } = setUp();
  await crashDuring("c1", { acted: true });

  await push(start(), "c2");

  expect(world).toMatchObject({ pushed: ["c1", "c2"], events: ["found c1", "pushed c2"] });
});

test("while the world cannot be checked, the key stays reserved and nothing is repeated", async () => {
  const { world, effect, start, push, crashDuring } = setUp();
  await crashDuring("c1", { acted: true });
  const effects = start();
  world.reachable = false;

  await effects.recoverAll(effect);
  await expect(push(effects, "c1")).rejects.toThrow("no network");
  world.reachable = true;
  await effects.recoverAll(effect);
  await effects.recoverAll(effect);

  expect(world).toMatchObject({ pushed: ["c1"], events: ["found c1"], logger: { errors: [expect.any(String)] } });
});

test("an act that fails counts only if the world shows that it took place", async () => {
  const { world, effect, start, push } = setUp();
  const effects = start();
  const drop = () => Promise.reject(new Error("connection dropped"));

  expect(await push(effects, "c1", drop)).toBe("found c1");
  await expect(effects.perform(effect, { key: "ses_a", intent: "c2" }, drop)).rejects.toThrow("connection dropped");
  expect(world.events).toEqual(["found c1"]);
});
