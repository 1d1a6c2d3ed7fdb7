import fc from "fast-check";
import { expect, test } from "vitest";
import { timeLimitsOf } from "../../../src/contracts/limits.ts";
import { blameFor, bulkOf, floorOf, MEBIBYTE as MB } from "../../../src/execution/limits/disk.ts";
import { capOutput } from "../../../src/execution/limits/output.ts";
import { nextStep } from "../../../src/review/landing/checking/planner.ts";

test("a check may take ten rehearsals and at least ten minutes, unless a setting says otherwise", () => {
  const unset = { limits: {} };
  const secondsAfter = (rehearsal) => timeLimitsOf(unset, unset, rehearsal).checkSeconds;

  expect([null, { checksMs: null }, { checksMs: 0 }, { checksMs: 90_000 }].map(secondsAfter)).toEqual([
    3600, 3600, 600, 900,
  ]);
  expect(
    timeLimitsOf({ limits: { check_seconds: 5, setup_seconds: 6 } }, { limits: { check_seconds: 7 } }, { checksMs: 1 }),
  ).toEqual({ turnSeconds: 7200, checkSeconds: 7, setupSeconds: 6 });
});

test("an output is whole, or its true start and end with the gap named, however it arrives", () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "я", "€", "😀"), maxLength: 12 }));
  const property = fc.property(pieces, (given) => {
    const cap = capOutput(16);
    const start = given.map(cap.push).join("");
    const { text, isCut } = cap.end();
    const whole = given.join("");
    if (!isCut) return start + text === whole;
    const [, note, end] = text.split("\n");
    const sizes = [start, end].map((part) => Buffer.byteLength(part));
    const isTrue = whole.startsWith(start) && whole.endsWith(end) && start.length + end.length < whole.length;
    return isTrue && /left out/.test(note) && sizes.every((size) => Math.abs(size - 16) < 4);
  });

  fc.assert(property, { seed: 1 });
});

test("only the one that took the room is blamed for a full disk", () => {
  const wrote = (megabytes) => ({ bytes: megabytes * MB, freeAtStart: 5000 * MB });

  expect(blameFor([wrote(300), wrote(3700), wrote(1)], 1000 * MB)).toEqual(wrote(3700));
  expect(blameFor([wrote(300), wrote(1)], 1000 * MB)).toBeUndefined();
  expect(blameFor([wrote(1)], 4999 * MB)).toBeUndefined();
  expect([floorOf(1000, 1500), floorOf(1000, 300)]).toEqual([1000, 150]);
});

test("what filled the disk is deleted, and the work beside it is not", () => {
  const work = [
    { path: "/src/main.c", bytes: 90_000 },
    { path: "/logo.png", bytes: 2 * MB },
  ];
  const crowd = Array.from({ length: 20_000 }, (_, index) => ({ path: `/out/${index}`, bytes: 4096 }));

  expect(bulkOf([...work, { path: "/log", bytes: 900 * MB }])).toEqual([{ path: "/log", bytes: 900 * MB }]);
  const deleted = bulkOf([work[0], ...crowd]);
  expect(deleted.length).toBeGreaterThan(18_000);
  expect(deleted).not.toContain(work[0]);
});

test("after a batch has run into a limit, the queue tries one change at a time", () => {
  const [base, ...untried] = [0, 1, 2, 3, 4, 5].map((changes) => ({ changes, passed: false, failures: 0 }));
  const after = (isCostly) => nextStep({ base, stack: [...untried, { failures: 1, isCostly }], alone: [] });

  expect([after(false).candidate.changes, after(true).candidate.changes]).toEqual([3, 1]);
});
