import { describe } from "vitest";
import { REAL_AGENTS } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { checkStory } from "./story.ts";
import { checkTable } from "./table.ts";

// Root is the harder case for the table, since no file's mode stops it.
test.for(REAL_AGENTS)("every cell of the table holds for %s", async (agent, { world }) => {
  await checkTable(world, agent);
});

test("every cell of the table holds for an ordinary user", async ({ world }) => {
  world.dropPrivileges();
  await checkTable(world, "test");
});

describe.for(process.getuid() === 0 ? ["root", "an ordinary user"] : ["an ordinary user"])("as %s", (user) => {
  test.for(REAL_AGENTS)(
    "%s installs after one approval, tests, commits, follows up and is stopped",
    async (agent, { world }) => {
      if (user !== "root") world.dropPrivileges();
      await checkStory(world, agent);
    },
  );
});
