import { REAL_AGENTS } from "../../support/agents.ts";
import { test } from "../../support/fixtures.ts";
import { checkStory } from "./story.ts";
import { checkTable } from "./table.ts";

test.for(REAL_AGENTS)("every cell of the table holds for %s", async (agent, { world }) => {
  await checkTable(world, agent);
});

test.for(REAL_AGENTS)(
  "%s installs after one approval, tests, commits, follows up and is stopped",
  async (agent, { world }) => {
    await checkStory(world, agent);
  },
);
