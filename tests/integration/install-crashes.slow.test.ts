import { expect } from "vitest";
import { startFaultyService } from "../support/faulty-service.ts";
import { test } from "../support/fixtures.ts";
import { filesUnder } from "../support/packages.ts";

test("a crash at any write of an install leaves all of it or none", async ({ giga, world }) => {
  const body = { action: "install", names: ["memory", "safe-refactor"], agents: ["codex", "claude"] };
  const before = filesUnder(world.home);
  let crashes = 0;
  for (let crashAt = 1; ; crashAt += 2) {
    const service = await startFaultyService(world);
    const { digest } = await service.call("POST /api/integrations/preview", { body });
    await service.order({ crashAt });
    if (await service.call("POST /api/integrations/apply", { body: { digest } }).catch(() => false)) break;
    await service.exited;
    if ((await giga.json(["integration", "list"])).items.length > 0) break;
    expect(filesUnder(world.home), `write ${crashAt}`).toEqual(before);
    await giga.exec(["service", "stop"]);
    crashes += 1;
  }

  expect(crashes).toBeGreaterThan(5);
  expect(Object.keys(filesUnder(world.home))).toHaveLength(Object.keys(before).length + 3);
});
