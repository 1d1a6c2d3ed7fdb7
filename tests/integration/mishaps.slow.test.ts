import { expect, test } from "vitest";
import { mishapCampaign } from "../support/mishap-campaign.ts";

// `MISHAP_ROUNDS=200 npm run test:full -- mishaps` is the long campaign. MISHAP_FIRST repeats it from a round.
const rounds = Number(process.env.MISHAP_ROUNDS ?? 4);

test("among mishaps every healthy task is staged, and every other ends with its true cause", {
  timeout: 60_000 + rounds * 120_000,
}, async () => {
  const { CRASH_SEED = 1, MISHAP_FIRST = 0 } = process.env;
  const tally = await mishapCampaign({ rounds, seed: Number(CRASH_SEED), first: Number(MISHAP_FIRST) });

  console.log(tally);
  expect(tally.healthy).toBe(2 * rounds);
});
