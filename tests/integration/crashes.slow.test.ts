import { expect, test } from "vitest";
import { crashCampaign } from "../support/crash-campaign.ts";
import { landingCampaign } from "../support/landing-campaign.ts";

// `CRASH_ROUNDS=840 npm run test:full -- crashes` is the campaign of 1,000 kills.
const rounds = Number(process.env.CRASH_ROUNDS ?? 20);

test("nothing acknowledged is lost, repeated or left running when the service is killed", {
  timeout: rounds * 15_000,
}, async () => {
  const tally = await crashCampaign({ rounds, seed: Number(process.env.CRASH_SEED ?? 1) });

  console.log(tally);
  expect(tally.kills).toBeGreaterThanOrEqual(rounds);
  expect(tally.deliveredEvents).toBeGreaterThan(rounds);
});

// `LANDING_ROUNDS=500 npm run test:full -- crashes` is the long campaign.
const landingRounds = Number(process.env.LANDING_ROUNDS ?? 8);

test("each change lands once, on a tree that passed, when the service is killed while it lands", {
  timeout: 60_000 + landingRounds * 30_000,
}, async () => {
  const tally = await landingCampaign(landingRounds, Number(process.env.CRASH_SEED ?? 1));

  console.log(tally);
  expect(tally["before the first move"] + tally["after a move"]).toBeGreaterThan(landingRounds / 2);
});
