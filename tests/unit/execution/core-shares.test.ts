import { expect, test } from "vitest";
import { claimsToStart } from "../../../src/execution/limits/core-shares.ts";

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
