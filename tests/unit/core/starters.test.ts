import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createStarters, fitsStarter, NOT_STARTED } from "../../../src/core/starters.ts";

const place = { cwd: "/", env: { PATH: "/usr/bin:/bin" } };
const word = fc.string({ unit: fc.constantFrom(..."ab '\"\\\n\t$`();#~*!%-=é😀") });

describe.for(["/bin/sh", "/bin/bash"])("with %s", (shell) => {
  const starters = createStarters(shell);

  test("a program gets its words, variables and input as they are, also beside others", async () => {
    const script = 'printf "%s|%s" "$1" "$VALUE"; cat; printf "<%s>" "$1" >&2; exit 3';
    const echoes = async ([argument, value, bytes]) => {
      const env = { ...place.env, UID: "7", "no name": "", VALUE: value };
      const input = Buffer.from(bytes);
      expect(await starters.run({ ...place, command: ["sh", "-c", script, "sh", argument], env, input })).toEqual({
        code: 3,
        stdout: Buffer.concat([Buffer.from(`${argument}|${value}`), input]),
        stderr: `<${argument}>`,
      });
    };
    const orders = fc.array(fc.tuple(word, word, fc.uint8Array()), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(orders, async (some) => void (await Promise.all(some.map(echoes))));
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("one program's variables do not reach the next, and long output arrives whole", async () => {
    await starters.run({ ...place, command: ["true"], env: { ...place.env, KEY: "secret" } });
    expect((await starters.run({ ...place, command: ["env"] })).stdout.toString()).not.toContain("secret");
    expect((await starters.run({ ...place, command: ["head", "-c", "3000000", "/dev/zero"] })).stdout.length).toBe(3e6);
  });

  test("a missing program or folder, and a shell that is killed, fail that order alone", async () => {
    const codeOf = async (order) => (await starters.run({ ...place, command: ["true"], ...order })).code;
    expect(await codeOf({ command: ["no-such-program"] })).toBe(NOT_STARTED);
    expect(await codeOf({ cwd: "/no/such/folder" })).toBe(NOT_STARTED);
    expect(await codeOf({ command: ["sh", "-c", "kill -TERM $PPID"] })).toBe(0);
    expect(await codeOf({ command: ["sh", "-c", "kill -KILL $PPID"] })).toBe(null);
    expect(await codeOf({})).toBe(0);
  });
});

test("a word with a NUL is not for a shell, which would join its halves", () => {
  expect(fitsStarter({ ...place, command: ["git", "a"] })).toBe(true);
  expect(fitsStarter({ ...place, command: ["git", "-\0-force"] })).toBe(false);
});
