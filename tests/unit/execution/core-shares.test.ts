import { availableParallelism } from "node:os";
import { expect, test, vi } from "vitest";
import { deferred } from "../../../src/core/concurrency.ts";
import { claimsToStart } from "../../../src/execution/limits/core-shares.ts";
import { createCores } from "../../../src/execution/limits/cores.ts";

const waiting = (name, cores?) => ({ name, usage: { cores, ms: 1000 } });
const running = (cores?) => ({ ...waiting("running", cores), startedAt: 0 });
const starting = (claims, now = 0) => claimsToStart(claims, 4, now).map(({ name }) => name);

test("checks start while the cores that they have used before are free", () => {
  expect(starting([running(1), waiting("a", 2), waiting("b", 1), waiting("c", 1)])).toEqual(["a", "b"]);
  expect(starting([waiting("wants more than there is", 6), waiting("b", 1)])).toEqual(["wants more than there is"]);
});

test("a check that mostly waits never has to, but no other passes a large one", () => {
  expect(starting([running(1), waiting("large", 4), waiting("small", 1), waiting("idle", 0.1)])).toEqual(["idle"]);
});

test("a check has the machine to itself until it has been measured", () => {
  expect(starting([waiting("new"), waiting("same")])).toEqual(["new"]);
  expect(starting([running(), waiting("a", 1)])).toEqual([]);
});

test("one that has taken twice its usual time holds up nothing", () => {
  expect([2000, 2001].map((now) => starting([running(4), waiting("a", 4)], now))).toEqual([[], ["a"]]);
});

test.for([
  ["all cores", availableParallelism(), ["check_waits"]],
  ["no core", 0, []],
])("beside a check that is seen to use %s, another waits only if it must", async ([, used, notices]) => {
  let seconds = 0;
  const bySession = async () => new Map([["first", [{ cpuSeconds: ++seconds * used }]]]);
  const cores = createCores(bySession, { clock: { elapsed: () => seconds * 1000 }, logger: console });
  const work = { recorder: { notice: vi.fn() }, signal: new AbortController().signal };
  const [ending, second] = [deferred(), vi.fn(async () => {})];
  const first = cores.whenFree(work, { id: "first", project: "shop" }, "test", () => ending.promise);
  await expect.poll(() => seconds, { timeout: 30_000 }).toBeGreaterThanOrEqual(2);

  const later = cores.whenFree(work, { id: "second", project: "shop" }, "test", second);
  expect(work.recorder.notice.mock.calls.map(([code]) => code)).toEqual(notices);
  ending.resolve();
  await Promise.all([first, later]);

  expect(second).toHaveBeenCalledOnce();
});
