import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { restoreSample } from "../support/released.ts";

// Version 0.1.0 wrote this sample: one session that was checked, reviewed, applied and committed. Never edit it.
const SAMPLE = join(import.meta.dirname, "format-1-applied");
const SESSION = "ses_j74yp1p2g7r4";
const COMMIT = "d9254dc3d8b423deb03c3cc8fd5f7ee685a3c2ec";
const KEY = "d6c62362161da051eb4b43fbb1c1feb35a05f10bf4ed10ca046169c8df673083";

test("a receipt of version 0.1.0 still proves its commit, and its apply can still be undone", async ({
  giga,
  repo,
  world,
}) => {
  restoreSample(world, SAMPLE);
  repo.write("notes.md", "one\ntwo\nthree\n");
  repo.write("added.txt", "new\n");

  for (const name of ["receipt.json", "receipt.html"]) {
    const verify = ["receipt", "verify", join(SAMPLE, name), "--key", KEY, "--commit"];
    expect((await giga.json([...verify, COMMIT])).warnings).toEqual([]);
    expect((await giga.failing.json([...verify, "main"])).exit).toBe(1);
  }
  const [listed] = (await giga.json(["session", "list"])).items;
  expect([listed.id, listed.changeState]).toEqual([SESSION, expect.stringMatching(/^(applied|committed)$/)]);

  await giga.json(["apply", SESSION, "--undo"]);
  expect(repo.git("status", "--short")).toBe("");
  await giga.json(["apply", SESSION]);
  expect(repo.git("status", "--short")).toBe(" M notes.md\n?? added.txt");
});
