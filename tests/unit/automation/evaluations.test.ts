import { expect, test } from "vitest";
import { matchWithin } from "../../../src/automation/evaluations/matching.ts";

test("a pattern is matched line by line", async () => {
  expect(await matchWithin("^two$", "one\ntwo", 60_000)).toBe(true);
  expect(await matchWithin("^wo", "one\ntwo", 60_000)).toBe(false);
});

test("a pattern that backtracks is stopped, and other work goes on meanwhile", async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);

  expect(await matchWithin("^(a+)+$", `${"a".repeat(80)}!`, 200)).toBeUndefined();

  clearInterval(timer);
  expect(turns).toBeGreaterThan(0);
});
