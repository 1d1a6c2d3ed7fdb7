import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/storage.ts";

// `FILE_CRASH_ROUNDS=500 npm run test:full -- file-crashes` is the long campaign.
const rounds = Number(process.env.FILE_CRASH_ROUNDS ?? 18);

test("each change of files is whole or undone when the disk fills, or the service is killed with its git", {
  timeout: 120_000 + rounds * 20_000,
}, async () => {
  const campaign = [process.execPath, "--import", "tsx", join(import.meta.dirname, "../support/file-campaign.ts")];
  const args = ["--map-root-user", "--mount", ...campaign, String(rounds), process.env.CRASH_SEED ?? "1"];

  const { stdout } = await promisify(execFile)("unshare", args, {
    env: { PATH: process.env.PATH, TMPDIR: temporaryFolder(), TSX_DISABLE_CACHE: "1" },
  });

  const tally = JSON.parse(stdout);
  console.log(tally);
  expect(tally["boundary not done"]).toBeGreaterThan(0);
  expect(tally["disk not done"]).toBeGreaterThan(0);
});
